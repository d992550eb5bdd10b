// Package testserver starts throwaway Redis and Valkey servers for tests and tools, and
// talks to them. A server listens on a Unix socket, and a cluster's nodes on loopback too.
//
// Tests call [New] and [NewCluster], which fail the test and clean up after it; tools
// call [Start] and [StartCluster]. The rdblens program never imports this package.
package testserver

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// patience is how long a server may take to load its dump, or a cluster to form.
const patience = 5 * time.Minute

// Options says how to start a server. The zero value is an empty server with the
// default configuration.
type Options struct {
	Config []string // command-line settings, such as "--maxmemory-policy", "allkeys-lfu"
	Load   string   // the path of a dump to start from; the file is not changed
}

// A Server is a running server and a connection to it.
type Server struct {
	*Client
	Programs Programs
	Name     string // such as "redis-7.4.7"
	Dir      string // its working folder, which Close removes
	Socket   string // the path of its Unix socket
	Port     int    // on 127.0.0.1; 0 unless it is a node of a Cluster

	process *os.Process
	exited  chan struct{}
}

// Start starts the named server, one of [Names] or [DebianNames], and waits until it answers.
func Start(name string, o Options) (*Server, error) {
	programs, err := Install(name)
	if err != nil {
		return nil, err
	}
	// A socket's path is limited to about 100 bytes, which rules out a test's own folder.
	dir, err := os.MkdirTemp("", "rdb")
	if err != nil {
		return nil, err
	}
	s := &Server{Programs: programs, Name: name, Dir: dir, Socket: filepath.Join(dir, "s"), exited: make(chan struct{})}
	if err := s.start(o); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "log")) // there is none if it never ran
		return nil, errors.Join(fmt.Errorf("start %s: %w\n%s", name, err, log), s.Close())
	}
	return s, nil
}

func (s *Server) start(o Options) error {
	if o.Load != "" {
		if err := copyFile(s.dumpPath(), o.Load); err != nil {
			return err
		}
	}
	log, err := os.Create(filepath.Join(s.Dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()

	args := []string{"--port", "0", "--bind", "127.0.0.1", "--unixsocket", s.Socket, "--dir", s.Dir, "--save", ""}
	cmd := exec.Command(s.Programs.Server, append(args, o.Config...)...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, dieWithParent()
	if err := cmd.Start(); err != nil {
		return err
	}
	s.process = cmd.Process
	go func() {
		_ = cmd.Wait() // it is killed, or its log has the reason
		close(s.exited)
	}()
	return waitFor("an answer", s.connect)
}

// connect reports whether the server has finished loading, and if so sets s.Client.
func (s *Server) connect() (bool, error) {
	select {
	case <-s.exited:
		return false, errors.New("it exited")
	default:
	}
	if client, err := s.Dial(); err == nil {
		// A demand for a password is an answer too.
		if _, err := client.Do("PING"); err == nil || errors.Is(err, Error("NOAUTH Authentication required.")) {
			s.Client = client
			return true, nil
		}
		return false, client.Close()
	}
	return false, nil
}

// Dial opens another connection, which the caller closes.
func (s *Server) Dial() (*Client, error) {
	conn, err := net.Dial("unix", s.Socket)
	if err != nil {
		return nil, err
	}
	return newClient(conn), nil
}

// Save has the server write its dump, which appears at path only when it is whole.
func (s *Server) Save(path string) error {
	if err := waitFor("an earlier save to end", s.trySave); err != nil {
		return err
	}
	if err := copyFile(path+".part", s.dumpPath()); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}

// trySave is refused for a moment after "redis-cli --rdb", until the server has reaped its child.
func (s *Server) trySave() (bool, error) {
	_, err := s.Do("SAVE")
	if errors.Is(err, Error("ERR Background save already in progress")) {
		return false, nil
	}
	return err == nil, err
}

// SettledMemory returns used_memory, less our own connection, once the server has stopped rehashing its keyspace.
func (s *Server) SettledMemory() (int64, error) {
	var last int64
	for steady := 0; steady < 3; steady++ {
		time.Sleep(150 * time.Millisecond) // longer than a turn of the server's timer
		used, err := s.InfoInt("used_memory")
		if err != nil {
			return 0, err
		}
		if used != last {
			last, steady = used, 0
		}
	}
	clients, err := s.InfoInt("mem_clients_normal")
	return last - clients, err
}

// Close kills the server and removes its folder.
func (s *Server) Close() error {
	if s.Client != nil {
		_ = s.Client.Close() // nothing is left to send
	}
	if s.process != nil {
		_ = s.process.Kill() // fails only if it has exited
		<-s.exited
	}
	return os.RemoveAll(s.Dir)
}

func (s *Server) dumpPath() string { return filepath.Join(s.Dir, "dump.rdb") }

func waitFor(what string, ready func() (bool, error)) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if ok, err := ready(); ok || err != nil {
			return err
		}
	}
	return fmt.Errorf("waited %v for %s", patience, what)
}

func copyFile(dst, src string) error {
	in, err := os.Open(src)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(dst)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
