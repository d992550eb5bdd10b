package redact

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

// undeclared lists the fields in a type that hold text which is neither a name's nor declared safe.
func undeclared(t reflect.Type, path string, seen map[reflect.Type]bool) (fields []string) {
	switch {
	case t == reflect.TypeFor[string](), t == reflect.TypeFor[[]byte](), t.Kind() == reflect.Map, t.Kind() == reflect.Interface:
		return []string{path}
	case seen[t], t == reflect.TypeFor[report.KeyName](), t == reflect.TypeFor[report.Selection](), t == reflect.TypeFor[time.Time]():
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice:
		return undeclared(t.Elem(), path, seen)
	case t.Kind() == reflect.Struct:
		seen[t] = true
		for field := range t.Fields() {
			if tag := field.Tag.Get("redact"); tag != "safe" && tag != "drop" {
				fields = append(fields, undeclared(field.Type, t.Name()+"."+field.Name, seen)...)
			}
		}
	}
	return fields
}

func TestAllTextInResultsIsDeclared(t *testing.T) {
	type results struct {
		Report    report.Report
		Diff      report.Diff
		KeyDiff   report.KeyDiff
		Check     report.Findings
		Trend     report.Trend
		Log       report.WriteSummary
		Forgotten []string
	}
	got := undeclared(reflect.TypeFor[results](), "", map[reflect.Type]bool{})
	if !slices.Equal(got, []string{"results.Forgotten"}) {
		t.Errorf("these need a type from report/names.go, or a redact tag: %q", got)
	}
}

func TestANewRowIsHiddenByItsTypes(t *testing.T) {
	type row struct {
		report.KeyName
		Slot      report.Slot
		Shard     report.Shard
		Pattern   *report.Pattern
		Parts     []report.Part
		Forgotten string
		Unit      string `redact:"safe"`
	}
	const address = "ann.lee@example.org"
	original := row{report.KeyName{Key: "inbox:" + address}, 77, "shard-2.rdb", new(report.Pattern(address + ":*")), []report.Part{address, "name"}, address, "bytes"}
	want := row{KeyName: report.KeyName{Key: "inbox:*", KeyHidden: true}, Pattern: new(report.Pattern("*:*")), Parts: []report.Part{"*", "name"}, Unit: "bytes"}
	if got := Hide(&original, Mask, DataSet{Separator: ":"}); !reflect.DeepEqual(*got, want) {
		t.Errorf("got %+v, want %+v", *got, want)
	}
	if *original.Pattern != address+":*" || original.Parts[0] != address {
		t.Errorf("the original has become %+v", original)
	}
}
