//go:build integration

package forecast_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// A real server is given a limit below what it uses, and what each family loses is held to the report on its dump.
func TestEvictionAgainstAServer(t *testing.T) {
	const keysEach = 2000
	families := []struct {
		name               string
		db, ttl, idle, lfu int
	}{{"page", 0, 900, 50, 200}, {"session", 0, 80_000, 5000, 20}, {"token", 0, 9000, 90_000, 60}, {"tags", 0, 0, 900_000, 100}, {"cart", 1, 0, 500, 150}}
	for _, c := range []struct {
		policy  string
		percent int64
	}{
		{"allkeys-lru", 70}, {"allkeys-lfu", 70}, {"allkeys-lrm", 70}, {"allkeys-random", 70}, {"noeviction", 70},
		{"volatile-lru", 70}, {"volatile-lfu", 70}, {"volatile-lrm", 70}, {"volatile-random", 70}, {"volatile-ttl", 70}, {"volatile-lru", 30},
	} {
		t.Run(fmt.Sprint(c.policy, " at ", c.percent), func(t *testing.T) {
			server, random := testserver.New(t, testserver.Redis88, testserver.Options{}), rand.New(rand.NewPCG(1, 1))
			server.Must(t, "CONFIG", "SET", "maxmemory-policy", c.policy, "maxmemory-eviction-tenacity", "100", "rdbcompression", "no")
			server.Must(t, "SET", "x", strings.Repeat("v", 1000))
			payload := server.Must(t, "DUMP", "x").Text
			server.Must(t, "DEL", "x")
			for _, f := range families {
				server.Must(t, "SELECT", strconv.Itoa(f.db))
				check(t, server.Run(func(yield func([]string) bool) {
					for n := range keysEach {
						use := []string{"IDLETIME", strconv.Itoa(f.idle + random.IntN(f.idle))}
						if strings.HasSuffix(c.policy, "lfu") {
							use = []string{"FREQ", strconv.Itoa(f.lfu + random.IntN(10))}
						}
						if !yield(append([]string{"RESTORE", fmt.Sprint(f.name, ":", n), strconv.Itoa(f.ttl * (1000 + random.IntN(1000))), payload}, use...)) {
							return
						}
					}
				}))
			}
			dump := filepath.Join(t.TempDir(), "dump.rdb")
			check(t, server.Save(dump))
			used, err := server.InfoInt("used_memory")
			check(t, err)
			limit := strconv.FormatInt(used*c.percent/100, 10)
			server.Must(t, "CONFIG", "SET", "maxmemory", limit)
			var refusal error
			for range 2000 { // a server gives up when it finds no key in a sparse table, until the next write
				_, refusal = server.Do("SET", "probe", "1")
			}

			e := result[report.Report](t, "report", dump, "--maxmemory", limit, "--maxmemory-policy", c.policy).Eviction
			if e.WritesFail != (refusal != nil) {
				t.Errorf("writes fail: %t, and the server said %v", e.WritesFail, refusal)
			}
			if (e.Missing != "") != strings.HasSuffix(c.policy, "lrm") {
				t.Errorf("the dump is said to miss %q", e.Missing)
			}
			if left, _ := server.InfoInt("used_memory"); e.WritesFail && max(left-e.UnevictableBytes, e.UnevictableBytes-left) > left/20 {
				t.Errorf("%d bytes are unevictable, and the server is left with %d", e.UnevictableBytes, left)
			}
			for _, f := range families {
				server.Must(t, "SELECT", strconv.Itoa(f.db))
				got, want := evictedOf(e, f.name+":*").Keys, int64(keysEach-len(server.Must(t, "KEYS", f.name+":*").Strings()))
				if e.Missing == "" && max(got-want, want-got) > keysEach/10 {
					t.Errorf("%s loses %d keys, not %d", f.name, want, got)
				}
			}
		})
	}
}
