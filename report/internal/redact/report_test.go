package redact

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func rowOf(pattern string, keys int64, folded ...int) report.Family {
	return report.Family{Pattern: report.Pattern(pattern), FoldedSegments: folded, Types: []string{"hash"}, Stats: report.Stats{Keys: keys, MemoryBytes: 100 * keys}}
}

func sampleReport() *report.Report {
	r := &report.Report{
		Families: []report.Family{
			rowOf("profile:*:avatar", 30, 1), rowOf("profile:alice:avatar", 1),
			rowOf("user:*:post:*", 500, 1), rowOf("user:alice:post:*", 300),
			rowOf("session:*", 30), rowOf("alice:secret", 1),
			rowOf("inbox:bob@example.com:*", 40), rowOf("inbox:eve@example.com:*", 40),
		},
		Slots:    []report.SlotStats{{Slot: 749}},
		HashTags: []report.HashTagStats{{Tag: "alice", Slot: 749}, {Tag: "bob@example.com", Slot: 751}},
		Settings: report.Settings{
			Separator: ":", Groups: []report.Pattern{"session:*", "profile:alice:**"},
			Filters: []string{"--exclude 'alice*'", "--match 'inbox:bob@example.com:*'", "--match 'session:*'", "--no-ttl"},
		},
	}
	for _, name := range []string{"alice:secret", "inbox:bob@example.com:1", "profile:alice:avatar", "session:29", "user:alice:post:7"} {
		r.Top.Memory = append(r.Top.Memory, report.Key{KeyName: report.KeyName{Key: name}, Slot: 749, Source: "shard-2.rdb"})
	}
	return r
}

func keysByPattern(r *report.Report) map[string]int64 {
	keys := map[string]int64{}
	for _, f := range r.Families {
		keys[string(f.Pattern)] = f.Keys
	}
	return keys
}

func namesOf(keys []report.Key) (names []string) {
	for _, k := range keys {
		names = append(names, k.Key)
	}
	return names
}

func TestRedact(t *testing.T) {
	r := sampleReport()
	r.Top.Elements = []report.Key{{KeyName: report.KeyName{Key: `alice:\xff`, KeyBase64: []byte("alice:\xff"), KeyLength: 749, KeyTruncated: true}}}
	r = Hide(r, Redact, Of(r))

	text, _ := json.Marshal(r)
	for _, secret := range []string{"alice", "secret", "bob", "749", "751", "base64", "shard-2"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("%s shows in %s", secret, text)
		}
	}
	want := map[string]int64{"profile:*:avatar": 31, "user:*:post:*": 800, "session:*": 30, "*:*": 1, "inbox:*:*": 80}
	if got := keysByPattern(r); !maps.Equal(got, want) || r.Prefixes.Keys != 942 {
		t.Errorf("got the families %v under %d keys, want %v", got, r.Prefixes.Keys, want)
	}
	if got, want := namesOf(r.Top.Memory), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
		t.Errorf("got the keys %q, want %q", got, want)
	}
	filters := []string{"--exclude '<redacted>'", "--match '<redacted>'", "--match 'session:*'", "--no-ttl"}
	if !slices.Equal(r.Settings.Filters, filters) || !slices.Equal(r.Settings.Groups, []report.Pattern{"session:*"}) {
		t.Errorf("got the settings %+v", r.Settings)
	}

	var again report.Report
	if err := json.Unmarshal(text, &again); err != nil {
		t.Fatal(err)
	}
	again = *Hide(&again, Redact, DataSet{again.Families, ":", Show})
	if !reflect.DeepEqual(&again, r) {
		t.Errorf("a second redaction gives %+v, want %+v", again, r)
	}
}

func TestMaskLeavesOtherKeysWhole(t *testing.T) {
	r := sampleReport()
	r = Hide(r, Mask, Of(r))

	if text, _ := json.Marshal(r); strings.Contains(string(text), "example.com") || strings.Contains(string(text), "751") {
		t.Errorf("an address shows in %s", text)
	}
	if got := keysByPattern(r); len(got) != 7 || got["inbox:*:*"] != 80 {
		t.Errorf("got the families %v", got)
	}
	whole, hidden := report.Key{KeyName: report.KeyName{Key: "alice:secret"}, Slot: 749, Source: "shard-2.rdb"}, report.Key{KeyName: report.KeyName{Key: "inbox:*:1", KeyHidden: true}}
	if got := r.Top.Memory[:2]; !reflect.DeepEqual(got, []report.Key{whole, hidden}) {
		t.Errorf("got the keys %+v", got)
	}
}

func TestMaskHidesAKeyInAdviceAsInTheRankings(t *testing.T) {
	const name = "session:ALp4MbyI" // too short to pass for a token without its family
	r := sampleReport()
	r.Top.Memory = []report.Key{{KeyName: report.KeyName{Key: name}}}
	r.Advice = []report.Advice{{Kind: report.AdviceTrim, Pattern: name, Facts: report.AdviceFacts{Key: name}}}
	r = Hide(r, Mask, Of(r))

	got := []string{r.Top.Memory[0].Key, string(r.Advice[0].Pattern), r.Advice[0].Facts.Key}
	if want := slices.Repeat([]string{"session:*"}, 3); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTiesDoNotShowTheOrderOfHiddenNames(t *testing.T) {
	redacted := func(first, second int64) []report.Key {
		r := sampleReport()
		r.Top.Memory = []report.Key{{KeyName: report.KeyName{Key: "profile:alice:avatar"}, ExpiresAtMs: &first}, {KeyName: report.KeyName{Key: "profile:zoe:avatar"}, ExpiresAtMs: &second}}
		r = Hide(r, Redact, Of(r))
		return r.Top.Memory
	}
	if a, b := redacted(1, 2), redacted(2, 1); !reflect.DeepEqual(a, b) {
		t.Errorf("got %+v, and with the names swapped %+v", a, b)
	}
}

func TestPart(t *testing.T) {
	for _, c := range []struct {
		level Level
		name  string
		keys  int64
		want  string
	}{
		{Mask, "analytics", 1, "analytics"},
		{Mask, "seen:bob@example.com", 100, "seen:*"},
		{Redact, "bio", 19, "*"},
		{Redact, "bio", 20, "bio"},
		{Redact, "seen:bob@example.com", 100, "seen:*"},
	} {
		if got := newNames(c.level, DataSet{Separator: ":"}).part(report.Part(c.name), c.keys); string(got) != c.want {
			t.Errorf("at level %d, %s in %d keys is %s, want %s", c.level, c.name, c.keys, got, c.want)
		}
	}
}
