//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// policies shows what the number of a policy's families costs.
func (b *bench) policies(dumps []dump) (string, error) {
	t := newTable("`check` with a large policy, on two cores", "Dump", "2 families", "2,000 families", "Time grows", "Peak memory")
	few, err := b.writePolicy(2)
	if err != nil {
		return "", err
	}
	many, err := b.writePolicy(2000)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"mixed", "tiny"} {
		path := named(dumps, name).path
		r, err := b.race(program(2, b.rdblens, "check", "--policy", few, path), program(2, b.rdblens, "check", "--policy", many, path))
		if err != nil {
			return "", err
		}
		t.row(name, r[0].time(), r[1].time(), times(r[1].over(r[0])), r[1].memory())
	}
	return t.String(), nil
}

// writePolicy writes families that start as the dumps' names do, or with a wildcard. Only the last takes keys.
func (b *bench) writePolicy(families int) (path string, err error) {
	forms := []string{"user:*:part%d", "*:*:part%d", "user%d:**", "session:%d-*"}
	var text strings.Builder
	text.WriteString("families:\n")
	for i := range families - 1 {
		fmt.Fprintf(&text, "  - {pattern: '%s', owner: team%d, max_memory: 1gb}\n", fmt.Sprintf(forms[i%len(forms)], i), i%50)
	}
	text.WriteString("  - {pattern: 'user:*:*'}\n")
	path = filepath.Join(b.scratch, fmt.Sprint("policy-", families, ".yaml"))
	return path, os.WriteFile(path, []byte(text.String()), 0o666)
}
