package aof

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/family"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encodeCommand(words ...string) string {
	command := fmt.Appendf(nil, "*%d\r\n", len(words))
	for _, word := range words {
		command = fmt.Appendf(command, "$%d\r\n%s\r\n", len(word), word)
	}
	return string(command)
}

// commands encodes a script such as "SET a 1; #TS:5; DEL a".
func commands(script string) (log string) {
	for line := range strings.SplitSeq(script, "; ") {
		if strings.HasPrefix(line, "#") {
			log += line + "\r\n"
		} else {
			log += encodeCommand(strings.Fields(line)...)
		}
	}
	return log
}

func fileOf(name, content string) File {
	return File{Name: name, Content: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))}
}

// aBase has the strings a=1, b=2 and c=3, and was saved at the Unix time 100.
const aBase = "REDIS0011\xfa\x05ctime\x03100\xfe\x00\x00\x01a\x011\x00\x01b\x012\x00\x01c\x013" + endOfDump

type valueText struct {
	parser.NopVisitor
	text string
}

func (v *valueText) Begin(*parser.Entry) parser.Detail { v.text = ""; return parser.Contents }
func (v *valueText) Bytes(_ parser.Part, piece []byte) { v.text += string(piece) }

// keysOf returns a log's keys as "0 a=1, 0 b=2", and the error that ends them.
func keysOf(t testing.TB, log *Log) (string, error) {
	t.Helper()
	dump, err := log.Dump(t.Context())
	if err != nil {
		return "", err
	}
	defer dump.Close()
	var keys []string
	var value valueText
	reader, err := parser.NewReader(dump, &value)
	for err == nil {
		var e *parser.Entry
		if e, err = reader.Next(); err == nil {
			keys = append(keys, fmt.Sprintf("%d %s=%s", e.DB, e.Key, value.text))
			if e.Expires {
				keys[len(keys)-1] += fmt.Sprint("@", e.ExpiresAt)
			}
		}
	}
	if slices.Sort(keys); err == io.EOF {
		err = nil
	}
	return strings.Join(keys, ", "), err
}

func replayed(t *testing.T, log *Log) string {
	t.Helper()
	keys, err := keysOf(t, log)
	check(t, err)
	return keys
}

func replayFiles(t testing.TB, o Options, contents ...string) (*Log, string, error) {
	t.Helper()
	var files []File
	for i, content := range contents {
		files = append(files, fileOf(fmt.Sprint("file", i), content))
	}
	log, err := Open(t.Context(), files, o)
	if err != nil {
		return nil, "", err
	}
	keys, err := keysOf(t, log)
	return log, keys, err
}

func TestReplay(t *testing.T) {
	long := strings.Repeat("0123456789", 2*windowBytes/10)
	at := func(seconds int64) Stop { return Stop{At: time.Unix(seconds, 0)} }
	for _, c := range []struct {
		script string
		stop   Stop
		want   string
	}{
		{"INCR a; del b; SET d 4", Stop{}, "0 a=2, 0 c=3, 0 d=4"},
		{"SWAPDB 0 1; SET a 9; SELECT 1; INCR a; SWAPDB 1 2", Stop{}, "0 a=9, 2 a=2, 2 b=2, 2 c=3"},
		{"SET a " + long + "; SET b x" + long + "; APPEND b y; DEL c", Stop{}, "0 a=" + long + ", 0 b=x" + long + "y"},
		{"MOVE a 1; FLUSHDB; INCR b", Stop{}, "0 b=1, 1 a=1"},
		{"MOVE a 1; FLUSHALL; INCR b", Stop{}, "0 b=1"},
		{"PEXPIREAT a 5; INCR a; #TS:200; EXPIRE b 10", Stop{}, "0 a=2@5, 0 b=2@210000, 0 c=3"},
		{"LPUSH a x; SET b x; INCR b; DEL c", Stop{}, "0 a=1, 0 b=x"},
		{"RPUSH l c a; SORT l BY * GET * STORE l; DEL a b c", Stop{}, "0 l=13"},
		{"RPUSH l 3 \x009 2\x00x; SORT l STORE l; DEL a b c", Stop{}, "0 l=\x0092\x00x3"},
		{"JSON.SET d $ 1; FLUSHALL", Stop{}, ""},
		{"DEL a; FLUSHALL; SET d 4; FLUSHDB; SET e 5", Stop{BeforeFlush: true}, "0 d=4"},
		{"DEL a; MULTI; DEL b; FLUSHALL; EXEC", Stop{BeforeFlush: true}, "0 b=2, 0 c=3"},
		{"DEL a; FLUSHALL; FLUSHALL", Stop{BeforeFlush: true, BeforeCommand: 3}, "0 b=2, 0 c=3"},
		{"SELECT 0; DEL a; DEL b; JSON.DEL c", Stop{BeforeCommand: 2}, "0 b=2, 0 c=3"},
		{"DEL a; MULTI; DEL b; DEL c; EXEC", Stop{BeforeCommand: 3}, "0 b=2, 0 c=3"},
		{"#TS:200; DEL a; #TS:201; DEL b; #TS:202; SWAPDB 0 1", at(201), "0 c=3"},
		{"#TS:200; DEL a", at(150), "0 a=1, 0 b=2, 0 c=3"},
		{"DEL a; MULTI; DEL b; SWAPDB 0 1", Stop{}, "0 b=2, 0 c=3"},
	} {
		for _, files := range [][]string{{aBase + commands(c.script)}, {aBase, "", commands(c.script)}} {
			if _, got, err := replayFiles(t, Options{Stop: c.stop}, files...); got != c.want || err != nil {
				t.Errorf("%s, %+v, in %d files: got %q, %v; want %q", c.script, c.stop, len(files), got, err, c.want)
			}
		}
	}
}

// The reader lends its buffer, which the filler overwrites several times.
func TestWhatIsKeptOfACommandOutlastsTheBuffer(t *testing.T) {
	filler := strings.Repeat(encodeCommand("SET", "filler", strings.Repeat("x", 500)), 4*windowBytes/500)
	load := func(name string) string { return encodeCommand("FUNCTION", "LOAD", "#!lua name="+name+"\n") }
	content := filler + load("kept") + load("gone") + commands("FUNCTION DELETE gone; FLUSHDB; MY.COMMAND key") + filler
	log, err := Open(t.Context(), []File{fileOf("log", content)}, Options{Partial: true})
	check(t, err)
	summary := NewSummary()
	defer summary.Close()
	check(t, log.Writes(t.Context(), Selection{}, summary.Add))
	sums, _, err := summary.Result(family.Options{Separator: ":"}, 10)
	check(t, err)

	got := fmt.Sprint(slices.Sorted(maps.Keys(log.libraries.records)), string(log.libraries.appendTo(nil)), log.unsupported, log.Events(), sums.Commands, sums.Keys)
	for _, want := range []string{"[gone kept]", "#!lua name=kept", "MY.COMMAND, cannot", "FLUSHDB emptied", "{MY.COMMAND ", "{FUNCTION DELETE ", "{key "} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func TestAStopThatTheLogDoesNotReach(t *testing.T) {
	for script, stop := range map[string]Stop{
		"DEL a":                 {At: time.Unix(200, 0)},
		"DEL a; #TS:300; DEL b": {At: time.Unix(200, 0)},
		"#TS:200; DEL a":        {At: time.Unix(99, 0)},
		"DEL b":                 {BeforeFlush: true},
		"DEL c":                 {BeforeCommand: 3},
	} {
		if _, _, err := replayFiles(t, Options{Stop: stop}, aBase, commands(script)); !errors.Is(err, ErrStop) {
			t.Errorf("%s, %+v: %v", script, stop, err)
		}
	}
}

func TestACutEndIsDroppedWithANotice(t *testing.T) {
	start, end := commands("#TS:200; DEL a"), commands("MULTI; SET b 123456789012; DEL c; EXEC")
	for n := 1; n < len(end); n++ {
		log, got, err := replayFiles(t, Options{}, aBase, start+end[:n])
		if err != nil || got != "0 b=2, 0 c=3" || !strings.Contains(log.Warnings()[0].Message, fmt.Sprintf("last %d byte", n)) {
			t.Fatalf("cut to %d: %q, %v", n, got, err)
		}
		if _, _, err := replayFiles(t, Options{}, aBase, start+end[:n], start); !errors.Is(err, ErrDamaged) {
			t.Fatalf("cut to %d, before another file: %v", n, err)
		}
	}
}

func TestDamageIsPlaced(t *testing.T) {
	start, end := commands("DEL a"), commands("DEL c")
	for _, damaged := range []string{
		"\x00\x00\x00", "*0\r\n", "*-1\r\n", "*2\n$3\nDEL\n$1\nb\n", "*2\r\n$3\r\nDEL\r\n$2\r\nb\r\n", "*2\r\n$3\r\nDEL\r\n$9999\r\nb\r\n",
		"*3\r\n$3\r\nDEL\r\n$1\r\nb\r\n", "#TS:noon\r\n", commands("SELECT x"), commands("SET b"), "*99999999999999999999\r\n",
	} {
		_, _, err := replayFiles(t, Options{}, aBase, start+damaged+end)
		if !errors.Is(err, ErrDamaged) || !strings.HasPrefix(err.Error(), fmt.Sprintf("file1: offset %d: ", len(start))) {
			t.Errorf("%q: %v", damaged, err)
		}
		if _, got, err := replayFiles(t, Options{Partial: true}, aBase, start+damaged+end); got != "0 b=2, 0 c=3" || !errors.Is(err, ErrDamaged) {
			t.Errorf("%q, partial: %q, %v", damaged, got, err)
		}
	}
}

func TestPartialLeavesOutWhatIsUnknown(t *testing.T) {
	for script, want := range map[string][2]string{
		"json.set a $ 1; INCR b":                      {"0 b=3, 0 c=3", "command 1, JSON.SET, cannot be replayed; 1 key is left out"},
		"DEL c; EVAL x 2 a b; SET a 5; COPY b d":      {"0 a=5", "command 2, EVAL, cannot be replayed; 2 keys are left out"},
		"SET a 1 NEWOPTION; RENAME a d; APPEND d x":   {"0 b=2, 0 c=3", "command 1, SET, cannot be replayed; 1 key is left out"},
		"RESTORE a 0 0123456789ab REPLACE; FT.DROP b": {"0 b=2, 0 c=3", "command 1, RESTORE, cannot be replayed; 1 key is left out"},
	} {
		if _, _, err := replayFiles(t, Options{}, aBase, commands(script)); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: %v", script, err)
		}
		if _, got, err := replayFiles(t, Options{Partial: true}, aBase, commands(script)); got != want[0] || !strings.HasSuffix(fmt.Sprint(err), want[1]) {
			t.Errorf("%s: %q, %v", script, got, err)
		}
	}
}

func TestPartialTrustsNoKeyThatACutBaseMayHaveHad(t *testing.T) {
	files := []File{fileOf("x.base.rdb", aBase[:strings.Index(aBase, "c\x01")+2]), fileOf("x.incr.aof", commands("INCR a; INCR c; SET d 4"))}
	log, err := Open(t.Context(), files, Options{Partial: true})
	check(t, err)
	if got, err := keysOf(t, log); got != "0 a=2, 0 b=2, 0 d=4" || !errors.Is(err, parser.ErrTruncated) {
		t.Errorf("%q, %v", got, err)
	}
	if log, err = Open(t.Context(), files[1:], Options{Partial: true}); err != nil {
		t.Fatal(err)
	}
	if got, err := keysOf(t, log); got != "0 d=4" || !errors.Is(err, input.ErrNoManifest) {
		t.Errorf("without the base: %q, %v", got, err)
	}
}

func TestValuesPastTheLimitAreRefused(t *testing.T) {
	for script, want := range map[string]error{
		"SETRANGE a 900000 x; SETRANGE b 900000 x": nil,
		"SETRANGE a 900000 x; COPY a b REPLACE":    ErrLimit,
		"SETBIT a 9000000000000 1":                 ErrLimit,
	} {
		log, err := Open(t.Context(), []File{fileOf("log", commands(script))}, Options{})
		check(t, err)
		log.limits.valueBytes = 1 << 20
		if _, err := keysOf(t, log); !errors.Is(err, want) {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestTheOldestFormatThatFits(t *testing.T) {
	listed, redis8 := input.Manifest{Path: "m"}, input.Manifest{Path: "m", HasOffsets: true}
	for _, c := range []struct {
		script   string
		manifest input.Manifest
		want     format
	}{
		{"SET a 1", input.Manifest{}, redis62},
		{"SET a 1", listed, redis70},
		{"HPERSIST a FIELDS 1 f", listed, redis74},
		{"HGETDEL a FIELDS 1 f", listed, valkey9},
		{"HGETDEL a FIELDS 1 f", redis8, redis74},
		{"ARSET a 1 x", redis8, redis88},
	} {
		if log, _, err := replayFiles(t, Options{Manifest: c.manifest}, commands(c.script)); err != nil || log.format != c.want {
			t.Errorf("%s, %+v: %+v, %v", c.script, c.manifest, log, err)
		}
	}
}

// FuzzLog holds that any log gives a sound dump, or an error of a known class.
func FuzzLog(f *testing.F) {
	w := &writer{Rand: rand.New(rand.NewPCG(1, 1))}
	for range 40 {
		log := []string{commands("#TS:200; XADD stream:0 1-1 f v; XGROUP CREATE stream:0 g0 0")}
		for range 30 {
			if words := w.command(); len(words) < 20 {
				log = append(log, encodeCommand(words...))
			}
		}
		f.Add(strings.Join(log, ""))
	}
	f.Fuzz(func(t *testing.T, content string) {
		log, err := Open(t.Context(), []File{fileOf("base", aBase), fileOf("log", content)}, Options{Partial: true})
		check(t, err)
		log.limits.valueBytes = 1 << 20
		_, err = keysOf(t, log)
		if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrUnsupported) && !errors.Is(err, ErrLimit) {
			t.Fatal(err)
		}
	})
}

// TestNoArgumentsUpsetARule mixes up the words of commands, which a fuzzer takes long to do, since it must also mend the lengths.
func TestNoArgumentsUpsetARule(t *testing.T) {
	w := &writer{Rand: rand.New(rand.NewPCG(2, 2))}
	for range 10 {
		var content strings.Builder
		for range 4000 {
			words, other := w.command(), append(w.command(), "", "-9223372036854775808", "9223372036854775807", "inf")
			if len(words) > 1 && w.IntN(4) == 0 {
				words[1+w.IntN(len(words)-1)] = w.pick(other...)
				words = words[:len(words)-w.IntN(2)]
			}
			if r := ruleOf(words); r.fits(words) && r.follow == nil && r.isSupported() {
				content.WriteString(encodeCommand(words...))
			}
		}
		log, err := Open(t.Context(), []File{fileOf("log", content.String())}, Options{Partial: true})
		check(t, err)
		log.limits.valueBytes = 1 << 26
		if _, err = keysOf(t, log); !errors.Is(err, ErrUnsupported) && !errors.Is(err, ErrLimit) {
			t.Fatal(err)
		}
	}
}
