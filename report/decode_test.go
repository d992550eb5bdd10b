package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

// smallReport returns a report of one key, and its JSON.
func smallReport(t testing.TB) (*Report, string) {
	t.Helper()
	stats := Stats{Keys: 1, Elements: 1, ValueBytes: 5, DumpBytes: 14, MemoryBytes: 72}
	r := &Report{
		SchemaVersion: 1, Complete: true, Totals: stats,
		Sources:   []Source{{Name: "用户.rdb", Stats: stats}},
		Types:     []TypeStats{{"string", stats}},
		Encodings: []EncodingStats{{"embstr", stats}},
		Databases: []DatabaseStats{{0, stats}},
		Families:  []Family{{Pattern: "user:*", Stats: stats}},
		Prefixes:  Prefix{Pattern: "**", Stats: stats, Children: []Prefix{{Name: "user:*", Pattern: "user:*", Stats: stats}}},
		Top:       Top{Rankings: Rankings{Memory: []Key{{KeyName: KeyName{Key: `user:\xff`, KeyBase64: []byte("user:\xff")}, Slot: 77, ExpiresAtMs: new(int64(-5))}}}},
		Settings:  Settings{Top: 100, Separator: ":", Big: DefaultBigLimits()},
	}
	if err := r.validate(); err != nil {
		t.Fatal(err)
	}
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return r, string(text) + "\n"
}

func TestDecodeReadsFilesAsPeopleSaveThem(t *testing.T) {
	want, text := smallReport(t)
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	var powerShell []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + windows)) {
		powerShell = append(powerShell, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"plain":           text,
		"CRLF":            windows,
		"byte-order mark": "\ufeff" + text,
		"UTF-16":          string(powerShell),
		"unknown field":   strings.Replace(text, `"totals": {`, `"note": [1], "totals": {"later": -1,`, 1),
		"null for a list": strings.ReplaceAll(text, "[]", "null"),
	} {
		got, err := Decode(iotest.OneByteReader(strings.NewReader(saved)))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	_, text := smallReport(t)
	edit := func(old, replacement string) string { return strings.Replace(text, old, replacement, 1) }
	change := func(apply func(*Report)) string {
		r, _ := smallReport(t)
		apply(r)
		edited, _ := json.Marshal(r)
		return string(edited)
	}
	for _, c := range []struct{ saved, want string }{
		{"", "not a saved report, or a damaged one: line 1: unexpected end"},
		{text[:len(text)/2], "unexpected end of JSON input"},
		{text + text, "after top-level value"},
		{"[1]", "the JSON is not an object"},
		{"null", `it has no "schema_version"`},
		{`{"name": "left-pad"}`, `it has no "schema_version"`},
		{`{"schema_version": 1, "passed": true, "findings": []}`, `not a saved report: it has no "complete"`},
		{`{"schema_version": 2, "sources": "anything"}`, "schema_version 2, and this rdblens reads up to 1; upgrade"},
		{`{"schema_version": "1"}`, "not a whole number"},
		{`{"schema_version": 0}`, "not a whole number"},
		{edit(`"complete": true,`, `"complete": true`), "line 4: invalid character"},
		{edit(`"complete": true`, `"complete": "yes"`), "line 3: found string where true or false belongs"},
		{edit(`"keys": 1`, `"keys": 1.5`), "found number 1.5 where a whole number belongs"},
		{edit(`"types": [],`, `"values": {"compressed_share": "half"},`), "found string where a number belongs"},
		{edit(`"complete": true,`, `"complete": true, "advice": [{"settings": []}],`), "found array where an object belongs"},
		{edit(`"saved_at": null`, `"saved_at": "Monday"`), `edited or damaged: parsing time "Monday"`},
		{edit(`"keys": 1`, `"keys": -1`), "sources[0].keys is -1"},
		{edit(`"slot": 77`, `"slot": 16384`), "top.memory[0].slot is 16384"},
		{edit(`"user:*"`, `"\u001b[2J"`), "families[0].pattern holds a control character"},
		{change(func(r *Report) { r.Sources = []Source{} }), "sources is empty"},
		{change(func(r *Report) { r.Families = []Family{} }), "its families do not add up"},
		{change(func(r *Report) { r.Prefixes.Children[0].BigKeys++ }), "its prefixes do not add up"},
		{change(func(r *Report) { r.KeyspaceTableBytes = 1 << 62 }), "keyspace_table_bytes is 4611686018427387904"},
	} {
		if _, err := Decode(strings.NewReader(c.saved)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDecodeRefusesAHugeFileEarly(t *testing.T) {
	for head, want := range map[string]string{`{"schema_version": 1,`: "may be at most", `{"key": "a"}`: "not a saved report"} {
		rest := strings.NewReader(head + strings.Repeat(" ", 4<<20))
		_, err := decode(rest, 1<<20)
		if err == nil || !strings.Contains(err.Error(), want) || rest.Len() < 2<<20 {
			t.Errorf("got %v with %d bytes unread", err, rest.Len())
		}
	}
}

func FuzzDecode(f *testing.F) {
	_, text := smallReport(f)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Decode(strings.NewReader(text))
		if err != nil {
			return
		}
		saved, err := json.Marshal(first)
		if err != nil {
			t.Fatalf("a report that opened cannot be saved: %v", err)
		}
		if again, err := Decode(bytes.NewReader(saved)); err != nil || again.Totals != first.Totals {
			t.Errorf("a report that opened does not open once saved again: %v", err)
		}
	})
}

func TestDecodePassesOnAReadError(t *testing.T) {
	if _, err := Decode(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyALimitMayBeHuge(t *testing.T) {
	r, _ := smallReport(t)
	r.Settings.Big.Elements, r.Settings.Depth = math.MaxInt64, math.MaxInt
	if err := r.validate(); err != nil {
		t.Errorf("a high limit: %v", err)
	}
	r.Totals.Elements = math.MaxInt64 // two such reports would add up to -2
	if err := r.validate(); err == nil || !strings.Contains(err.Error(), "totals.elements") {
		t.Errorf("a huge total: got %v", err)
	}
}
