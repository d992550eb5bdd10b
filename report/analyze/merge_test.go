package analyze

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

func savedAndLoaded(t *testing.T, r *report.Report) *report.Report {
	t.Helper()
	text, err := json.Marshal(r)
	if err == nil {
		r, err = report.Decode(bytes.NewReader(text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestShardsAddUpAlikeAsDumpsAnalysesAndSavedReports(t *testing.T) {
	var shards [3][]madeKey
	for _, k := range manyKeys() {
		i := int(keyname.Slot([]byte(k.name))) % len(shards)
		shards[i] = append(shards[i], k)
	}
	o := optionsWith(func(o *Options) { o.Sharded, o.Groups = true, []report.Pattern{"user:**"} })
	together, merged, saved := newAnalysis(t, o), newAnalysis(t, o), newAnalysis(t, o)
	for i, keys := range shards {
		name, dump, one, other := fmt.Sprint(i), dumpOf(keys), newAnalysis(t, o), newAnalysis(t, o)
		err := errors.Join(readDump(t, together, name, dump), readDump(t, one, name, dump), readDump(t, other, name, dump))
		if err = errors.Join(err, merged.Merge(one), saved.AddReport(name, savedAndLoaded(t, other.Report()))); err != nil {
			t.Fatal(err)
		}
	}
	want := savedAndLoaded(t, together.Report())
	if tags := want.HashTags; len(tags) != 1 || tags[0].Tag != "shop" || tags[0].Keys != 10_000 || want.Slots[0].Slot != tags[0].Slot {
		t.Errorf("got the hash tags %+v, and the heaviest slot %+v", tags, want.Slots[0])
	}
	if len(want.Warnings) > 0 {
		t.Errorf("got the warnings %v", want.Warnings)
	}
	for way, a := range map[string]*Analysis{"merged analyses": merged, "saved reports": saved} {
		got := savedAndLoaded(t, a.Report())
		for i := range min(len(got.Expiry.Peaks), len(want.Expiry.Peaks)) {
			got.Expiry.Peaks[i].Families = want.Expiry.Peaks[i].Families // a saved report has rounded their shares
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s differ from the dumps read together", way)
		}
	}
}

func TestIncompatibleReportsAreRefused(t *testing.T) {
	dump := dumpOf([]madeKey{{name: "a:1"}})
	for reason, change := range map[string]func(*Options){
		"--separator":      func(o *Options) { o.Separator = "/" },
		"--depth 1":        func(o *Options) { o.Depth = 1 },
		"--group":          func(o *Options) { o.Groups = []report.Pattern{"a:*"} },
		"--big-elements 7": func(o *Options) { o.Big.Elements = 7 },
		"--server":         func(o *Options) { o.Server = "valkey-9.1" },
		"--no-ttl":         func(o *Options) { o.Filter.NoTTL = true },
	} {
		a := newAnalysis(t, DefaultOptions())
		if err := readDump(t, a, "first", dump); err != nil {
			t.Fatal(err)
		}
		if err := a.AddReport("second", reportOn(t, optionsWith(change), dump)); !errors.Is(err, report.ErrIncompatible) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want ErrIncompatible for %s", err, reason)
		}
	}
}

func TestReplicasAreNoticed(t *testing.T) {
	keys, id := manyKeys(), strings.Repeat("a", 40)
	for way, dumps := range map[string][][]byte{
		"by keys": {dumpOf(keys[:1000]), dumpOf(keys[:990])},
		"by ID":   {dumpOf(keys[:10], "repl-id", id), dumpOf(keys[10:20], "repl-id", id)},
	} {
		if got := warningCodes(reportOn(t, DefaultOptions(), dumps...)); !slices.Equal(got, []string{report.WarningReplica}) {
			t.Errorf("%s: got the warnings %v", way, got)
		}
	}
}

func TestHeavyHashTagSurvivesMany(t *testing.T) {
	keys := []madeKey{{name: "{heavy}:first", itemBytes: 5000}}
	for i := range 40_000 {
		keys = append(keys, madeKey{name: fmt.Sprintf("{%d}", i)})
	}
	keys = append(keys, madeKey{name: "{heavy}:last"})
	if got := reportOn(t, optionsWith(func(o *Options) { o.Sharded = true }), dumpOf(keys)).HashTags[0]; got.Tag != "heavy" || got.Keys != 2 || got.Approximate {
		t.Errorf("got %+v", got)
	}
}
