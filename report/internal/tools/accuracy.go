package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// An accuracy is one run of that tool.
type accuracy struct {
	servers, trials []string
	seed            uint64
	worst           int
	fixtures        string
	modules         []string // as SERVER=PATH
}

// runAccuracy holds the memory model against real servers, and prints each trial's worst error as a Markdown table.
//
// In each trial a server writes a dump, a fresh one loads it, and the model's figures for
// the dump are compared with that server's own. The exit status is 1 if a trial misses its targets.
func runAccuracy(scratch string) error {
	var o accuracy
	pflag.StringSliceVar(&o.servers, "servers", slices.Concat(testserver.Names(), testserver.DebianNames()), "the servers to measure")
	pflag.StringSliceVar(&o.trials, "trials", trialNames(), "the trials to run")
	pflag.Uint64Var(&o.seed, "seed", 1, "the seed of the data")
	pflag.IntVar(&o.worst, "worst", 0, "also list this many of each trial's least accurate keys")
	pflag.StringVar(&o.fixtures, "fixtures", "", "only write the fixtures of the memory tests into this `folder`")
	pflag.StringArrayVar(&o.modules, "module", nil, "load a module for the trials that need one, given as `SERVER=PATH`; repeatable")
	pflag.Parse()

	run := o.measure
	if o.fixtures != "" && len(o.modules) > 0 {
		run = o.writeModuleFixtures
	} else if o.fixtures != "" {
		run = o.writeFixtures
	}
	return run(scratch)
}

func (o *accuracy) measure(scratch string) error {
	for _, name := range o.trials {
		if !slices.Contains(trialNames(), name) {
			return fmt.Errorf("unknown trial %q; known: %s", name, strings.Join(trialNames(), ", "))
		}
	}
	fmt.Println("| Trial | Servers | Keys | Exact | Worst type and encoding | Worst key over 100 KB | Total |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	var misses error
	for _, t := range trials(o.seed) {
		if !slices.Contains(o.trials, t.name) {
			continue
		}
		scores, err := o.runEverywhere(&t, scratch)
		if err != nil {
			return err
		}
		if len(scores) > 0 {
			fmt.Printf("| %s | %d | %s\n", t.name, len(scores), worstOf(scores).cells())
		}
		for _, s := range scores {
			if missed := s.misses(t.targets); len(missed) > 0 {
				misses = errors.Join(misses, fmt.Errorf("%s on %s: %s", t.name, s.server, strings.Join(missed, "; ")))
			}
		}
	}
	return misses
}

// runEverywhere runs a trial on each server that it applies to, and logs the scores.
func (o *accuracy) runEverywhere(t *trial, scratch string) (scores []*score, err error) {
	for _, server := range o.servers {
		s, err := o.withModules(*t, server).run(server, scratch+"/dump.rdb")
		if errors.Is(err, errNotApplicable) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s on %s: %w", t.name, server, err)
		}
		s.server, scores = server, append(scores, s)
		fmt.Fprintf(os.Stderr, "%s on %s: %s\n", t.name, server, s.cells())
		for _, k := range s.keys[:min(o.worst, len(s.keys))] {
			fmt.Fprintln(os.Stderr, k)
		}
	}
	return scores, nil
}

// withModules returns the trial with the server's modules loaded, if it needs any.
func (o *accuracy) withModules(t trial, server string) *trial {
	for _, module := range o.modules {
		if path, ok := strings.CutPrefix(module, server+"="); ok && t.needsModule {
			t.modules = append(t.modules, "--loadmodule", path)
		}
	}
	return &t
}
