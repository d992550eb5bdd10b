//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// logs measures the replay of an AOF beside a server's load of it.
func (b *bench) logs(dumps []dump) (string, error) {
	t := newTable("The report on an AOF", "Log", "Size", "Time", "Peak memory, of 256 MiB", "`redis-server` loads it in", "Ratio")
	for _, log := range []struct {
		name     string
		commands testserver.Workload
	}{
		{"mixed", named(dumps, "mixed").Commands(1, b.scale/2)},
		{"tiny", named(dumps, "tiny").Commands(1, b.scale/2)},
		{"traffic on the same keys", testserver.Traffic(1, int(2e6*b.scale))},
	} {
		folder := filepath.Join(b.scratch, "log")
		size, err := writeLog(folder, log.commands)
		if err != nil {
			return "", err
		}
		var server *testserver.Server
		load := func() (_ int64, err error) {
			server, err = startOnLog(folder)
			return 0, err
		}
		stop := func() (int64, error) { return 0, server.Close() } // which is not a part of the load
		r, err := b.race(program(b.rdblens, "report", "-f", "json", folder), load, stop)
		if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
			return "", err
		}
		t.row(log.name, fmt.Sprintf("%d MB", size/1e6), r[0].time(), r[0].memory(), r[1].time(), fmt.Sprintf("%.2f", r[0].over(r[1])))
	}
	return t.String(), nil
}

func startOnLog(folder string) (*testserver.Server, error) {
	return testserver.Start(writer, testserver.Options{Config: []string{
		"--dir", folder, "--appendonly", "yes", "--appendfsync", "no", "--auto-aof-rewrite-percentage", "0"}})
}

// writeLog has a server log the commands, and returns the size of its log.
func writeLog(folder string, commands testserver.Workload) (size int64, err error) {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return 0, err
	}
	server, err := startOnLog(folder)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if err := server.Run(commands); err != nil {
		return 0, err
	}
	return server.InfoInt("aof_current_size")
}
