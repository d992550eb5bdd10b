package parser

import (
	"errors"
	"fmt"
	"strings"
)

// The classes of failure, for errors.Is. Any other cause came from the underlying reader.
var (
	ErrNotRDB      = errors.New("not an RDB file")
	ErrTruncated   = errors.New("the dump is cut short")
	ErrCorrupt     = errors.New("the dump is damaged")
	ErrChecksum    = errors.New("the checksum does not match")
	ErrUnsupported = errors.New("unsupported format")
	ErrLimit       = errors.New("past a limit")

	// Cases of ErrUnsupported that damage does not explain.
	ErrNewer             = fmt.Errorf("%w: a record of a newer server", ErrUnsupported)
	ErrOwnType           = fmt.Errorf("%w: another server's own record", ErrUnsupported)
	ErrDragonflySnapshot = fmt.Errorf("%w: a part of a snapshot in Dragonfly's own format (.dfs)", ErrUnsupported)
)

// An Error says where in a dump reading failed.
type Error struct {
	Offset int64  // in the uncompressed dump
	Key    []byte // the start of the name of the key being read, or nil
	Doing  string // what was being read, such as "a hash"
	Err    error
}

func (e *Error) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "offset %d", e.Offset)
	if e.Key != nil {
		fmt.Fprintf(&b, ", key %q", e.Key)
	}
	fmt.Fprintf(&b, ", reading %s: %v", e.Doing, e.Err)
	return b.String()
}

func (e *Error) Unwrap() error { return e.Err }
