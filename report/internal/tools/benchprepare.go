//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// writer is the newest server whose dumps the peer reads in full.
const writer = testserver.Redis72

// A dump is a workload that a server has saved.
type dump struct {
	testserver.Bench
	path  string
	bytes int64
}

// makeDumps returns a dump of each workload, from the cache if it is there.
func makeDumps(scale float64) ([]dump, error) {
	cache, err := testserver.CacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "workloads")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	var dumps []dump
	for _, w := range testserver.Benches() {
		d := dump{Bench: w, path: filepath.Join(folder, fmt.Sprintf("%s-x%g.rdb", w.Name, scale))}
		if _, err := os.Stat(d.path); err != nil {
			if err := d.write(scale); err != nil {
				return nil, err
			}
		}
		info, err := os.Stat(d.path)
		if err != nil {
			return nil, err
		}
		d.bytes = info.Size()
		dumps = append(dumps, d)
	}
	return dumps, nil
}

func (d *dump) write(scale float64) (err error) {
	fmt.Fprintln(os.Stderr, "writing", d.path)
	server, err := testserver.Start(writer, testserver.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if err := server.Run(d.Commands(1, scale)); err != nil {
		return err
	}
	return server.Save(d.path)
}

// build makes or finds the programs to measure.
func (b *bench) build() error {
	programs, err := testserver.Install(writer)
	if err != nil {
		return err
	}
	b.rdblens, b.peer, b.checkRDB = filepath.Join(b.scratch, "rdblens"), filepath.Join(b.scratch, "rdb"), programs.CheckRDB
	b.portable = b.rdblens + "-purego"
	// The peer's command needs modules that ours does not, so it gets a module of its own.
	return errors.Join(
		goTool(".", "build", "-o", b.rdblens, "./cmd/rdblens"),
		goTool(".", "build", "-o", b.portable, "-tags", "purego", "./cmd/rdblens"),
		goTool(b.scratch, "mod", "init", "peer"),
		goTool(b.scratch, "get", peerModule+"@"+peerVersion),
		goTool(b.scratch, "build", "-o", b.peer, peerModule))
}

const peerModule, peerVersion = "github.com/hdt3213/rdb", "v1.3.2"

func goTool(dir string, args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %v: %w\n%s", args, err, output)
	}
	return nil
}

// forgetPeakMemory is needed because Linux starts a child's peak at its parent's.
func forgetPeakMemory() error {
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}
