// Package cli is the rdblens command line: its commands, their flags and their help.
//
// Each command is one file that defines a [command]. Help, shell completion and
// docs/commands.md are all drawn from those definitions.
package cli

import (
	"context"

	"github.com/rdblens/rdblens/report/internal/console"
)

// Run carries out a command line, given without the program's name, and returns the exit code.
//
// If ctx ends first, Run removes its unfinished files and returns at once,
// without waiting for a read or write that may be blocked for good.
func Run(ctx context.Context, args []string, env *console.Env) int {
	done := make(chan error, 1)
	go func() { done <- dispatch(ctx, env, args) }()

	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	env.Staging.Abandon()
	code, message := console.Outcome(err)
	env.PrintFailure(message)
	return code
}
