package policy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// saveTime is when every test dump was saved.
var saveTime = time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)

// A testKey is a string of size bytes or, if it has items, a list of that many such strings.
type testKey struct {
	name        string
	size, items int
	persistent  bool
	delay       time.Duration // of its expiry, past an hour after the save
}

// numbered returns n keys like model, whose name is a format for the number.
func numbered(n int, model testKey) []testKey {
	keys := make([]testKey, n)
	for i := range keys {
		keys[i] = model
		keys[i].name = fmt.Sprintf(model.name, i)
	}
	return keys
}

// word returns a different plain word for each n.
func word(n int) string {
	const consonants, vowels = "klmnprst", "aiou"
	var w []byte
	for range 4 {
		w, n = append(w, consonants[n%8], vowels[n/8%4]), n/32
	}
	return string(w)
}

func writeDump(keys []testKey) []byte {
	const typeString, typeList, opAux, opExpireMs, opEOF, length32 = 0, 1, 0xfa, 0xfc, 0xff, 0x80
	dump := []byte("REDIS0011")
	length := func(n int) { dump = binary.BigEndian.AppendUint32(append(dump, length32), uint32(n)) }
	text := func(s string) {
		length(len(s))
		dump = append(dump, s...)
	}
	for _, aux := range [][2]string{{"redis-ver", "7.2.11"}, {"ctime", strconv.FormatInt(saveTime.Unix(), 10)}} {
		dump = append(dump, opAux)
		text(aux[0])
		text(aux[1])
	}
	for _, k := range keys {
		if !k.persistent {
			dump = binary.LittleEndian.AppendUint64(append(dump, opExpireMs), uint64(saveTime.Add(time.Hour+k.delay).UnixMilli()))
		}
		if k.items == 0 {
			dump = append(dump, typeString)
			text(k.name)
		} else {
			dump = append(dump, typeList)
			text(k.name)
			length(k.items)
		}
		for range max(k.items, 1) {
			text(strings.Repeat("x", k.size))
		}
	}
	return binary.LittleEndian.AppendUint64(append(dump, opEOF), 0) // no checksum
}

func openScan(t testing.TB, keys []testKey, o *analyze.Options) *scan.Scan {
	t.Helper()
	scan, err := analyze.Open(analyze.Dump{Name: "dump.rdb", Src: bytes.NewReader(writeDump(keys))}, o)
	if err != nil {
		t.Fatal(err)
	}
	return scan
}

// runCheck applies a policy to a shard for each list of keys.
func runCheck(t testing.TB, p *Policy, o Options, shards ...[]testKey) *Check {
	t.Helper()
	c, err := NewCheck(p, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, keys := range shards {
		if err := c.Read(t.Context(), openScan(t, keys, new(analyze.DefaultOptions()))); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func findingsOf(t testing.TB, p *Policy, o Options, shards ...[]testKey) *report.Findings {
	t.Helper()
	f, err := runCheck(t, p, o, shards...).Findings()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func reportOf(t testing.TB, keys []testKey, groups ...report.Pattern) *report.Report {
	t.Helper()
	o := analyze.DefaultOptions()
	o.Groups = groups
	a, err := analyze.New(o)
	if err != nil {
		t.Fatal(err)
	}
	if err := a.Read(t.Context(), openScan(t, keys, &o)); err != nil {
		t.Fatal(err)
	}
	return a.Report()
}
