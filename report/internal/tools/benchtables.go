//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A table is a Markdown section that holds one table.
type table struct{ strings.Builder }

func newTable(title string, headings ...string) *table {
	t := new(table)
	fmt.Fprintf(t, "### %s\n\n", title)
	t.row(headings...)
	t.WriteString("|---" + strings.Repeat("|--:", len(headings)-1) + "|\n")
	return t
}

func (t *table) row(cells ...string) {
	t.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

func times(ratio float64) string { return fmt.Sprintf("%.1f×", ratio) }

func named(dumps []dump, name string) dump {
	return dumps[slices.IndexFunc(dumps, func(d dump) bool { return d.Name == name })]
}

func (b *bench) report(path string) contestant {
	return program(b.rdblens, "report", "-f", "json", path)
}

// setting describes the machine and the dumps.
func (b *bench) setting(dumps []dump) (string, error) {
	cpuInfo, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return "", err
	}
	cpu := "an unnamed processor"
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuInfo); match != nil {
		cpu = string(match[1])
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Medians of %d rounds on %s, with %d cores of linux/%s and %s. The dumps are from %s:\n\n",
		b.rounds, cpu, runtime.NumCPU(), runtime.GOARCH, runtime.Version(), writer)
	for _, d := range dumps {
		fmt.Fprintf(&text, "- `%s`, %d MB: %s.\n", d.Name, d.bytes/1e6, d.Stresses)
	}
	return text.String(), nil
}

func (b *bench) reports(dumps []dump) (string, error) {
	t := newTable("The full report", "Dump", "Time", "Faster than the peer", "Target", "Faster than `redis-check-rdb`", "Peak memory", "The peer's")
	targets := map[string]string{"mixed": "12×", "tiny": "12×", "giant": "65×", "wild": "4×"}
	for _, d := range dumps {
		r, err := b.race(b.report(d.path), program(b.peer, "-c", "bigkey", "-n", "100", "-o", os.DevNull, d.path), program(b.checkRDB, d.path))
		if err != nil {
			return "", err
		}
		ours, peer, check := r[0], r[1], r[2]
		t.row(d.Name, ours.time(), times(peer.over(ours)), targets[d.Name], times(check.over(ours)), ours.memory(), peer.memory())
	}
	return t.String(), nil
}

// otherCommands are those beside the report whose speed matters.
var otherCommands = []struct {
	dump, command string
	peerCommand   string // if there is none, the report is the yardstick
}{
	{"mixed", "keys -f csv", "memory"},
	{"tiny", "keys --match user:*7:seen", ""},
	{"tiny", "keys -f parquet", ""},
	{"mixed", "check", ""},
	{"giant", "show giant:hash", ""},
	{"mixed", "export -f jsonl", "json"},
	{"mixed", "export -f resp", "aof"},
	{"mixed", "export -f rdb", ""},
	{"giant", "export -f resp", ""},
}

func (b *bench) commands(dumps []dump) (string, error) {
	t := newTable("Other commands", "Command", "Dump", "Time", "Peak memory", "Beside")
	for _, c := range otherCommands {
		path := named(dumps, c.dump).path
		yardstick := b.report(path)
		if c.peerCommand != "" {
			yardstick = program(b.peer, "-c", c.peerCommand, "-o", os.DevNull, path)
		}
		r, err := b.race(program(slices.Concat([]string{b.rdblens}, strings.Fields(c.command), []string{path})...), yardstick)
		if err != nil {
			return "", err
		}
		beside := times(r[0].over(r[1])) + " the report's time"
		if c.peerCommand != "" {
			beside = fmt.Sprintf("%s faster than the peer's `-c %s`", times(r[1].over(r[0])), c.peerCommand)
		}
		t.row("`"+c.command+"`", c.dump, r[0].time(), r[0].memory(), beside)
	}
	return t.String(), nil
}

func (b *bench) scaling(dumps []dump) (string, error) {
	tenths, err := makeDumps(b.scale / 10)
	if err != nil {
		return "", err
	}
	t := newTable("From a tenth of the size to all of it", "Dump", "Time grows", "Peak memory at a tenth", "At full size")
	for i, d := range dumps {
		r, err := b.race(b.report(tenths[i].path), b.report(d.path))
		if err != nil {
			return "", err
		}
		t.row(d.Name, times(r[1].over(r[0])), r[0].memory(), r[1].memory())
	}
	return t.String(), nil
}

func (b *bench) compression(dumps []dump) (string, error) {
	t := newTable("`mixed`, compressed", "Codec", "Time", "Peak memory", "The decompressor alone", "The plain file", "Over the longer of those")
	plain := named(dumps, "mixed").path
	addRow := func(name string, r []result) {
		t.row(name, r[0].time(), r[0].memory(), r[1].time(), r[2].time(), fmt.Sprintf("%.2f×", min(r[0].over(r[1]), r[0].over(r[2]))))
	}
	for _, c := range codecs {
		path := filepath.Join(b.scratch, "compressed")
		if err := c.compress(path, plain); err != nil {
			return "", err
		}
		r, err := b.race(b.report(path), func() (int64, error) { return 0, c.decompress(path) }, b.report(plain))
		if err != nil {
			return "", err
		}
		addRow(c.name, r)
		if c.fasterTool == "" {
			continue
		}
		tool := c.fasterTool + ` "$1"`
		r, err = b.race(program("sh", "-c", tool+` | "$0" report -f json -`, b.rdblens, path),
			program("sh", "-c", tool, "sh", path), b.report(plain))
		if err != nil {
			return "", err
		}
		addRow(c.name+", piped from `"+c.fasterTool+"`", r)
	}
	return t.String(), nil
}
