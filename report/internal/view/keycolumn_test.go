package view

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestRowHasTheFieldsOfAKey(t *testing.T) {
	var want []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[report.Key]()) {
		// The other optional fields say what a report did to a name, or learnt about its key.
		if name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty"); !optional && !field.Anonymous || name == "key_base64" {
			want = append(want, name)
		}
	}
	if got := RowColumnNames(); !slices.Equal(got, want) {
		t.Errorf("Row() = %v, want %v", got, want)
	}
}

func TestSelect(t *testing.T) {
	columns, err := SelectKeyColumns([]string{"TTL", " memory", "value-bytes"}, nil)
	if err != nil || columns[0].Name != "ttl_seconds" || columns[1].Name != "memory_bytes" || columns[2].Name != "value_bytes" {
		t.Errorf("got %v, %v", columns, err)
	}
	for names, want := range map[string]string{
		"key,size":            `no column "size"; choose from db, key,`,
		"key,":                `no column ""`,
		"memory,memory_bytes": "memory_bytes is named twice",
	} {
		if _, err := SelectKeyColumns(strings.Split(names, ","), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", names, err, want)
		}
	}
}

func TestSecondsLeft(t *testing.T) {
	for expiresAt, want := range map[int64]int64{5000: 0, 5999: 0, 6000: 1, 4999: -1, 4000: -1, 3999: -2} {
		if got := secondsLeft(expiresAt, 5000); got != want {
			t.Errorf("secondsLeft(%d, 5000) = %d, want %d", expiresAt, got, want)
		}
	}
	if secondsLeft(math.MinInt64, 5000) >= 0 || secondsLeft(math.MaxInt64, -5000) <= 0 {
		t.Error("the extremes overflow")
	}
}
