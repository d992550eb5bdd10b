package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/rdblens/rdblens/report/internal/console"
)

// stdoutPath stands for standard output, as it does for standard input among the inputs.
const stdoutPath = "-"

// A sink is where an output goes: standard output, a stream that -o named, or a staged file.
type sink struct {
	path   string
	dst    io.Writer
	stream *os.File            // to close; nil for standard output and for a staged file
	staged *console.StagedFile // nil unless the output is a regular file
}

// Print writes text to standard output.
func Print(env *console.Env, text string) error {
	_, err := io.WriteString(&sink{path: stdoutPath, dst: env.Stdout}, text)
	return err
}

func openSink(env *console.Env, path string, private bool) (sink, error) {
	switch {
	case path == stdoutPath || path == "/dev/stdout":
		return sink{path: stdoutPath, dst: env.Stdout}, nil
	case isStream(path):
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return sink{path: path, dst: stream, stream: stream}, err
	}
	staged, err := env.Staging.Create(path, private)
	return sink{path: path, dst: staged, staged: staged}, err
}

// isStream reports whether path must be written in place: a device, a named pipe, or a descriptor that is already open.
func isStream(path string) bool {
	for _, prefix := range []string{"/dev/std", "/dev/fd/", "/proc/self/fd/"} {
		if strings.HasPrefix(path, prefix) {
			return true
		}
	}
	info, err := os.Stat(path)
	return path == stdoutPath || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func (s *sink) Write(p []byte) (int, error) {
	n, err := s.dst.Write(p)
	switch {
	case err == nil:
		return n, nil
	case s.path != stdoutPath:
		return n, writeError(s.path, err)
	case errors.Is(err, syscall.EPIPE) || errors.Is(err, errWindowsPipeClosed):
		return n, console.ErrStdoutClosed
	}
	return n, writeError("standard output", err)
}

// errWindowsPipeClosed is ERROR_NO_DATA. No other system uses the number.
const errWindowsPipeClosed = syscall.Errno(232)

func (s *sink) close() error {
	switch {
	case s.staged != nil:
		return cmp.Or(s.staged.Sync(), s.staged.Close())
	case s.stream != nil:
		return s.stream.Close()
	}
	return nil
}

// writeError names the output as the user did, and not by its temporary file.
func writeError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
