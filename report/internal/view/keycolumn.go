package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A ValueKind says what a column holds, and so how each format writes it.
type ValueKind uint8

// The kinds. Label has Text, the two names have neither accessor, and the rest have Number.
const (
	NameKind       ValueKind = iota
	NameBase64Kind           // present only if the name is not text
	LabelKind
	CodeKind // a small number that is not a quantity
	CountKind
	SizeKind
	SecondsKind
	MillisKind // a Unix time, written as a number
	TimeKind   // a Unix time in milliseconds, written as a date
	FlagKind   // 0 or 1
)

// A KeyColumn is one fact about a key.
type KeyColumn struct {
	Name      string
	Short     string // another name for it, and its heading in a table
	Kind      ValueKind
	Nullable  bool
	Ascending bool // the interesting end is the low one
	Number    func(k *key) (n int64, present bool)
	Text      func(k *key) string
}

// HasName reports whether the column holds a form of this name.
func (c *KeyColumn) HasName(name []byte) bool {
	return c.Kind == NameKind || c.Kind == NameBase64Kind && !utf8.Valid(name)
}

type key = report.KeyView

// keyColumns start with the fields of report.Key, in their order.
var keyColumns = []KeyColumn{
	{Name: "db", Kind: CodeKind, Ascending: true, Number: func(k *key) (int64, bool) { return int64(k.DB), true }},
	{Name: "key", Kind: NameKind, Ascending: true},
	{Name: "key_base64", Kind: NameBase64Kind, Nullable: true, Ascending: true},
	{Name: "type", Kind: LabelKind, Ascending: true, Text: func(k *key) string { return k.Type }},
	{Name: "encoding", Kind: LabelKind, Ascending: true, Text: func(k *key) string { return k.Encoding }},
	{Name: "elements", Kind: CountKind, Number: func(k *key) (int64, bool) { return k.Elements, true }},
	{Name: "value_bytes", Short: "value", Kind: SizeKind, Number: func(k *key) (int64, bool) { return k.ValueBytes, true }},
	{Name: "dump_bytes", Short: "dump", Kind: SizeKind, Number: func(k *key) (int64, bool) { return k.DumpBytes, true }},
	{Name: "memory_bytes", Short: "memory", Kind: SizeKind, Number: func(k *key) (int64, bool) { return k.MemoryBytes, true }},
	{Name: "memory_usage", Short: "usage", Kind: SizeKind, Number: func(k *key) (int64, bool) { return k.MemoryUsage, true }},
	{Name: "largest_element_bytes", Short: "largest", Kind: SizeKind, Number: func(k *key) (int64, bool) { return k.LargestElementBytes, true }},
	{Name: "big", Kind: FlagKind, Number: big},
	{Name: "slot", Kind: CodeKind, Ascending: true, Number: func(k *key) (int64, bool) { return int64(keyname.Slot(k.Name)), true }},
	{Name: "source", Kind: LabelKind, Ascending: true, Text: func(k *key) string { return k.Origin.Name }},
	{Name: "expires_at_ms", Short: "expires", Kind: MillisKind, Nullable: true, Ascending: true, Number: func(k *key) (int64, bool) { return k.ExpiresAtMs, k.Expires }},
	{Name: "idle_seconds", Short: "idle", Kind: SecondsKind, Nullable: true, Number: func(k *key) (int64, bool) { return k.IdleSeconds, k.IdleSeconds >= 0 }},
	{Name: "lfu_counter", Short: "lfu", Kind: CodeKind, Nullable: true, Number: func(k *key) (int64, bool) { return k.LFUCounter, k.LFUCounter >= 0 }},

	{Name: "saved_at", Kind: TimeKind, Nullable: true, Ascending: true, Number: savedAt},
	{Name: "ttl_seconds", Short: "ttl", Kind: SecondsKind, Nullable: true, Ascending: true, Number: ttl},
}

func big(k *key) (int64, bool) {
	if k.Big {
		return 1, true
	}
	return 0, true
}

func savedAt(k *key) (int64, bool) {
	return k.Origin.SavedAt.UnixMilli(), !k.Origin.SavedAt.IsZero()
}

func ttl(k *key) (int64, bool) {
	return secondsLeft(k.ExpiresAtMs, k.Origin.Clock.UnixMilli()), k.Expires
}

// secondsLeft rounds down, so that it is negative exactly when the time has passed.
func secondsLeft(expiresAtMs, nowMs int64) int64 {
	const earliest = -1 << 62 // keeps the subtraction from overflowing
	left := max(expiresAtMs, earliest) - max(nowMs, 0)
	if left < 0 {
		left -= 999
	}
	return left / 1000
}

// RowColumnNames returns the names of the columns that make up a report.Key.
func RowColumnNames() []string {
	return KeyColumnNames()[:slices.IndexFunc(keyColumns, func(c KeyColumn) bool { return c.Name == "saved_at" })]
}

// KeyColumnNames returns the name of every column.
func KeyColumnNames() []string {
	names := make([]string, len(keyColumns))
	for i := range keyColumns {
		names[i] = keyColumns[i].Name
	}
	return names
}

// FindKeyColumn returns the column that goes by name, in any letter case.
func FindKeyColumn(name string) (KeyColumn, error) {
	wanted := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	for _, c := range keyColumns {
		if wanted == c.Name || wanted == c.Short && wanted != "" {
			return c, nil
		}
	}
	return KeyColumn{}, fmt.Errorf("there is no column %q; choose from %s", name, strings.Join(KeyColumnNames(), ", "))
}

// SelectKeyColumns returns the named columns in the order given, or with no names the defaults.
func SelectKeyColumns(names, defaults []string) ([]KeyColumn, error) {
	if len(names) == 0 {
		names = defaults
	}
	columns := make([]KeyColumn, 0, len(names))
	for _, name := range names {
		c, err := FindKeyColumn(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(columns, func(earlier KeyColumn) bool { return earlier.Name == c.Name }) {
			return nil, fmt.Errorf("the column %s is named twice", c.Name)
		}
		columns = append(columns, c)
	}
	return columns, nil
}
