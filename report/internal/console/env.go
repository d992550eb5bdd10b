// Package console holds what a run has of its process: the streams, the messages to its user, its
// unfinished files and its exit code.
package console

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// An Env is all that a run takes from its process, apart from the files that it reads.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Now            func() time.Time

	// Staging holds the run's unfinished files.
	Staging Staging
}

// Notef tells the user something on stderr. Control bytes in the text are escaped.
func (env *Env) Notef(format string, args ...any) {
	fmt.Fprintf(env.Stderr, "rdblens: %s\n", text.Printable(fmt.Sprintf(format, args...)))
}

// Warnf is Notef for something that bears on the result.
func (env *Env) Warnf(format string, args ...any) {
	env.Notef("warning: "+format, args...)
}

// PrintWarnings prints each warning after the name of its source.
func (env *Env) PrintWarnings(warnings []report.Warning) {
	for _, w := range warnings {
		env.Warnf("%s", text.Warning(w))
	}
}

// PrintFailure indents every line but the first, so that no name in a message can pass for another message.
func (env *Env) PrintFailure(message string) {
	prefix := "rdblens: "
	for line := range strings.Lines(message) {
		fmt.Fprintf(env.Stderr, "%s%s\n", prefix, text.Printable(strings.TrimSuffix(line, "\n")))
		prefix = "  "
	}
}
