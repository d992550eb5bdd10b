package values

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A fakeDump passes keys to a Collector as a parser would. A key's family is its name up to the first colon.
type fakeDump struct {
	samples   *Samples
	collector *Collector
	families  []report.Family
	offset    int64
	random    *rand.ChaCha8
}

func newFakeDump() *fakeDump {
	s := NewSamples()
	return &fakeDump{samples: s, collector: s.NewCollector(new(report.Origin)), random: rand.NewChaCha8([32]byte{})}
}

func (d *fakeDump) rowOf(name []byte) int {
	prefix, _, _ := bytes.Cut(name, []byte(":"))
	return slices.IndexFunc(d.families, func(f report.Family) bool { return f.Pattern == report.Pattern(prefix) })
}

// add takes a name and a value for each element.
func (d *fakeDump) add(name string, typ parser.Type, texts ...string) {
	d.offset++
	e := &parser.Entry{Key: []byte(name), Type: typ, Offset: d.offset}
	detail := d.collector.Begin(e)
	for pair := range slices.Chunk(texts, 2) {
		e.ValueBytes += int64(len(pair[0]) + len(pair[1]))
		if detail == parser.Contents {
			d.collector.Bytes(parser.Name, []byte(pair[0]))
			d.collector.Bytes(parser.Value, []byte(pair[1]))
			d.collector.Element(&parser.Element{Value: parser.Text{Len: int64(len(pair[1]))}})
		}
	}
	if d.rowOf(e.Key) < 0 {
		prefix, _, _ := strings.Cut(name, ":")
		d.families = append(d.families, report.Family{Pattern: report.Pattern(prefix)})
	}
	memory := 60 + e.ValueBytes
	d.families[d.rowOf(e.Key)].MemoryBytes += memory
	d.collector.Add(e, memory)
	if d.collector.Full() {
		d.collector.Flush()
	}
}

func (d *fakeDump) set(family string, n int, value string) {
	d.add(fmt.Sprint(family, ":", n), parser.String, "", value)
}

func (d *fakeDump) blob(n int) string {
	data := make([]byte, n)
	_, _ = d.random.Read(data)
	return string(data)
}

func (d *fakeDump) describe() map[string]*report.Values {
	d.collector.Flush()
	number := regexp.MustCompile(`\d+`)
	describer := NewDescriber(func(name []byte) []byte { return number.ReplaceAll(name, []byte("*")) })
	described := map[string]*report.Values{}
	for i, f := range d.samples.Divide(d.families, d.rowOf) {
		described[string(d.families[i].Pattern)] = describer.Describe(&f)
	}
	return described
}

func TestCopiesAreFoundAmongManyValues(t *testing.T) {
	d := newFakeDump()
	const n = 40_000
	pairs, common := make([]string, n/2), d.blob(100)
	for i := range pairs {
		pairs[i] = d.blob(100)
	}
	for i := range n {
		d.set("pairs", i, pairs[i%len(pairs)])
		d.set("same", i, common)
		own := d.blob(100)
		d.set("distinct", i, own)
		d.set("mirror", i, own) // a copy, but of another family's value
	}
	d.set("rare", 1, `{"a":1}`)
	got := d.describe()
	if len(d.samples.keys.items) > n {
		t.Fatal("the test needs a sample that leaves most keys out")
	}
	for family, want := range map[string]float64{"pairs": 0.5, "same": 1, "distinct": 0, "mirror": 0} {
		if share := got[family].DuplicateShare; math.Abs(share-want) > 0.05*want {
			t.Errorf("%s has copies of %.3f, want %.1f", family, share, want)
		}
	}
	if v := got["rare"]; v == nil || v.Format != report.FormatJSON {
		t.Errorf("the family of one small key has %+v", v)
	}
}

func TestAFewHugeValuesCountByTheirWeight(t *testing.T) {
	d := newFakeDump()
	for i := range 30_000 {
		d.set("page", i, strings.Repeat("a", 400))
	}
	// These hold as many bytes as the rest, and only their second halves deflate.
	for i := range 3 {
		d.set("page", -1-i, d.blob(2_000_000)+strings.Repeat("a", 2_000_000))
	}
	if v := d.describe()["page"]; math.Abs(v.CompressedShare-0.27) > 0.03 || v.Format != report.FormatMixed {
		t.Errorf("got %+v, want mixed values that deflate to about 0.27", v)
	}
}

func TestPartsFoldIdentifiers(t *testing.T) {
	d := newFakeDump()
	word := func() string {
		return strings.Map(func(r rune) rune { return 'a' + r%26 }, fmt.Sprintf("%x", d.blob(8)))
	}
	long := strings.Repeat("x", 2000)
	for i := range 20 {
		d.set("doc", i, fmt.Sprintf(`{"id":%d,"items":[{"sku":1,"body":%q},{"body":%[2]q}]}`, i, long))
		d.set("deep", i, `{"data":{"search":{"edges":[{"node":{"product":{"text":"`+long+`"}}}]}}}`)
		d.set("byUser", i, fmt.Sprintf(`{%q:{"bio":%q}}`, word(), long))
		d.add(fmt.Sprint("profile:", i), parser.Hash, "name", "n", "avatar", long)
		d.add(fmt.Sprint("queue:", i), parser.List, "", `{"class":"A","args":"`+long+long+`"}`)
		var wide []string
		for range 200 {
			wide = append(wide, word(), "1")
		}
		d.add(fmt.Sprint("wide:", i), parser.Hash, append(wide, "notes", strings.Repeat(long, 20))...)
		d.add(fmt.Sprint("votes:", i), parser.Hash, wide...)
	}
	got := d.describe()
	for family, want := range map[string]string{
		"doc": "items[].body", "byUser": "*.bio", "profile": "avatar", "queue": "args", "wide": "notes", "votes": "*",
		"deep": "data.search.edges[].node.product.text",
	} {
		if parts := got[family].Parts; len(parts) == 0 || string(parts[0].Name) != want || parts[0].Share < 0.9 || parts[0].Share > 1 {
			t.Errorf("%s has the parts %+v, want nearly all in %s", family, parts, want)
		}
	}
}

func TestNamesThatDoNotRecurAreFolded(t *testing.T) {
	d := newFakeDump()
	long := strings.Repeat("x", 2000)
	d.add("hash:1", parser.Hash, "alice_smith", long, "bob", "1")
	d.add("stream:1", parser.Stream, "alice_smith", long, "bob", "1")
	d.set("document", 1, `{"alice_smith":{"bio":"`+long+`"}}`)
	d.set("weeks", 1, `[`+strings.Repeat(`{"alice_smith":"`+long+`"},`, 4)+`{}]`)
	d.add("numbered:1", parser.Hash, "alice_smith1", long, "alice_smith2", long, "alice_smith3", long)
	for i := range 2 {
		d.add(fmt.Sprint("pair:", i), parser.Hash, "alice_smith", long)
	}
	for i := range 30 {
		fields := []string{"name", "n"}
		if i < 3 {
			fields = append(fields, "alice_smith", long)
		}
		d.add(fmt.Sprint("few:", i), parser.Hash, fields...)
	}
	for family, v := range d.describe() {
		if len(v.Parts) == 0 || strings.Contains(fmt.Sprint(v.Parts), "alice") {
			t.Errorf("%s has the parts %+v", family, v.Parts)
		}
	}
}

func TestALargeCollectionIsSampledThroughout(t *testing.T) {
	for _, typ := range []parser.Type{parser.List, parser.Stream} {
		d := newFakeDump()
		for i := range 40_000 { // these fill the samples
			d.set("other", i, strings.Repeat("a", 300))
		}
		var texts []string
		var memoBytes, allBytes int
		for i := range 20_000 {
			memo := strings.Repeat("m", i/50) // nothing at the start
			if typ == parser.List {
				texts = append(texts, "", `{"class":"Billing::ChargeJob","memo":"`+memo+`"}`)
			} else {
				texts = append(texts, "class", "Billing::ChargeJob", "memo", memo)
			}
			memoBytes += len("memo" + memo)
		}
		for _, text := range texts {
			allBytes += len(text)
		}
		d.add("jobs:all", typ, texts...)
		v, want := d.describe()["jobs"], float64(memoBytes)/float64(allBytes)
		if v == nil || v.Parts[0].Name != "memo" || math.Abs(v.Parts[0].Share-want) > 0.05 {
			t.Errorf("the %s has %+v, want %.2f in memo", typ, v, want)
		}
	}
}

func TestAFewLargeItemsOfALongListShowItsNames(t *testing.T) {
	d := newFakeDump()
	d.add("jobs:all", parser.List, slices.Repeat([]string{"", `{"job":{"memo":"` + strings.Repeat("m", 15_000) + `"}}`}, 200)...)
	if parts := d.describe()["jobs"].Parts; parts[0].Name != "job.memo" {
		t.Errorf("got %+v", parts)
	}
}

func TestAHashOfOneHugeFieldIsSampledForCertain(t *testing.T) {
	d := newFakeDump()
	for i := range 40_000 {
		d.add(fmt.Sprint("page:", i), parser.Hash, "title", strings.Repeat("a", 100))
	}
	for i := range 12 {
		d.add(fmt.Sprint("page:", -1-i), parser.Hash, "scan", strings.Repeat("a", 1_050_000))
	}
	if parts := d.describe()["page"].Parts; parts[0].Name != "scan" || math.Abs(parts[0].Share-0.75) > 0.03 {
		t.Errorf("got %+v, want 0.75 in scan", parts)
	}
}

func TestAModulesDocumentIsReadAsJSON(t *testing.T) {
	d := newFakeDump()
	d.families = []report.Family{{Pattern: "ReJSON-RL"}, {Pattern: "MBbloom--"}}
	text := `{"id":1,"user":{"bio":"` + strings.Repeat("x", 2000) + `"}}`
	for i := range 20 {
		name := d.families[i%2].Pattern
		e := &parser.Entry{Key: fmt.Append(nil, name, ":", i), Type: parser.Module, Module: string(name), ModuleVersion: 3, ValueBytes: int64(len(text))}
		if d.collector.Begin(e) == parser.Contents {
			d.collector.Bytes(parser.Value, []byte(text))
			d.collector.ModuleItem(&parser.ModuleItem{Kind: parser.ModuleString, Text: parser.Text{Len: e.ValueBytes}})
		}
		d.collector.Add(e, e.ValueBytes)
	}
	got := d.describe()
	if v := got["ReJSON-RL"]; v == nil || v.Format != report.FormatJSON || v.Parts[0].Name != "user.bio" || got["MBbloom--"] != nil {
		t.Errorf("the documents have %+v, and the filters %+v", v, got["MBbloom--"])
	}
}

func TestBlendWeighsByBytes(t *testing.T) {
	a := &report.Values{Format: "json", CompressedShare: 0.2, Parts: []report.ValuePart{{Name: "a", Share: 0.8, SampledKeys: 2}}}
	b := &report.Values{Format: "text", CompressedShare: 0.6, DuplicateShare: 1, Parts: []report.ValuePart{{Name: "b", Share: 1, SampledKeys: 1}}}
	want := "&{mixed [{a 0.6 2} {b 0.25 1}] 0.3 0.25}"
	if got := fmt.Sprint(Blend(a, 300, b, 100)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBlendListsTheEmptyFieldOnce(t *testing.T) {
	shard := &report.Values{Parts: []report.ValuePart{{Name: "", Share: 1, SampledKeys: 2}}}
	want := []report.ValuePart{{Name: "", Share: 1, SampledKeys: 4}}
	if got := Blend(shard, 100, shard, 100).Parts; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
