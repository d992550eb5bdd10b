package forecast_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

func evictedOf(e *report.Eviction, pattern string) report.EvictedFamily {
	if i := slices.IndexFunc(e.Families, func(f report.EvictedFamily) bool { return string(f.Pattern) == pattern }); i >= 0 {
		return e.Families[i]
	}
	return report.EvictedFamily{}
}

// cacheDump holds about 1 MiB with no TTL, 1 MiB of pages that expire soon, and 1 MiB of sessions that expire later.
func cacheDump(t *testing.T, shard string) string {
	t.Helper()
	return writeDump(t, filepath.Join(t.TempDir(), shard+".rdb"), night(0), []run{
		{"cart:" + shard + "%d", 1000, 1000, 0}, {"page:" + shard + "%d", 1000, 1000, time.Minute}, {"session:" + shard + "%d", 1000, 1000, day},
	})
}

func evictionOf(t *testing.T, limit, policy string, inputs ...string) *report.Eviction {
	t.Helper()
	return result[report.Report](t, append([]string{"report", "--maxmemory", limit, "--maxmemory-policy", policy}, inputs...)...).Eviction
}

func TestWhatIsEvicted(t *testing.T) {
	dump := cacheDump(t, "1")
	for _, c := range []struct {
		limit, policy         string
		fails                 bool
		missing               report.Missing
		carts, pages, session int64 // within 100
	}{
		{"900kb", "volatile-lru", true, "", 0, 1000, 1000},
		{"2700kb", "volatile-ttl", false, "", 0, 520, 0},
		{"4mb", "volatile-ttl", false, "", 0, 385, 0}, // under the limit
		{"2700kb", "volatile-lru", false, report.MissingIdleTimes, 0, 260, 260},
		{"2700kb", "allkeys-lfu", false, report.MissingCounters, 175, 175, 175},
		{"2700kb", "noeviction", true, "", 0, 0, 0},
	} {
		e := evictionOf(t, c.limit, c.policy, dump)
		for pattern, want := range map[string]int64{"cart:*": c.carts, "page:*": c.pages, "session:*": c.session} {
			if got := evictedOf(e, pattern).Keys; max(got-want, want-got) > 100 || e.WritesFail != c.fails || e.Missing != c.missing {
				t.Errorf("%s under %s: want %d of %s in %+v", c.limit, c.policy, want, pattern, e)
			}
		}
	}
	table, _ := exits(t, 0, "report", dump, "--maxmemory", "2700kb", "--maxmemory-policy", "allkeys-lru")
	requireText(t, table, "no idle times")
	if e := evictionOf(t, "900kb", "volatile-lru", dump, "--match", "page:*"); e != nil {
		t.Errorf("some of the keys tell nothing of the server, but got %+v", e)
	}
	_, message := exits(t, 2, "report", dump, "--maxmemory-policy", "volatile-lur")
	requireText(t, message, "volatile-lru")
}

func TestAFewKeysShowAmongMany(t *testing.T) {
	dump := writeDump(t, nightIn(t.TempDir(), 0), night(0), []run{{"page:%d", 100_000, 50, day}, {"lock:%d", 10, 1, time.Second}})
	if e := evictionOf(t, "6mb", "volatile-ttl", dump); evictedOf(e, "lock:*").Keys < 9 {
		t.Errorf("the locks go first, but got %+v", e)
	}
}

func TestEvictionOfShardsAndSavedReports(t *testing.T) {
	const limit, policy = "2700kb", "volatile-ttl"
	dumps, saved := []string{cacheDump(t, "1"), cacheDump(t, "2")}, []string{}
	for _, dump := range dumps {
		saved = append(saved, dump+".json")
		exits(t, 0, "report", dump, "--maxmemory", limit, "--maxmemory-policy", policy, "-o", dump+".json")
	}
	one := evictionOf(t, limit, policy, dumps[0])
	if reopened := result[report.Report](t, "report", saved[0]).Eviction; !reflect.DeepEqual(reopened, one) {
		t.Errorf("saved %+v, and reopened %+v", one, reopened)
	}
	for _, inputs := range [][]string{dumps, saved, {dumps[0], saved[1]}} {
		e, want := evictionOf(t, limit, policy, inputs...), 2*evictedOf(one, "page:*").Keys
		if got := evictedOf(e, "page:*").Keys; max(got-want, want-got) > 5 || e.UnevictableBytes != one.UnevictableBytes || e.Missing != "" {
			t.Errorf("each of %v loses %+v, and both %+v", inputs, one, e)
		}
	}
	// Under another limit, the sums still tell whether writes fail, but not what goes first.
	if e := evictionOf(t, "900kb", policy, saved[0]); !reflect.DeepEqual(e, evictionOf(t, "900kb", policy, dumps[0])) {
		t.Errorf("under a lower limit: %+v", e)
	}
	if e := evictionOf(t, "2mb", policy, saved[0]); e.Missing != report.MissingKeys || e.WritesFail {
		t.Errorf("under another limit: %+v", e)
	}
}

func TestCheckFailsWhenWritesWould(t *testing.T) {
	dump, dir := cacheDump(t, "1"), t.TempDir()
	config, rules := filepath.Join(dir, "redis.conf"), filepath.Join(dir, "rules.yaml")
	check(t, os.WriteFile(config, []byte("maxmemory 900kb\nmaxmemory-policy volatile-ttl\n"), 0o666))
	check(t, os.WriteFile(rules, []byte("rules: {max-unevictable: {max: 50%}}\n"), 0o666))

	out, _ := exits(t, 1, "check", dump, "--server-config", config)
	requireText(t, out, "max-unevictable", "writes fail")
	exits(t, 0, "check", dump, "--server-config", config, "--maxmemory-policy", "allkeys-lru")
	exits(t, 0, "check", dump, "--server-config", config, "--maxmemory", "2mb")
	exits(t, 1, "check", dump, "--server-config", config, "--maxmemory", "2mb", "--policy", rules)
	_, message := exits(t, 0, "check", dump, "--policy", rules)
	requireText(t, message, "max-unevictable is not checked")
}
