package formats

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
)

func TestKeysJSONLIsAKeyRow(t *testing.T) {
	lines := strings.Split(strings.TrimSuffix(listKeys(t, "jsonl", listedKeys(awkwardNames...)), "\n"), "\n")
	if len(lines) != len(awkwardNames) {
		t.Fatalf("%d lines for %d keys", len(lines), len(awkwardNames))
	}
	for i, line := range lines {
		var row report.Key
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if name := awkwardNames[i]; string(row.Name()) != name || (row.KeyBase64 == nil) != utf8.ValidString(name) {
			t.Errorf("%q is listed as %s", name, line)
		}
		// encoding/json leaves these two bare.
		line = strings.NewReplacer(`\u007f`, "\x7f", `\u009b`, "\u009b").Replace(line)
		if want, _ := json.Marshal(row); line != string(want) {
			t.Errorf("got  %s\nwant %s", line, want)
		}
	}
}

func TestKeysJSONLColumns(t *testing.T) {
	keys := listedKeys("a", "\xff")
	for columns, want := range map[string]string{
		"ttl,key,saved_at": `{"ttl_seconds":null,"key":"a","saved_at":"2027-01-15T12:00:00Z"}
{"ttl_seconds":90,"key":"\\xff","key_base64":"/w==","saved_at":"2027-01-15T12:00:00Z"}
`,
		"key_base64,big": `{"key_base64":null,"big":false}
{"key_base64":"/w==","big":true}
`,
	} {
		if got := listKeys(t, "jsonl", keys, strings.Split(columns, ",")...); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}
