package formats

import (
	"testing"

	"github.com/rdblens/rdblens/report/internal/view"
)

func TestCommandsCannotEndTheirFence(t *testing.T) {
	const want = "`````\necho ````\ntwo\\nlines\n`````"
	if got := codeBlock(view.Commands{"echo ````", "two\nlines"}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
