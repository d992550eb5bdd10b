package console

import (
	"errors"
	"fmt"
	"syscall"
)

// The exit codes.
const (
	ExitOK       = 0
	ExitNegative = 1   // the command worked, and its answer is no
	ExitUsage    = 2   // bad usage or policy
	ExitFailure  = 3   // bad input, or a failed write; any error that names no other code
	ExitSignal   = 128 // plus the signal's number
)

// An ExitError sets the exit code. If Err is nil, nothing is printed.
type ExitError struct {
	Code int
	Err  error
}

func (e *ExitError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit code %d", e.Code)
	}
	return e.Err.Error()
}

func (e *ExitError) Unwrap() error { return e.Err }

var (
	// ErrNegative ends a command whose output has already said no.
	ErrNegative = &ExitError{Code: ExitNegative}
	// ErrStdoutClosed means that the reader, such as head, has all that it wants.
	ErrStdoutClosed = &ExitError{Code: ExitSignal + int(syscall.SIGPIPE)}
)

// Usagef returns an error that exits with [ExitUsage].
func Usagef(format string, args ...any) error {
	return &ExitError{Code: ExitUsage, Err: fmt.Errorf(format, args...)}
}

// An AdvisedError carries a next step, which is printed on a line of its own.
type AdvisedError struct {
	Err    error
	Advice string
}

func (e *AdvisedError) Error() string { return e.Err.Error() }
func (e *AdvisedError) Unwrap() error { return e.Err }

// Advise adds a next step to err, in whole sentences.
func Advise(err error, format string, args ...any) error {
	return &AdvisedError{Err: err, Advice: fmt.Sprintf(format, args...)}
}

// Outcome returns the exit code of err, which may be nil, and the lines to print about it.
func Outcome(err error) (code int, message string) {
	if err == nil {
		return ExitOK, ""
	}
	code, message = ExitFailure, err.Error()
	if own, ok := errors.AsType[*ExitError](err); ok {
		if own.Err == nil {
			return own.Code, ""
		}
		code = own.Code
	}
	if advised, ok := errors.AsType[*AdvisedError](err); ok {
		message += "\n" + advised.Advice
	}
	return code, message
}
