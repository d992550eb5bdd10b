package analyze

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

func TestFilters(t *testing.T) {
	dump := dumpOf([]madeKey{
		{name: "user:1"},
		{name: "user:1:cart", items: 3, ttl: 10 * time.Minute},
		{name: "user:2:cart", items: 2, ttl: 10*time.Minute + time.Millisecond, idle: 60},
		{name: "stale", ttl: -time.Second, idle: 61},
		{db: 3, name: "blob", itemBytes: 20_000},
	})
	for _, c := range []struct {
		filter      scan.Filter
		flags, want string
	}{
		{scan.Filter{}, "", "user:1 user:1:cart user:2:cart stale blob"},
		{scan.Filter{Match: []string{"user:*", "b?ob"}}, "--match 'b?ob' --match 'user:*'", "user:1 user:1:cart user:2:cart blob"},
		{scan.Filter{Families: []string{"user:*"}}, "--family 'user:*'", "user:1"},
		{scan.Filter{Families: []string{"user:**"}, Exclude: []string{"*2*"}}, "--exclude '*2*' --family 'user:**'", "user:1 user:1:cart"},
		{scan.Filter{Regexps: []string{`:\d$`}}, `--regex ':\d$'`, "user:1"},
		{scan.Filter{Types: []string{"List"}, MinElements: 3}, "--type list --min-elements 3", "user:1:cart"},
		{scan.Filter{DBs: []int{3, 4}}, "--db 3 --db 4", "blob"},
		{scan.Filter{MinMemory: 10 << 10}, "--min-memory 10kb", "blob"},
		{scan.Filter{Match: []string{"it's *"}}, `--match 'it'\''s *'`, ""},
		{scan.Filter{Big: true}, "--big", "blob"},
		{scan.Filter{NoTTL: true}, "--no-ttl", "user:1 blob"},
		{scan.Filter{Expired: true}, "--expired", "stale"},
		{scan.Filter{ExpiresWithin: 10 * time.Minute}, "--expires-within 10m", "user:1:cart"},
		{scan.Filter{IdleOver: time.Minute}, "--idle-over 1m", "stale"},
	} {
		var names []string
		for _, k := range rowsOf(t, optionsWith(func(o *Options) { o.Filter = c.filter }), dump) {
			names = append(names, k.Key)
		}
		if parsed, err := scan.ParseFilter(c.filter.Flags()); err != nil || !reflect.DeepEqual(parsed.Canonical(), c.filter.Canonical()) {
			t.Errorf("%s reads back as %+v, with the error %v", c.flags, parsed, err)
		}
		if flags := strings.Join(c.filter.Flags(), " "); flags != c.flags || !slices.Equal(names, strings.Fields(c.want)) {
			t.Errorf("%s selects %v, want %s to select %s", flags, names, c.flags, c.want)
		}
	}
}

func TestTypesThatWouldSelectNothingAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"hashtable": "an encoding", "quicklist": "use list", "Skiplist": "use zset", "hastables": "an encoding", "sortedset": "mean zset",
		"SortedSet": "mean zset", "stringkey": "mean string", "strings": "mean string", "ReJSON-LR": "mean ReJSON-RL", "thing": "unknown type",
		"vectorset": "", "rejson-rl": "", "TairHash-": "", "HASH": "",
	} {
		_, err := New(optionsWith(func(o *Options) { o.Filter.Types = []string{name} }))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("--type %s: got %v, want %q", name, err, want)
		}
	}
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	for flag, change := range map[string]func(*Options){
		"--top":       func(o *Options) { o.Top = maxTop + 1 },
		"--separator": func(o *Options) { o.Separator = "" },
		"--group":     func(o *Options) { o.Groups = []report.Pattern{"a:**:b"} },
		"--server":    func(o *Options) { o.Server = "memcached" },
		"--family":    func(o *Options) { o.Filter.Families = []string{"a?"} },
		"--regex":     func(o *Options) { o.Filter.Regexps = []string{"("} },
		"--type":      func(o *Options) { o.Filter.Types = []string{"sortedset"} },
	} {
		if _, err := New(optionsWith(change)); err == nil || !strings.HasPrefix(err.Error(), flag) {
			t.Errorf("got %v, want an error about %s", err, flag)
		}
	}
}
