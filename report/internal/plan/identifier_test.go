package plan

import (
	"testing"

	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

func TestIdentifier(t *testing.T) {
	for _, c := range []struct {
		family, match string
		position      int
		name, want    string
	}{
		{name: "user:123", want: "123"},
		{name: "user:123:cart", want: "123"},
		{name: "org:7:user:123", want: "123"},
		{name: "org:7:user:123", position: 1, want: "7"},
		{name: "org:7:user:123", position: 3, want: ""},
		{name: "user:alice", want: ""},
		{family: "user:*:cart", name: "user:alice:cart", want: "alice"},
		{family: "user:*:2024", name: "user:9:2024", want: "9"},
		{family: "user:**", name: "user:9:cart", want: "9"},
		{match: "user:*", name: "user:alice", want: "alice"},
		{match: "user:*", name: "user:alice:cart", want: ""},
		{match: "user:1*", name: "user:123", want: "123"},
		{match: "user:a*", name: "user:alice", want: ""},
	} {
		selection := analyze.DefaultOptions()
		if c.family != "" {
			selection.Filter.Families = []string{c.family}
		}
		if c.match != "" {
			selection.Filter.Match = []string{c.match}
		}
		id, err := newIdentifier(c.position, &selection)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(id.of([]byte(c.name), keyname.NewShaper(id.separator))); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
