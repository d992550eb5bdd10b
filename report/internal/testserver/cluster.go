package testserver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
)

const (
	slots = 16384

	// A node's cluster bus listens this far above its port. Ports are drawn so that both
	// lie below the range that the kernel hands to outgoing connections.
	busOffset  = 10000
	lowestPort = 12000
	portChoice = 10000
)

// A Cluster is a set of primaries that share the slots evenly, in order.
type Cluster struct {
	Nodes []*Server
}

// StartCluster starts n nodes of the named server on 127.0.0.1, each with the settings
// in config, and waits until all agree that the cluster is up.
func StartCluster(name string, n int, config ...string) (*Cluster, error) {
	c := new(Cluster)
	for i := range n {
		if err := c.addNode(name, i*slots/n, (i+1)*slots/n, config); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	if err := waitFor("the cluster to form", c.formed); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// addNode starts a node with the slots from first up to end, and introduces it to the others.
func (c *Cluster) addNode(name string, first, end int, config []string) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	node, err := Start(name, Options{Config: append([]string{"--port", strconv.Itoa(port), "--cluster-enabled", "yes"}, config...)})
	if err != nil {
		return err
	}
	node.Port = port
	addSlots := []string{"CLUSTER", "ADDSLOTS"}
	for slot := first; slot < end; slot++ {
		addSlots = append(addSlots, strconv.Itoa(slot))
	}
	commands := [][]string{addSlots, {"CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(len(c.Nodes) + 1)}}
	for _, other := range c.Nodes {
		commands = append(commands, []string{"CLUSTER", "MEET", "127.0.0.1", strconv.Itoa(other.Port)})
	}
	c.Nodes = append(c.Nodes, node)
	_, err = node.Pipeline(commands...)
	return err
}

func (c *Cluster) formed() (bool, error) {
	for _, node := range c.Nodes {
		info, err := node.Do("CLUSTER", "INFO")
		if err != nil || !strings.Contains(info.Text, "cluster_state:ok") {
			return false, err
		}
	}
	return true, nil
}

// Owner returns the node that serves key.
func (c *Cluster) Owner(key string) (*Server, error) {
	slot, err := c.Nodes[0].Do("CLUSTER", "KEYSLOT", key)
	if err != nil {
		return nil, err
	}
	return c.Nodes[((int(slot.Int)+1)*len(c.Nodes)-1)/slots], nil
}

// Do sends a command to the node that serves its key, which must be its second word.
func (c *Cluster) Do(command ...string) (Reply, error) {
	node, err := c.Owner(command[1])
	if err != nil {
		return Reply{}, err
	}
	return node.Do(command...)
}

// Close kills every node.
func (c *Cluster) Close() error {
	var err error
	for _, node := range c.Nodes {
		err = errors.Join(err, node.Close())
	}
	return err
}

// freePort finds a port that is free together with its bus port.
func freePort() (int, error) {
	var err error
	for range 100 {
		port := lowestPort + rand.IntN(portChoice)
		err = errors.Join(tryListen(port), tryListen(port+busOffset))
		if err == nil {
			return port, nil
		}
	}
	return 0, fmt.Errorf("no free port: %w", err)
}

func tryListen(port int) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return err
	}
	return listener.Close()
}
