package keys

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// linesOf writes a value of the given fields and values, each with the same other facts.
func linesOf(t *testing.T, typ parser.Type, e parser.Element, pairs ...[2]string) string {
	t.Helper()
	const pieceBytes = 100_001 // cuts characters and base64 groups
	var out strings.Builder
	lines := newValueLines(&InspectOptions{Lines: &out, NameSources: true}, &report.Origin{Name: "dump.rdb"}, &parser.Entry{DB: 2, Type: typ})
	for _, pair := range pairs {
		for part, whole := range pair {
			for piece := range slices.Chunk([]byte(whole), pieceBytes) {
				lines.addPiece(parser.Part(part), piece)
			}
		}
		lines.put(&e, e.Index)
	}
	lines.end(true)
	if err := lines.close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestValueLines(t *testing.T) {
	for _, c := range []struct {
		typ          parser.Type
		field, value string
		element      parser.Element
		want         string
	}{
		{parser.String, "", "", parser.Element{}, `"value":""`},
		{parser.String, "", "a\x00\"用\n", parser.Element{}, `"value":"a\u0000\"用\n"`},
		{parser.List, "", "\xff", parser.Element{Index: 7}, `"index":7,"value_base64":"/w=="`},
		{parser.Array, "", "v", parser.Element{Index: math.MaxUint64}, `"index":18446744073709551615,"value":"v"`},
		{parser.Set, "", "m", parser.Element{}, `"member":"m"`},
		{parser.ZSet, "", "m", parser.Element{Score: 0.1}, `"member":"m","score":0.1`},
		{parser.ZSet, "", "m", parser.Element{Score: 1800014490000}, `"member":"m","score":1800014490000`},
		{parser.ZSet, "", "m", parser.Element{Score: 1e300}, `"member":"m","score":1e+300`},
		{parser.ZSet, "", "m", parser.Element{Score: math.Inf(1)}, `"member":"m","score":"inf"`},
		{parser.ZSet, "", "m", parser.Element{Score: math.Inf(-1)}, `"member":"m","score":"-inf"`},
		{parser.ZSet, "", "m", parser.Element{Score: math.NaN()}, `"member":"m","score":"nan"`},
		{parser.Hash, "", "", parser.Element{}, `"field":"","value":""`},
		{parser.Hash, "\xff", "v", parser.Element{ExpiresAt: 5}, `"field_base64":"/w==","value":"v","expires_at_ms":5`},
		{parser.Stream, "f", "v", parser.Element{ID: parser.StreamID{Ms: 12, Seq: 3}}, `"id":"12-3","field":"f","value":"v"`},
	} {
		if got, want := linesOf(t, c.typ, c.element, [2]string{c.field, c.value}), `{"db":2,"source":"dump.rdb",`+c.want+"}\n"; got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestValueLinesWithLongTexts(t *testing.T) {
	held, streamed := strings.Repeat("用\n", text.LongestJSONText/4), strings.Repeat("x", text.LongestJSONText+1)
	pairs := [][2]string{{"f", held}, {streamed, "v"}, {"f", streamed}, {streamed, ""}, {"f", "v"}, {"", streamed}}
	last := len(pairs) - 1
	lines := json.NewDecoder(strings.NewReader(linesOf(t, parser.Hash, parser.Element{}, pairs[:last]...) + linesOf(t, parser.String, parser.Element{}, pairs[last])))
	for i, pair := range pairs {
		var line struct {
			Field, Value string
			FieldBase64  []byte `json:"field_base64"`
			ValueBase64  []byte `json:"value_base64"`
		}
		if err := lines.Decode(&line); err != nil {
			t.Fatalf("line %d: %v", i, err)
		}
		if line.Field+string(line.FieldBase64) != pair[0] || line.Value+string(line.ValueBase64) != pair[1] {
			t.Errorf("line %d does not hold what was written", i)
		}
		if (line.ValueBase64 != nil) != (pair[1] == streamed) {
			t.Errorf("line %d has its value in the wrong form", i)
		}
	}
}
