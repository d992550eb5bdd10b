// Tools does the work of the targets accuracy, savings, bench, pgo and dist of the Makefile. Run it from the top of the repository:
//
//	go run ./report/internal/tools TOOL --help
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
)

// A tool defines and parses its flags, and may fill a scratch folder.
var tools = map[string]func(scratch string) error{"accuracy": runAccuracy, "savings": runSavings, "dist": runDist}

func main() {
	if err := runTool(); err != nil {
		fmt.Fprintln(os.Stderr, "tools:", err)
		os.Exit(1)
	}
}

func runTool() error {
	if len(os.Args) < 2 || tools[os.Args[1]] == nil {
		return fmt.Errorf("name one of %q", slices.Sorted(maps.Keys(tools)))
	}
	scratch, err := os.MkdirTemp("", os.Args[1])
	if err != nil {
		return err
	}
	return errors.Join(tools[os.Args[1]](scratch), os.RemoveAll(scratch))
}
