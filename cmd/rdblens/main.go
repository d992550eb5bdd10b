// Rdblens reads Redis and Valkey dumps offline, and tells what uses the memory,
// which keys are dangerous, what grew, and how to clean up. Run "rdblens help".
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/rdblens/rdblens/report/cli"
)

func main() {
	// Most of the heap lives as long as the program, so letting it double between collections buys nothing.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
	// Never touched, this takes no memory, but spares the collections that a small heap has as it grows.
	defer runtime.KeepAlive(make([]byte, 12<<20))
	cli.Main()
}
