package output

import (
	"slices"
	"strings"
	"testing"
)

func TestTargets(t *testing.T) {
	for _, c := range []struct {
		format *Format
		paths  string
		want   []Target // nil for a refusal
	}{
		{nil, "", []Target{{"-", Table}}},
		{JSON, "", []Target{{"-", JSON}}},
		{nil, "a.JSON b.htm c.txt", []Target{{"a.JSON", JSON}, {"b.htm", HTML}, {"c.txt", Table}}},
		{nil, "a.json.gz", []Target{{"a.json.gz", JSON}}},
		{JSON, "a.out", []Target{{"a.out", JSON}}},
		{JSON, "b.html", []Target{{"b.html", HTML}, {"-", JSON}}},
		{nil, "a.out", nil},
	} {
		r := Request{Formats: []*Format{Table, JSON, HTML}, Format: c.format, Paths: strings.Fields(c.paths), Compress: true}
		if got, err := r.Targets(); !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("-f %v -o %s gives %v and %v, want %v", c.format, c.paths, got, err, c.want)
		}
	}
}
