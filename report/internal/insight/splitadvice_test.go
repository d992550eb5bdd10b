package insight

import (
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestAdvice(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		name, keyType            string
		elements, bytes, largest int64
		want                     string
	}{
		{"page", "string", 1, 25_000, 25_000, "what would shrink it depends on its format, which rdblens show tells"},
		{"fans", "set", 40_000, 400_000, 10, "its author could split it into 10 buckets by hash of member, fans:0 to fans:9"},
		{"a b", "array", 12_000, 120_000, 10, `its author could split it into 3 slices of 5,000 items, "a b:0" to "a b:2"`},
		{strings.Repeat("k", 41), "array", 5001, 5001, 1, "its author could split it into 2 slices of 5,000 items, KEY:0 to KEY:1"},
		{"h", "hash", 3, 2*mib + 20, 2 * mib, "one field alone is 2.00 MiB, and could move out"},
		{"h", "hash", 3, 6 * mib, 2 * mib, "one field alone is 2.00 MiB, and could move out, as could the others over 1.00 MiB"},
		{"q", "list", 6001, 2*mib + 6000, 2 * mib, "one item alone is 2.00 MiB, and could move out; then its author could split it into 2 slices of 5,000 items, q:0 to q:1"},
		{"doc", "ReJSON-RL", 1, 2 * mib, 2 * mib, "read it by path; its author could move its largest path, which rdblens show names, into keys of its own"},
	} {
		key := &report.Key{KeyName: report.KeyName{Key: c.name}, Type: c.keyType, Elements: c.elements, ValueBytes: c.bytes, LargestElementBytes: c.largest}
		if got := SplitAdvice(key, report.DefaultBigLimits(), ":"); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAdviceFitsTheKey(t *testing.T) {
	for _, c := range []struct {
		key  report.Key
		want string
	}{
		{report.Key{Type: "stream"}, "XADD MAXLEN"},
		{report.Key{Type: "list"}, "if it is a log, its author"},
		{report.Key{Type: "zset", Library: "sidekiq"}, "cannot be split, since sidekiq"},
		{report.Key{Type: "string", Format: report.FormatJSON}, "compress it"},
		{report.Key{Type: "string", Format: report.FormatGzip}, "compressed already"},
		{report.Key{Type: "string", Format: report.FormatHyperLogLog}, "leave it"},
		{report.Key{Type: "string", Format: report.FormatBinary}, "its author could split it into 3 slices of 10.0 KiB"},
		{report.Key{Type: "string", Format: report.FormatBinary, Library: "django"}, "compress it"},
	} {
		c.key.Key, c.key.Elements, c.key.ValueBytes = "k", 6000, 25_000
		if got := SplitAdvice(&c.key, report.DefaultBigLimits(), ":"); !strings.Contains(got, c.want) {
			t.Errorf("%s %s %s: got %q, want %q in it", c.key.Type, c.key.Format, c.key.Library, got, c.want)
		}
	}
}
