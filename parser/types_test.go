package parser

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These forms come from servers too old, too new or too rare to have a fixture. The bytes follow docs/inputs.md.
func TestFormsWithoutAFixture(t *testing.T) {
	k := strOf("k")
	text := func(s string) Text { return Text{Len: int64(len(s))} }
	item := func(value string) seenElement { return seenElement{Element: Element{Value: text(value)}, value: value} }
	field := func(name, value string, expiresAt int64) seenElement {
		return seenElement{Element{Name: text(name), Value: text(value), ExpiresAt: expiresAt}, name, value}
	}
	scored := func(member string, score float64) seenElement {
		return seenElement{Element: Element{Value: text(member), Score: score}, value: member}
	}
	template := record(opHashTemplate, lenOf(7), lenOf(2), strOf("f"), strOf("gg"))
	fields := []seenElement{field("f", "v", 0), field("gg", "w", 0)}
	for name, c := range map[string]struct {
		records [][]byte
		typ     Type
		want    []seenElement
	}{
		"a linked list": {[][]byte{record(1, k, lenOf(2), strOf("a"), strOf("bc"))}, List, []seenElement{item("a"), item("bc")}},
		"scores as text": {
			[][]byte{record(3, k, lenOf(4), strOf("a"), strOf("2.5"), strOf("b"), []byte{254}, strOf("c"), []byte{255}, strOf("d"), []byte{253})},
			ZSet, []seenElement{scored("a", 2.5), scored("b", math.Inf(1)), scored("c", math.Inf(-1)), scored("d", nanScore)},
		},
		"a zipmap with padding and a long length": {
			[][]byte{record(9, k, strOf("\x02\x01f\x01\x02v..\xfe\x02\x00\x00\x00gg\x01\x00w\xff"))}, Hash, fields,
		},
		"a list as one ziplist": {
			[][]byte{record(10, k, strOf("\x12\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01a\x03\x02bc\xff"))}, List, []seenElement{item("a"), item("bc")},
		},
		"absolute field TTLs": {
			[][]byte{record(22, k, lenOf(1), lenOf(99), strOf("f"), strOf("v"))}, Hash, []seenElement{field("f", "v", 99)},
		},
		"relative field TTLs": {
			[][]byte{record(24, k, le64(1000), lenOf(2), lenOf(6), strOf("f"), strOf("v"), lenOf(0), strOf("gg"), strOf("w"))},
			Hash, []seenElement{field("f", "v", 1005), field("gg", "w", 0)},
		},
		"packed field TTLs with no minimum": {
			[][]byte{record(23, k, strOf(listpackOf("f", "v", 99)))}, Hash, []seenElement{field("f", "v", 99)},
		},
		"a templated hash":             {[][]byte{template, record(32, k, lenOf(7), strOf("v"), strOf("w"))}, Hash, fields},
		"a packed templated hash":      {[][]byte{template, record(30, k, strOf(listpackOf(7, "v", "w")))}, Hash, fields},
		"a hash with its own template": {[][]byte{record(31, k, lenOf(1), lenOf(2), strOf("f"), strOf("gg"), strOf("v"), strOf("w"))}, Hash, fields},
		"a packed hash with its own template": {
			[][]byte{record(29, k, lenOf(0), strOf(listpackOf("f", "gg")), strOf(listpackOf(3, "v", "w")))}, Hash, fields,
		},
		"records that hold no key": {[][]byte{
			record(opOldFunction, strOf("name"), strOf("LUA"), lenOf(1), strOf("about"), strOf("code")),
			record(opModuleAux, lenOf(1<<40), lenOf(2), lenOf(1), lenOf(3), le32(0), lenOf(4), le64(0), lenOf(0)),
			record(opEnterpriseSlot, lenOf(9)), record(opEnterpriseLRU, lenOf(9)),
			record(opKeyMetadata, lenOf(1), le32(0x2BEFF519), lenOf(5), strOf("meta"), lenOf(0)),
			record(0, k, strOf("v")),
		}, String, []seenElement{item("v")}},
	} {
		t.Run(name, func(t *testing.T) {
			seen := newTranscript()
			entries, _ := mustRead(t, sealed("REDIS0012", c.records...), seen)
			if len(entries) != 1 || entries[0].Type != c.typ || entries[0].Elements != int64(len(c.want)) {
				t.Fatalf("got %+v", entries)
			}
			if got := seen.keys[keyID{0, "k"}].elements; !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v\nwant %+v", got, c.want)
			}
		})
	}
}

func TestAttributesOutlastOtherRecords(t *testing.T) {
	// KeyDB puts an aux field between a key's expiry and its type.
	entries, info := mustRead(t, sealed("REDIS0009",
		record(opExpirySecs, le32(1700000000)), record(opFrequency, []byte{200}),
		record(opAux, strOf("mvcc-tstamp"), strOf("1")), record(0, strOf("k"), strOf("v"))), nil)
	if e := entries[0]; !e.Expires || e.ExpiresAt != 1700000000000 || e.Frequency != 200 || info.Server != "keydb" {
		t.Errorf("got %+v from %s", e, info.Server)
	}
}

func TestModuleValue(t *testing.T) {
	value := slices.Concat(lenOf(0x45E25238DF912C03), lenOf(5), strOf(`{"a":1}`),
		lenOf(2), lenOf(70), lenOf(3), le32(0x3FC00000), lenOf(4), le64(0x4004000000000000), lenOf(0))
	seen := newTranscript()
	entries, _ := mustRead(t, sealed("REDIS0009", record(7, strOf("k"), value)), seen)
	if e := entries[0]; e.TypeName() != "ReJSON-RL" || e.ModuleVersion != 3 || e.Elements != 1 || e.ValueBytes != int64(len(value)) {
		t.Errorf("got %+v", e)
	}
	want := newTranscript()
	want.Begin(&entries[0])
	want.Bytes(Value, []byte(`{"a":1}`))
	for _, item := range []ModuleItem{
		{Kind: ModuleString, Text: Text{Len: 7}}, {Kind: ModuleUnsigned, Uint: 70}, {Kind: ModuleFloat, Float: 1.5}, {Kind: ModuleDouble, Float: 2.5},
	} {
		want.ModuleItem(&item)
	}
	if !slices.Equal(seen.last.outline, want.last.outline) {
		t.Errorf("saw %q", seen.last.outline)
	}
}

func TestFiguresThatUsersReported(t *testing.T) {
	if entries, _ := mustRead(t, fixture(t, "reported/far-future-expiry.rdb"), nil); entries[0].ExpiresAt != 1605499296769615 {
		t.Errorf("expiry: got %+v", entries[0])
	}
	if entries, _ := mustRead(t, fixture(t, "reported/idle-time.rdb"), nil); entries[0].Idle != 3054571 {
		t.Errorf("idle time: got %+v", entries[0])
	}
}

func TestRecordsOfNewerServers(t *testing.T) {
	entries, info := mustRead(t, sealed("REDIS0016",
		record(opHashTemplate, lenOf(7), lenOf(2), strOf("f"), strOf("gg")),
		record(opNoEvict), record(30, strOf("kept"), strOf(listpackOf(7, "v", "w"))), record(0, strOf("k"), strOf("v"))), nil)
	if e := entries[0]; !e.NoEvict || !e.Templated || e.PackedBytes != 15 || entries[1].NoEvict {
		t.Errorf("got %+v", entries)
	}
	if info.Templates != 1 || info.TemplateFields != 2 || info.TemplateBytes != 3 {
		t.Errorf("got %+v", info)
	}

	seen := newTranscript()
	entries, info = mustRead(t, sealed("VALKEY081", record(23, strOf("p"), lenOf(1), strOf("/a"), lenOf(1), strOf("f"), strOf("vv"))), seen)
	if e := entries[0]; e.TypeName() != "pathhash" || e.ValueBytes != 5 || len(info.Warnings) > 0 {
		t.Errorf("got %+v, with the warnings %q", e, info.Warnings)
	}
}

func TestNewerRecordIsNamedAndIsNoDamage(t *testing.T) {
	for _, c := range []struct {
		header string
		code   byte
		want   string
	}{
		{"REDIS0015", 33, "GCRA"}, {"REDIS0016", 33, "bitmap"}, {"REDIS0016", 34, "GCRA"}, {"REDIS0017", 34, "member TTLs"},
		{"REDIS0017", 35, "member TTLs"}, {"REDIS0017", 36, "GCRA"}, {"REDIS0018", 40, "RDB version 18"},
		{"VALKEY081", 242, "Valkey 9.2"}, {"VALKEY082", 33, "RDB version 82"},
	} {
		reader, err := NewReader(bytes.NewReader(sealed(c.header, record(0, strOf("a"), strOf("1")), record(c.code, strOf("k")))), nil)
		for err == nil {
			_, err = reader.Next()
		}
		if !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "damage") {
			t.Errorf("%d in %s: %v", c.code, c.header, err)
		}
	}
}
