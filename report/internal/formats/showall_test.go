package formats

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

func writeElement(w report.ValueWriter, field, value string, e report.ElementView) {
	const pieceBytes = 100_001 // cuts characters and base64 groups
	for piece := range slices.Chunk([]byte(field), pieceBytes) {
		w.Field(piece)
	}
	for piece := range slices.Chunk([]byte(value), pieceBytes) {
		w.Value(piece)
	}
	w.End(&e)
}

func TestValueLines(t *testing.T) {
	for _, c := range []struct {
		keyType, field, value string
		element               report.ElementView
		want                  string
	}{
		{"string", "", "", report.ElementView{}, `"value":""`},
		{"string", "", "a\x00\"用\n", report.ElementView{}, `"value":"a\u0000\"用\n"`},
		{"list", "", "\xff", report.ElementView{Index: 7}, `"index":7,"value_base64":"/w=="`},
		{"array", "", "v", report.ElementView{Index: math.MaxUint64}, `"index":18446744073709551615,"value":"v"`},
		{"set", "", "m", report.ElementView{}, `"member":"m"`},
		{"zset", "", "m", report.ElementView{Score: 0.1}, `"member":"m","score":0.1`},
		{"zset", "", "m", report.ElementView{Score: 1800014490000}, `"member":"m","score":1800014490000`},
		{"zset", "", "m", report.ElementView{Score: 1e300}, `"member":"m","score":1e+300`},
		{"zset", "", "m", report.ElementView{Score: report.Score(math.Inf(1))}, `"member":"m","score":"inf"`},
		{"zset", "", "m", report.ElementView{Score: report.Score(math.Inf(-1))}, `"member":"m","score":"-inf"`},
		{"zset", "", "m", report.ElementView{Score: report.Score(math.NaN())}, `"member":"m","score":"nan"`},
		{"hash", "", "", report.ElementView{}, `"field":"","value":""`},
		{"hash", "\xff", "v", report.ElementView{ExpiresAtMs: 5}, `"field_base64":"/w==","value":"v","expires_at_ms":5`},
		{"stream", "f", "v", report.ElementView{ID: [2]uint64{12, 3}}, `"id":"12-3","field":"f","value":"v"`},
	} {
		var out strings.Builder
		w := ValueLines(&out, true)
		w.Begin(&report.KeyView{Origin: listedOrigin, DB: 2, Type: c.keyType})
		writeElement(w, c.field, c.value, c.element)
		if want := `{"db":2,"source":"dump.rdb",` + c.want + "}\n"; w.Flush() != nil || out.String() != want {
			t.Errorf("got  %swant %s", &out, want)
		}
	}
}

func TestValueLinesWithLongTexts(t *testing.T) {
	held, streamed := strings.Repeat("用\n", text.LongestJSONText/4), strings.Repeat("x", text.LongestJSONText+1)
	pairs := [][2]string{{"f", held}, {streamed, "v"}, {"f", streamed}, {streamed, streamed}, {streamed, ""}, {"f", "v"}}
	var out strings.Builder
	w := ValueLines(&out, false)
	w.Begin(&report.KeyView{Type: "stream"})
	for _, pair := range pairs {
		writeElement(w, pair[0], pair[1], report.ElementView{ID: [2]uint64{1, 2}})
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	lines := json.NewDecoder(strings.NewReader(out.String()))
	for i, pair := range pairs {
		var line struct {
			ID, Field, Value string
			FieldBase64      []byte `json:"field_base64"`
			ValueBase64      []byte `json:"value_base64"`
		}
		if err := lines.Decode(&line); err != nil {
			t.Fatalf("line %d: %v", i, err)
		}
		if line.ID != "1-2" || line.Field+string(line.FieldBase64) != pair[0] || line.Value+string(line.ValueBase64) != pair[1] {
			t.Errorf("line %d does not hold what was written", i)
		}
		if (line.ValueBase64 != nil) != (pair[1] == streamed) {
			t.Errorf("line %d has its value in the wrong form", i)
		}
	}
}

func TestValueLinesReportAFailedWrite(t *testing.T) {
	w := ValueLines(fullDisk{}, false)
	w.Begin(&report.KeyView{Type: "string"})
	writeElement(w, "", strings.Repeat("x", text.LongestJSONText+1), report.ElementView{})
	if err := w.Flush(); !errors.Is(err, errDiskFull) {
		t.Errorf("got %v", err)
	}
}
