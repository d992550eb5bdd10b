package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rdblens/rdblens/parser"
)

func TestReadConfig(t *testing.T) {
	const clean = "# limits\nport 6379\nsave \"\"\nhash-max-listpack-entries 128\nzset-max-listpack-value 1024\nlist-max-listpack-size -1\ncluster-enabled yes\n"
	// As redis-cli prints a reply to a pipe, to a terminal, and to a terminal with -3.
	items := []string{
		"requirepass", "", "save", "3600 1 300 100", "hash-max-listpack-entries", "128", "dbfilename", "dump.rdb",
		"zset-max-ziplist-value", "1024", "list-max-listpack-size", "-1", "cluster-enabled", "yes", "logfile", "",
	}
	var reply, numbered, pairs string
	for i, item := range items {
		reply += item + "\n"
		numbered += fmt.Sprintf("%2d) %q\n", i+1, item)
		if i%2 == 1 {
			pairs += fmt.Sprintf("%2d# %q => %q\n", i/2+1, items[i-1], item)
		}
	}
	want := defaultSettings
	want.hash.entries, want.zset.value, want.listNodeSize, want.cluster = 128, 1024, -1, true
	for name, text := range map[string]string{
		"clean":           clean,
		"older names":     strings.ReplaceAll(clean, "listpack", "ziplist"),
		"capitals":        strings.ToUpper(clean),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"tabs":            strings.NewReplacer(" ", "\t ", "\n", "\n\t").Replace(clean),
		"byte order mark": "\uFEFF" + clean,
		"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"quotes":          strings.NewReplacer("128", `"128"`, "yes", "'yes'").Replace(clean),
		"unit":            strings.Replace(clean, "1024", "1kb", 1),
		"comments":        strings.ReplaceAll(clean, "\n", " # why\n# set-max-intset-entries 1\n"),
		"quoted names":    strings.NewReplacer("cluster-enabled", `"cluster-enabled"`, "128", `"\x3128"`).Replace(clean),
		"raw reply":       reply,
		"without blanks":  strings.ReplaceAll(reply, "\n\n", "\n"),
		"numbered reply":  "127.0.0.1:6379> CONFIG GET *\n" + numbered + "127.0.0.1:6379> ",
		"RESP3 reply":     pairs,
		"last wins":       "hash-max-ziplist-entries 5\ncluster-enabled no\n" + clean,
	} {
		if got, err := ReadConfig(strings.NewReader(text)); err != nil || got.settings != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for text, want := range map[string]string{
		"port 1\nhash-max-ziplist-entries many":  `line 2: hash-max-ziplist-entries: want a whole number, not "many"`,
		"set-max-intset-entries -1":              "out of range",
		"array-slice-size 0":                     "out of range",
		"hash-max-listpack-value big":            "hash-max-listpack-value: ",
		"cluster-enabled true":                   "want yes or no",
		"port 1\nhash-max-listpack-entries\n128": "line 2: hash-max-listpack-entries takes one value",
		"port\n1\nmaxmemory":                     "ends before the value of maxmemory",
		"user\nsession\n":                        "no line sets a limit",
		"maxmemory-policy allkeys_lru":           `no server has the policy "allkeys_lru"`,
		"maxmemory \"1gb":                        "is not a size",
		"# secret\rmaxmemory 1gb\r":              "line 1: a bare CR",
		"hash-max-listpack-entries = 128":        "takes one value",
		"requirepass=secret":                     "line 1: want a setting's name",
		"NOAUTH Authentication required.\n\n":    "an error of redis-cli",
		"(error) ERR unknown command 'config', with args beginning with: 'get' '*'": "an error of redis-cli",
		"rules:\n  big-string: {}":   "as in a redis.conf",
		"REDIS0011\xfa\x09redis-ver": "as in a redis.conf",
		strings.Repeat("x", 2<<20):   "over 1 MiB",
	} {
		_, err := ReadConfig(strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestSettingsLeaveOutTheRest(t *testing.T) {
	got := configOf("requirepass secret\nzset-max-ziplist-entries 9\ncluster-enabled yes").Settings()
	if want := []string{"cluster-enabled yes", "zset-max-listpack-entries 9"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIncludesAreReadInTheirPlace(t *testing.T) {
	dir := t.TempDir()
	for name, lines := range map[string]string{
		"redis.conf":    "maxmemory 1mb\nset-max-intset-entries 9\nINCLUDE \"Limits-*.conf\"\nmaxmemory 3mb",
		"Limits-a.conf": "maxmemory 2mb\nset-max-intset-entries 7",
		"loop.conf":     "include loop.conf",
		"absent.conf":   "port 0\ninclude /nowhere/limits.conf",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(lines), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := must(ReadConfigFile(filepath.Join(dir, "redis.conf"))).Settings(), []string{"maxmemory 3mb", "set-max-intset-entries 7"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]string{"loop.conf": "includes itself", "absent.conf": "line 2: it includes /nowhere/limits.conf"} {
		if _, err := ReadConfigFile(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestAnEmptyConfigIsPointedOut(t *testing.T) {
	for text, want := range map[string]int{"": 1, "# nothing\n\n": 1, "port 6379": 0} {
		if caveats := must(Pick(parser.Info{}, "redis-7.2", configOf(text))).Caveats(); len(caveats) != want {
			t.Errorf("%q has the caveats %q", text, caveats)
		}
	}
}

// Redis 6.2.6 starts with either.
func TestAHugeMaxMemoryIsNoLimit(t *testing.T) {
	for _, text := range []string{"maxmemory 9223372036854775807", "maxmemory 18446744073709551615"} {
		if limit := configOf(text).MaxMemory(); limit != 0 {
			t.Errorf("%s gives a limit of %d", text, limit)
		}
	}
}

func TestWhatAConfigChanges(t *testing.T) {
	c := configOf(`"maxmemory" 1gb
		maxmemory-policy allkeys-lrm
		hash-max-ziplist-value 1kb
		zset-max-listpack-entries 128
		set-max-intset-entries 9223372036854775807
		cluster-enabled no`)
	want := []string{"hash-max-listpack-value 1024", "maxmemory-policy allkeys-lrm", "set-max-intset-entries 9223372036854775807"}
	for _, c := range []*Config{c, configOf(strings.Join(c.Settings(), "\n"))} {
		if got := c.Changes(); !slices.Equal(got, want) || c.MaxMemory() != 1<<30 {
			t.Errorf("got %q and a limit of %d", got, c.MaxMemory())
		}
	}
}
