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
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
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

func reportRun(d dump) profiledRun { return profiledRun{"report -f json", d, 8 * time.Second} }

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
		runs = append(runs, reportRun(d))
	}
	for _, c := range otherCommands {
		runs = append(runs, profiledRun{c.command, named(dumps, c.dump), time.Second})
	}
	mixed := named(dumps, "mixed")
	runs = append(runs, profiledRun{"keys --contains " + soughtText, mixed, time.Second}, profiledRun{"diff --keys " + mixed.path, mixed, time.Second})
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

// A stage is a part of the work, told by the names of its functions.
type stage struct {
	name      string
	functions *regexp.Regexp
}

// The first stage to match takes a function.
var stages = []stage{
	{"Reading the file", regexp.MustCompile(`syscall`)},
	{"Checksum", regexp.MustCompile(`parser\..*CRC`)},
	{"LZF", regexp.MustCompile(`parser\..*LZF`)},
	{"Other decoding", regexp.MustCompile(`/parser\.`)},
	{"Memory model", regexp.MustCompile(`/memory\.`)},
	{"Families", regexp.MustCompile(`/(family|keyshape|keypattern)\.`)},
	{"Sums and rankings", regexp.MustCompile(`/(scan|summary|expiry|backlog|analyze|report)\.`)},
	{"Runtime and libraries", regexp.MustCompile(``)},
}

// stages tabulates where the processor's time goes.
func (b *bench) stages(dumps []dump) (string, error) {
	headings, rows := []string{"Stage"}, make([][]string, len(stages))
	for _, d := range dumps {
		shares, err := stageShares(filepath.Join(b.scratch, "profile"), d)
		if err != nil {
			return "", err
		}
		headings = append(headings, d.Name)
		for i, share := range shares {
			rows[i] = append(rows[i], fmt.Sprintf("%.0f%%", share))
		}
	}
	t := newTable("Where the processor's time goes", headings...)
	for i, s := range stages {
		t.row(append([]string{s.name}, rows[i]...)...)
	}
	return t.String(), nil
}

// profileRow is a line of pprof -top. It captures a function's own share, and its name.
var profileRow = regexp.MustCompile(`^\s*\S+\s+([\d.]+)%\s+\S+%\s+\S+\s+\S+%\s+(.*)`)

func stageShares(profile string, d dump) ([]float64, error) {
	if err := writeProfile(profile, reportRun(d)); err != nil {
		return nil, err
	}
	// A hidden function's time goes to its caller.
	top, err := exec.Command("go", "tool", "pprof", "-top", "-nodefraction=0",
		`-hide=^(bytes|slices|encoding/binary|math/bits|.*/padded\.|hash/|internal/bytealg|internal/runtime/maps|runtime\.(mem|map)|memeq|cmpbody|aeshash|indexbyte)`, profile).Output()
	if err != nil {
		return nil, fmt.Errorf("go tool pprof: %w", err)
	}
	shares := make([]float64, len(stages))
	for line := range strings.Lines(string(top)) {
		if row := profileRow.FindStringSubmatch(line); row != nil {
			share, _ := strconv.ParseFloat(row[1], 64) // the pattern admits only a number
			shares[slices.IndexFunc(stages, func(s stage) bool { return s.functions.MatchString(row[2]) })] += share
		}
	}
	return shares, nil
}
