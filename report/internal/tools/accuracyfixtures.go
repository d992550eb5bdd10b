package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// writeFixtures has each server write one small dump, and records what servers say of it in several circumstances.
func (o *accuracy) writeFixtures(scratch string) error {
	for _, writer := range o.servers {
		dump := filepath.Join(scratch, writer+".rdb")
		// A dump of a cluster's node loads in either mode.
		own := trial{data: testserver.Boundaries, cluster: true}
		saved, err := own.write(writer, dump)
		if err != nil {
			return err
		}
		if err := compress(filepath.Join(o.fixtures, writer+".rdb.gz"), dump); err != nil {
			return err
		}
		record := func(loader string, t trial) error { return o.record(&t, loader, dump, saved.port) }
		for _, t := range []trial{{name: "default"}, {name: "tuned", loading: tuned}, {name: "cluster", cluster: true}} {
			err = errors.Join(err, record(writer, t))
		}
		if writer == testserver.Redis62 {
			for _, loader := range testserver.Names()[1:] {
				err = errors.Join(err, record(loader, trial{name: "upgrade"}))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeModuleFixtures has each server write a dump for each trial of the modules that it is given.
func (o *accuracy) writeModuleFixtures(scratch string) error {
	for _, server := range o.servers {
		for _, plain := range moduleTrials(o.seed, 1) {
			t, name := o.withModules(plain, server), server+"-"+plain.name+".rdb"
			dump := filepath.Join(scratch, name)
			if _, err := t.write(server, dump); errors.Is(err, errNotApplicable) {
				continue
			} else if err != nil {
				return err
			}
			if err := errors.Join(compress(filepath.Join(o.fixtures, name+".gz"), dump), o.record(t, server, dump, 0)); err != nil {
				return err
			}
		}
	}
	return nil
}

// record writes down what a server says once it has loaded a dump.
func (o *accuracy) record(t *trial, loader, dump string, port int) error {
	f, err := t.load(loader, dump, port)
	if err != nil {
		return err
	}
	header := []string{"dump " + filepath.Base(dump) + ".gz", "server " + loader, fmt.Sprint("rise ", f.total)}
	for _, line := range t.loaderSettings() {
		header = append(header, "config "+line)
	}
	return os.WriteFile(filepath.Join(o.fixtures, loader+"-"+t.name+".txt"), f.text(header), 0o644)
}

func (f *figures) text(header []string) []byte {
	text := []byte(strings.Join(header, "\n") + "\n")
	for _, id := range slices.SortedFunc(maps.Keys(f.keys), func(a, b keyID) int { return strings.Compare(a.name, b.name) }) {
		text = fmt.Appendf(text, "key %s %s %d\n", id.name, f.keys[id].encoding, f.keys[id].usage)
	}
	return text
}

func compress(dst, src string) error {
	plain, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(plain)
	return errors.Join(err, w.Close(), os.WriteFile(dst, packed.Bytes(), 0o644))
}
