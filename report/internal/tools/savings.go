package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// How far off a saving may be.
const (
	exactTolerance   = 0.05
	sampledTolerance = 0.12
)

// runSavings holds advice against real servers, and prints its error as a Markdown table.
//
// A server is filled with waste of every kind. Each item of advice on its dump is then carried out alone, and all the
// savings together, and the price is compared with the fall in the used_memory of a server that has just loaded the data.
// The exit status is 1 if a saving is too far off, or if the advice is not what the data calls for.
func runSavings(string) error {
	servers := pflag.StringSlice("servers", []string{testserver.Redis74, testserver.Redis88, testserver.Valkey91}, "the servers to measure")
	seeds := pflag.UintSlice("seeds", []uint{1, 2, 3}, "the seeds of the data")
	verbose := pflag.Bool("verbose", false, "also list every item")
	pflag.Parse()

	return measureSavings(*servers, *seeds, *verbose)
}

func measureSavings(servers []string, seeds []uint, verbose bool) (misses error) {
	worst := map[report.AdviceKind]map[string]float64{}
	for _, server := range servers {
		for _, seed := range seeds {
			outcomes, err := runSavingsTrial(server, uint64(seed))
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", server, seed, err)
			}
			for _, o := range outcomes {
				line := fmt.Sprintf("%s, seed %d: %s", server, seed, o)
				if verbose {
					fmt.Fprintln(os.Stderr, line)
				}
				if math.Abs(o.relativeError()) > o.tolerance() {
					misses = errors.Join(misses, errors.New(line))
				}
				if worst[o.Kind] == nil {
					worst[o.Kind] = map[string]float64{}
				}
				if math.Abs(o.relativeError()) >= math.Abs(worst[o.Kind][server]) {
					worst[o.Kind][server] = o.relativeError()
				}
			}
		}
	}
	printSavings(servers, worst)
	return misses
}

func printSavings(servers []string, worst map[report.AdviceKind]map[string]float64) {
	fmt.Printf("| Kind | %s |\n|---|%s\n", strings.Join(servers, " | "), strings.Repeat("--:|", len(servers)))
	for _, kind := range slices.Sorted(maps.Keys(worst)) {
		fmt.Printf("| `%s` |", kind)
		for _, server := range servers {
			if off, measured := worst[kind][server]; measured {
				fmt.Printf(" %+.1f%%", 100*off)
			}
			fmt.Print(" |")
		}
		fmt.Println()
	}
}

// An outcome is an item of advice, and what a server freed.
type outcome struct {
	report.Advice
	freed int64
}

func (o outcome) relativeError() float64 { return float64(o.SavesBytes-o.freed) / float64(o.freed) }

func (o outcome) tolerance() float64 {
	if o.Estimated {
		return sampledTolerance
	}
	return exactTolerance
}

func (o outcome) String() string {
	return fmt.Sprintf("%s %s: promised %d, freed %d (%+.1f%%)", o.Kind, o.Pattern, o.SavesBytes, o.freed, 100*o.relativeError())
}
