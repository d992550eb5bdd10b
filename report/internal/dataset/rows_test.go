package dataset_test

import (
	"strings"
	"testing"
)

func TestAFilterOnlyNarrowsARow(t *testing.T) {
	var settings []string // alone, they fold into one row
	for word := range strings.FieldsSeq("nextid config lock stats index version limits rates flags queue owner schema audit tax") {
		settings = append(settings, "order:"+word)
	}
	dump := dumpOf(t, stringKeys(expiring, numbered("order:", 1, 5000)...), stringKeys("", "order:0"), stringKeys("", settings...))
	for _, command := range []string{"keys", "export", "plan delete"} {
		got := rdblens(t, append(strings.Fields(command), "--row", "order:*", "--no-ttl", dump)...)
		if !strings.Contains(got, "order:0") || strings.Contains(got, "order:nextid") {
			t.Errorf("%s took other keys than order:0", command)
		}
	}
}
