package main

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// figures are what a server, or the model, says of a loaded dump.
type figures struct {
	keys      map[keyID]keyFigures
	total     int64 // the rise in used_memory
	liveSlack int64 // by the model
}

type keyID struct {
	db   int
	name string
}

type keyFigures struct {
	typ, encoding string
	usage         int64
}

// observe writes the trial's dump, and returns what a server says once it has loaded it.
func (t *trial) observe(server, dump string) (*figures, error) {
	if t.writer != "" && (t.writer == server || server == testserver.DebianRedis60) {
		return nil, errNotApplicable
	}
	saved, err := t.write(cmp.Or(t.writer, server), dump)
	if err != nil {
		return nil, err
	}
	f, err := t.load(server, dump, saved.port)
	if err == nil && t.live {
		f.total = saved.rise
	}
	return f, err
}

// A save is what is known of the server that wrote a dump.
type save struct {
	port int   // that a node of a cluster may use
	rise int64 // in its used_memory, in a live trial
}

// write saves the trial's data.
func (t *trial) write(server, dump string) (saved save, err error) {
	var s *testserver.Server
	if t.cluster {
		cluster, err := testserver.StartCluster(server, 1, arguments(t.saving)...)
		if err != nil {
			return save{}, err
		}
		s = cluster.Nodes[0]
	} else if s, err = testserver.Start(server, testserver.Options{Config: append(arguments(t.saving), t.modules...)}); err != nil {
		return save{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	commands := t.data(func(command string) bool {
		known, failure := s.Knows(command)
		err = errors.Join(err, failure)
		return known
	})
	if commands == nil {
		return save{}, cmp.Or(err, errNotApplicable)
	}
	if t.cluster {
		commands = inOneDatabase(commands)
	}
	fill := func() error { return errors.Join(s.Run(commands), s.Save(dump), err) }
	if !t.live {
		return save{port: s.Port}, fill()
	}
	before, beforeErr := s.SettledMemory()
	fillErr := fill()
	after, afterErr := s.SettledMemory()
	return save{port: s.Port, rise: after - before}, errors.Join(beforeErr, fillErr, afterErr)
}

func inOneDatabase(commands testserver.Workload) testserver.Workload {
	return func(yield func([]string) bool) {
		for command := range commands {
			if command[0] != "SELECT" && !yield(command) {
				return
			}
		}
	}
}

// arguments turns lines of redis.conf into a command line.
func arguments(settings []string) []string {
	var words []string
	for _, line := range settings {
		words = append(words, strings.Fields("--"+line)...)
	}
	return words
}

// load starts a server on nothing and then on the dump, and takes the difference.
func (t *trial) load(server, dump string, port int) (f *figures, err error) {
	config := append(arguments(t.loaderSettings()), t.modules...)
	if t.cluster {
		// A node claims the slots of the keys that it loads, and no others.
		config = append(config, "--port", strconv.Itoa(port), "--cluster-require-full-coverage", "no")
	}
	empty, err := testserver.Start(server, testserver.Options{Config: config})
	if err != nil {
		return nil, err
	}
	before, err := empty.SettledMemory()
	err = errors.Join(err, empty.Close())
	if err != nil {
		return nil, err
	}

	s, err := testserver.Start(server, testserver.Options{Config: config, Load: dump})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	after, err := s.SettledMemory()
	if err != nil {
		return nil, err
	}
	f = &figures{keys: map[keyID]keyFigures{}, total: after - before}
	if t.cluster {
		return f, cmp.Or(awaitCluster(s), f.addKeys(s, 0))
	}
	const databases = 16
	for db := range databases {
		if err := f.addKeys(s, db); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func awaitCluster(s *testserver.Server) error {
	for range 300 {
		if info, err := s.Do("CLUSTER", "INFO"); err != nil || strings.Contains(info.Text, "cluster_state:ok") {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.New("the cluster stays down")
}

func (f *figures) addKeys(s *testserver.Server, db int) error {
	replies, err := s.Pipeline([]string{"SELECT", strconv.Itoa(db)}, []string{"KEYS", "*"})
	if err != nil {
		return err
	}
	for _, name := range replies[1].Strings() {
		r, err := s.Pipeline([]string{"MEMORY", "USAGE", name, "SAMPLES", "0"}, []string{"TYPE", name}, []string{"OBJECT", "ENCODING", name})
		if err != nil {
			return err
		}
		f.keys[keyID{db, name}] = keyFigures{usage: r[0].Int, typ: r[1].Text, encoding: r[2].Text}
	}
	return nil
}
