//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

// A profiledRun is a command that is repeated on a dump for some time.
type profiledRun struct {
	command  string
	dump     dump
	duration time.Duration
}

func (r profiledRun) repeat() error {
	args := append(strings.Fields(r.command), r.dump.path)
	for start := time.Now(); time.Since(start) < r.duration; {
		var messages strings.Builder
		env := &console.Env{Stdout: io.Discard, Stderr: &messages, Getenv: os.Getenv, Now: time.Now}
		if code := cli.Run(context.Background(), args, env); code > console.ExitNegative {
			return fmt.Errorf("%s exited with %d: %s", args, code, &messages)
		}
	}
	return nil
}

func writeProfile(path string, runs ...profiledRun) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	for _, run := range runs {
		if err := run.repeat(); err != nil {
			return err
		}
	}
	return nil
}

// writePGO is writeProfile for a file that is checked in, and so must not say where this program lay.
func writePGO(path string, dumps []dump) error {
	var runs []profiledRun
	for _, d := range dumps {
		runs = append(runs, profiledRun{"report -f json", d, 8 * time.Second})
	}
	for _, c := range otherCommands {
		runs = append(runs, profiledRun{c.command, named(dumps, c.dump), time.Second})
	}
	mixed := named(dumps, "mixed")
	for _, command := range []string{"advise -f json", "keys --contains " + soughtText, "diff --keys " + mixed.path} {
		runs = append(runs, profiledRun{command, mixed, 2 * time.Second})
	}
	runs = append(runs, profiledRun{"plan expire --ttl 1d --no-ttl", named(dumps, "tiny"), time.Second})
	if err := writeProfile(path, runs...); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	profile, readErr := io.ReadAll(unzipped)
	self, err := os.Executable()
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	// A blank of the same length keeps the encoding valid.
	return os.WriteFile(path, bytes.ReplaceAll(profile, []byte(self), bytes.Repeat([]byte("_"), len(self))), 0o666)
}
