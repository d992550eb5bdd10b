package console

import (
	"fmt"
	"io"
	"testing"
)

func TestOutcome(t *testing.T) {
	for _, c := range []struct {
		err     error
		code    int
		message string
	}{
		{nil, 0, ""},
		{ErrNegative, 1, ""},
		{Advise(Usagef("no input"), "Name a dump."), 2, "no input\nName a dump."},
		{fmt.Errorf("a.rdb: %w", Advise(io.ErrUnexpectedEOF, "Copy it again.")), 3, "a.rdb: unexpected EOF\nCopy it again."},
	} {
		if code, message := Outcome(c.err); code != c.code || message != c.message {
			t.Errorf("%v gives %d and %q, want %d and %q", c.err, code, message, c.code, c.message)
		}
	}
}
