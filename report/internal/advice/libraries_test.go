package advice_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hdt3213/rdb/encoder"
	"github.com/hdt3213/rdb/model"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
)

// A dumpWriter ends its test at the first error.
type dumpWriter struct {
	*encoder.Encoder
	t *testing.T
}

func (w dumpWriter) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

// strings writes 200 keys that each hold a value.
func (w dumpWriter) strings(prefix string, value func(n int) string) {
	for n := range 200 {
		w.must(w.WriteStringObject(fmt.Sprint(prefix, n), []byte(value(n))))
	}
}

// counters writes 5,000 numbers, of which the first few have a TTL.
func (w dumpWriter) counters(prefix string, expiring int) {
	for n := range 5000 {
		var options []any
		if n < expiring {
			options = append(options, encoder.WithTTL(uint64(savedAt.Add(time.Minute).UnixMilli())))
		}
		w.must(w.WriteStringObject(fmt.Sprint(prefix, n), fmt.Append(nil, n%7), options...))
	}
}

// jobs writes a sorted set of 2,500 IDs, and with a prefix, a hash of the given names and values for each.
func (w dumpWriter) jobs(index, prefix string, ttl time.Duration, fields ...string) {
	hash := map[string][]byte{}
	for pair := range slices.Chunk(fields, 2) {
		hash[pair[0]] = []byte(pair[1])
	}
	var members []*model.ZSetEntry
	for n := range 2500 {
		members = append(members, &model.ZSetEntry{Member: fmt.Sprint(n), Score: float64(n)})
		switch {
		case ttl > 0:
			w.must(w.WriteHashMapObject(fmt.Sprint(prefix, n), hash, encoder.WithTTL(uint64(savedAt.Add(ttl).UnixMilli()))))
		case prefix != "":
			w.must(w.WriteHashMapObject(fmt.Sprint(prefix, n), hash))
		}
	}
	w.must(w.WriteZSetObject(index, members))
}

var savedAt = time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)

func adviseOn(t *testing.T, write func(dumpWriter)) []report.Advice {
	t.Helper()
	var dump bytes.Buffer
	w := dumpWriter{encoder.NewEncoder(&dump), t}
	w.must(w.WriteHeader())
	w.must(w.WriteAux("redis-ver", "7.4.7"))
	w.must(w.WriteAux("ctime", fmt.Sprint(savedAt.Unix())))
	w.must(w.WriteDBHeader(0, 0, 0))
	write(w)
	w.must(w.WriteEnd())

	options := analyze.DefaultOptions()
	options.Advise = true
	analysis, err := analyze.New(options)
	w.must(err)
	scan, err := analyze.Open(analyze.Dump{Src: &dump}, &options)
	w.must(err)
	w.must(analysis.Read(t.Context(), scan))
	return analysis.Report().Advice
}

func TestALibraryIsGivenOnlyWhatWorksOnItsKeys(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	page := func(int) string { return strings.Repeat("<li>item</li>", 70) }
	picture := func(int) string {
		data := make([]byte, 1200)
		_, _ = source.Read(data)
		return base64.StdEncoding.EncodeToString(data)
	}
	const year = 365 * 24 * time.Hour
	failed := []string{"failedReason", "no", "finishedOn", "1"}
	for name, c := range map[string]struct {
		write func(w dumpWriter)
		want  string
	}{
		"Rails's cache": {func(w dumpWriter) { w.strings("views/products/", page) }, "compress-values rails"},
		"Rails 7's cache": {func(w dumpWriter) {
			w.strings("views/products/", func(n int) string { return "\x00\x04\b[\aI\"\x01\xdd" + page(n) })
		}, "compress-values rails"},
		"Rack's store":   {func(w dumpWriter) { w.strings("rack:session:", page) }, ""},
		"PHP's sessions": {func(w dumpWriter) { w.strings("PHPREDIS_SESSION:", page) }, ""},
		"Django's pages": {func(w dumpWriter) { w.strings(":1:views.decorators.cache.cache_page.", page) }, "compress-values django"},
		"Django's cache": {func(w dumpWriter) { w.strings(":1:page:", page) }, "compress-values django, duplicate-values django"},
		"Laravel's sessions": {func(w dumpWriter) {
			w.strings("laravel_cache:", func(n int) string { return `s:9:"a:1:{s:6:"_token";` + page(n) })
		}, ""},
		"counters":                       {func(w dumpWriter) { w.counters("views:", 0) }, "bucket-small-keys "},
		"counters of which a few expire": {func(w dumpWriter) { w.counters("views:", 5) }, ""},
		"a rate limiter's counters":      {func(w dumpWriter) { w.counters("LIMITS:LIMITER/api/", 0) }, ""},
		"base64":                         {func(w dumpWriter) { w.strings("picture:", picture) }, "binary-values , compress-values "},
		"base64 of a library":            {func(w dumpWriter) { w.strings("sess:", picture) }, ""},
		"an unknown queue's jobs": {func(w dumpWriter) {
			w.strings("arq:job:", picture)
			w.jobs("arq:queue", "", 0)
		}, ""},

		"Bull": {func(w dumpWriter) {
			w.jobs("bull:mail:failed", "bull:mail:", 0, failed...)
			w.must(w.WriteStringObject("bull:mail:id", []byte("2500")))
		}, "trim bull"},
		"Bull with a prefix":   {func(w dumpWriter) { w.jobs("shop:mail:failed", "shop:mail:", 0, failed...) }, "trim bull"},
		"BullMQ with a prefix": {func(w dumpWriter) { w.jobs("a:b:mail:failed", "a:b:mail:", 0, append(failed, "atm", "1")...) }, "trim bullmq"},
		"RQ":                   {func(w dumpWriter) { w.jobs("rq:failed:a", "rq:job:", year, "status", "failed") }, "trim rq"},
		"RQ's brief results":   {func(w dumpWriter) { w.jobs("rq:finished:a", "rq:job:", time.Minute, "status", "finished") }, ""},
		"another's dead":       {func(w dumpWriter) { w.jobs("dead", "", 0) }, ""},
		"Sidekiq's dead": {func(w dumpWriter) {
			w.jobs("dead", "", 0)
			w.must(w.WriteStringObject("stat:processed", []byte("2500")))
		}, "trim sidekiq"},
	} {
		var got []string
		for _, item := range adviseOn(t, c.write) {
			if item.Kind != report.AdviceUpgrade {
				got = append(got, string(item.Kind)+" "+item.Facts.Library)
			}
		}
		if slices.Sort(got); strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
