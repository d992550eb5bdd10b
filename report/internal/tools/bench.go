//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A bench is one run of that tool.
type bench struct {
	scale  float64
	rounds int
	only   []string // the sections to measure; none for all

	scratch                           string
	rdblens, portable, peer, checkRDB string // programs
}

func init() { tools["bench"] = runBench } // only Linux has what it needs

// runBench measures rdblens beside other tools, and prints the results as Markdown.
//
// A real server writes the dumps, once. Programs then run in turn on warm files,
// and each ratio is the median over those rounds, which cancels most of a machine's drift.
func runBench(scratch string) error {
	b := bench{scratch: scratch}
	pflag.Float64Var(&b.scale, "scale", 1, "the size of the dumps; at 1 they take 2.4 GB")
	pflag.IntVar(&b.rounds, "rounds", 5, "how often each program runs")
	pflag.StringSliceVar(&b.only, "only", nil, "measure only these `sections`, such as reports,budget, and leave the page alone")
	page := pflag.String("page", "", "also write the results between the marks in this `file`")
	pgo := pflag.String("pgo", "", "only write a profile for the compiler to this `file`")
	pflag.Parse()

	return b.run(*page, *pgo)
}

func (b *bench) run(page, pgo string) error {
	dumps, err := makeDumps(b.scale)
	if err != nil {
		return err
	}
	if pgo != "" {
		return writePGO(pgo, dumps)
	}
	if err := b.build(); err != nil {
		return err
	}
	var results strings.Builder
	for _, section := range b.sections() {
		if len(b.only) > 0 && !slices.Contains(b.only, section.name) {
			continue
		}
		text, err := section.measure(dumps)
		if err != nil {
			return err
		}
		fmt.Println(text)
		results.WriteString(text + "\n")
	}
	if page == "" || len(b.only) > 0 {
		return nil
	}
	return replaceResults(page, results.String())
}

// A section is one part of the results.
type section struct {
	name    string
	measure func([]dump) (string, error)
}

func (b *bench) sections() []section {
	return []section{
		{"setting", b.setting},
		{"reports", b.reports},
		{"targets", b.targets},
		{"commands", b.commands},
		{"logs", b.logs},
		{"trends", b.trends},
		{"budget", b.budget},
		{"scaling", b.scaling},
		{"compression", b.compression},
	}
}

func replaceResults(page, results string) error {
	const start, end = "<!-- make bench writes from here -->\n\n", "<!-- to here -->"
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s lacks the marks %q and %q", page, start, end)
	}
	return os.WriteFile(page, []byte(before+start+results+end+after), 0o666)
}
