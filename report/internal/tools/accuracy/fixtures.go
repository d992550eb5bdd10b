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
func (o *options) writeFixtures(scratch string) error {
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
		record := func(loader string, t trial) error {
			f, err := t.load(loader, dump, saved.port)
			if err != nil {
				return err
			}
			header := []string{"dump " + writer + ".rdb.gz", "server " + loader, fmt.Sprint("rise ", f.total)}
			for _, line := range t.loaderSettings() {
				header = append(header, "config "+line)
			}
			return os.WriteFile(filepath.Join(o.fixtures, loader+"-"+t.name+".txt"), f.text(header), 0o644)
		}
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
