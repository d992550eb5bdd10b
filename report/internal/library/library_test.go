package library_test

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/library"
)

// writers are the libraries that wrote the fixture, by database.
var writers = []library.Name{
	library.BullMQ, library.BullMQ, library.ExpressSession, library.Celery, library.RQ, library.Django,
	library.Sidekiq, library.Rails, library.PHPSession, library.Laravel, library.Asynq,
}

func readFixture(t *testing.T) []byte {
	t.Helper()
	dump, err := os.ReadFile("testdata/libraries.rdb")
	if err != nil {
		t.Fatal(err)
	}
	return dump
}

func familiesOf(t *testing.T, dump []byte, db int) []report.Family {
	t.Helper()
	options := analyze.DefaultOptions()
	options.Filter.DBs = []int{db}
	scan, err := analyze.Open(analyze.Dump{Src: bytes.NewReader(dump)}, &options)
	if err != nil {
		t.Fatal(err)
	}
	analysis, _ := analyze.New(options)
	if err := analysis.Read(t.Context(), scan); err != nil {
		t.Fatal(err)
	}
	return analysis.Report().Families
}

func TestEveryFamilyThatALibraryWroteIsLabelled(t *testing.T) {
	dump := readFixture(t)
	for db, writer := range writers {
		families := familiesOf(t, dump, db)
		if len(families) == 0 {
			t.Errorf("%s wrote nothing", writer)
		}
		for _, f := range families {
			if f.Library != string(writer) {
				t.Errorf("%s of %s is labelled %q", f.Pattern, writer, f.Library)
			}
		}
	}
}

func TestEveryKeyThatALibraryWroteIsRecognised(t *testing.T) {
	dump := readFixture(t)
	var sets []*library.Set
	for db := range writers {
		sets = append(sets, library.Detect(familiesOf(t, dump, db)))
	}
	reader, err := parser.NewReader(bytes.NewReader(dump), nil)
	if err != nil {
		t.Fatal(err)
	}
	for {
		e, err := reader.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		layout := sets[e.DB].OfKey(e.Key, e.TypeName())
		if layout == nil || layout.Library != writers[e.DB] {
			t.Errorf("%q of %s has the layout %+v", e.Key, writers[e.DB], layout)
		}
	}
}

func TestBullIsToldFromBullMQ(t *testing.T) {
	// Bull 3.29 and 4.16 wrote the same names as BullMQ, but for meta and events.
	queue := func(name string, more ...report.Family) []report.Family {
		return append(more, report.Family{Pattern: report.Pattern("bull:" + name + ":*"), Types: []string{"hash"}},
			report.Family{Pattern: report.Pattern("bull:" + name + ":id"), Types: []string{"string"}},
			report.Family{Pattern: report.Pattern("bull:" + name + ":failed"), Types: []string{"zset"}})
	}
	meta := func(name string) report.Family {
		return report.Family{Pattern: report.Pattern("bull:" + name + ":meta"), Types: []string{"hash"}}
	}
	for _, c := range []struct {
		families []report.Family
		want     string
	}{
		{append(queue("old"), queue("new", meta("new"))...), "bull bull bull bullmq bullmq bullmq bullmq"},
		{queue("*"), "bull bull bull"},
		{queue("busy", meta("*")), "bullmq bullmq bullmq bullmq"},
		{queue("new")[1:2], "bullmq"}, // as under --type string
	} {
		library.Label(c.families)
		var got []string
		for _, f := range c.families {
			got = append(got, f.Library)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

func TestKeysOnTheirOwn(t *testing.T) {
	const principal = "org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME"
	for _, c := range []struct {
		name, typ string
		want      library.Name
	}{
		// These are spelt as in the sources of the two Java libraries.
		{"spring:session:sessions:33fdd1b6", "hash", library.SpringSession},
		{"spring:session:sessions:expires:33fdd1b6", "string", library.SpringSession},
		{"spring:session:expirations:1439245080000", "set", library.SpringSession},
		{"shop:session:index:" + principal + ":alice", "set", library.SpringSession},
		{"redisson__timeout__set:{prices}", "zset", library.Redisson},
		{"redisson_delay_queue_timeout:{mail}", "zset", library.Redisson},
		{"{shop:prices}:redisson_options", "hash", library.Redisson},
		{"redisson:tomcat_session:1A2B", "hash", library.Redisson},

		{"bull:**", "hash", library.BullMQ}, {"bull:mail:**", "hash", library.BullMQ}, {"rq:**", "hash", library.RQ},

		// Without other signs of a library, these could be anyone's.
		{"dead", "zset", ""}, {"queue:mail", "list", ""}, {"celery", "list", ""}, {"rq:count", "string", ""},
		{"bull:market:price", "string", ""}, {"sess:1", "hash", ""}, {"shop:mail:failed", "zset", ""}, {"::ffff:10.0.0.1", "string", ""},
	} {
		families := []report.Family{{Pattern: report.Pattern(c.name), Types: []string{c.typ}}}
		library.Label(families)
		if got := library.Name(families[0].Library); got != c.want {
			t.Errorf("the %s %s is of %q, want %q", c.typ, c.name, got, c.want)
		}
	}
}
