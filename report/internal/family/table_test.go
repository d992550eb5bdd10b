package family

import (
	"encoding/binary"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// ordinary key spaces have one right answer, in any order and over any shards.
var ordinary = map[string]func(k *keyspace){
	"shop": func(k *keyspace) {
		k.add("user:*:cart", 3000, numbered("user:%d:cart"))
		k.add("order:detail:*", 3000, numbered("order:detail:%d"))
		k.add("api:v2:*", 5, numbered("api:v2:%d"))
		k.add("auth:oauth2:*", 5, numbered("auth:oauth2:%d"))
		k.addOne("user:count", 50)
	},
	"a few hundred user names": func(k *keyspace) {
		k.add("profile:*:avatar", 600, func(int) string { return "profile:" + k.word() + ":avatar" })
		k.addOne("profile:count", 50)
		k.addOne("profile:whale:avatar", 5<<20)
	},
	"more user names than the budget": func(k *keyspace) {
		users := k.words(30_000)
		k.add("profile:*:avatar", len(users), func(i int) string { return "profile:" + users[i] + ":avatar" })
		k.add("profile:*:bio", len(users), func(i int) string { return "profile:" + users[i] + ":bio" })
		k.add("profile:default:*", 40, numbered("profile:default:%d"))
		k.add("session:*", 40, numbered("session:%d"))
		k.addOne("profile:count", 50)
		k.addOne("profile:whale:avatar", 5<<20)
	},
	"names beside numbers": func(k *keyspace) {
		k.add("user:*:cart", 900, numbered("user:%d:cart"))
		k.add("user:*:cart", 900, func(int) string { return "user:" + k.word() + ":cart" })
	},
	"slugs and search terms": func(k *keyspace) {
		terms := k.words(60)
		k.add("search:*:hits", 3600, func(i int) string { return "search:" + terms[i/60] + " " + terms[i%60] + ":hits" })
		k.add("article:*", 3600, func(i int) string { return "article:" + terms[i/60] + "-" + terms[i%60] })
	},
	"no separator": func(k *keyspace) {
		k.add("cart_*", 2000, func(int) string { return "cart_" + k.word() })
		k.add("app.user.*.inbox", 2000, func(int) string { return "app.user." + k.word() + ".inbox" })
		k.add("key*", 2000, numbered("key%d"))
		k.add("用户_*", 2000, func(i int) string { return "用户_" + string([]rune{0x5F20 + rune(i/50), 0x4E09 + rune(i%50)}) })
	},
	"hash tags": func(k *keyspace) {
		k.add("{*}:cart", 900, func(int) string { return "{" + k.word() + "}:cart" })
		k.add("feed:{*}", 900, func(int) string { return "feed:{" + k.word() + "}" })
	},
	"session tokens": func(k *keyspace) {
		k.add("PHPREDIS_SESSION:*", 20_000, func(int) string { return "PHPREDIS_SESSION:" + k.draw(lowerAlphanumerics, 26) })
		k.add("laravel_cache:*", 20_000, func(int) string { return "laravel_cache:" + k.draw(alphanumerics, 40) })
		k.add("sess:*", 20_000, func(int) string { return "sess:" + k.draw(alphanumerics+"_-", 32) })
		k.add("link:*", 20_000, func(int) string { return "link:" + k.draw(alphanumerics, 7) })
		k.add("colour:*", 20_000, numbered("colour:%x"))
	},
	"many prefixes": func(k *keyspace) {
		for _, prefix := range k.words(400) {
			k.add(prefix+":*", 60, numbered(prefix+":%d"))
		}
	},
	"numbered tenants": func(k *keyspace) {
		k.add("tenant*:session:*", 9000, func(i int) string { return fmt.Sprintf("tenant%d:session:%d", i%90, i) })
	},
	"named tenants": func(k *keyspace) {
		tenants := k.words(1500)
		k.add("t:*:order:*", 90_000, func(i int) string { return fmt.Sprintf("t:%s:order:%d", tenants[i/60], i) })
	},
}

func TestOrdinaryKeySpaces(t *testing.T) {
	for name, build := range ordinary {
		t.Run(name, func(t *testing.T) {
			k := newKeyspace()
			build(k)
			keys := k.shuffled()
			result := newTable(t, plain).fill(keys).result()
			requireRowsKnown(t, result, keys)
			want := result.Families
			requireCounts(t, want, k.want)
			if i := slices.IndexFunc(want, func(f report.Family) bool { return f.Approximate }); i >= 0 {
				t.Errorf("%s is approximate", want[i].Pattern)
			}

			merged, saved := newTable(t, plain), newTable(t, plain)
			for shard := range slices.Chunk(keys, len(keys)/3+1) {
				merged.Merge(newTable(t, plain).fill(shard).Table)
				if err := saved.AddFamilies(newTable(t, plain).fill(shard).families(), nil); err != nil {
					t.Fatal(err)
				}
			}
			for way, table := range map[string]testTable{
				"family by family": newTable(t, plain).fill(k.keys), "backwards": newTable(t, plain).fill(k.reversed()),
				"as shards": merged, "as saved reports": saved,
			} {
				if got := table.families(); !reflect.DeepEqual(got, want) {
					t.Errorf("%s gives %d rows:\n%+v\nwant %d:\n%+v", way, len(got), got[:min(len(got), 8)], len(want), want[:min(len(want), 8)])
				}
			}
		})
	}
}

func TestFamiliesStandOutOfWildNames(t *testing.T) {
	const each = 40_000
	k := newKeyspace()
	k.add("", each, func(int) string { return k.draw(alphanumerics, 22) })
	k.add("", each, func(int) string { return strings.Join(k.words(3), ":") })
	k.add("", each, func(int) string { return strings.Join(k.words(2), ":") })
	k.add("search:*:hits", each, func(int) string { return "search:" + k.word() + " " + k.word() + ":hits" })
	k.add("token_*", each, func(int) string { return "token_" + k.draw("0123456789abcdef", 24) })
	k.add("session:*", 2000, numbered("session:%d"))
	k.addOne("rare:but:huge", 4<<20)
	for i := range 30 {
		k.keys = append(k.keys, testKey{fmt.Sprintf("export:%d:blob", i), 50_000})
	}
	k.want["export:*:blob"] = 30

	for _, keys := range [][]testKey{k.shuffled(), k.keys, k.reversed()} {
		families := newTable(t, plain).fill(keys).families()
		requireCounts(t, families, k.want)
		if len(families) > 15 {
			t.Errorf("%d rows are too many: %v", len(families), counts(families))
		}
	}
}

func TestTableAgreesWithMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segment := rapid.SampledFrom([]string{"user", "cart", "v2", "", "用户", "#", "#", "id_#"})
		want := map[string]int64{}
		var keys []testKey
		for _, segments := range rapid.SliceOfN(rapid.SliceOfN(segment, 1, 5), 0, 300).Draw(t, "names") {
			text := strings.Join(segments, ":")
			want[strings.ReplaceAll(text, "#", "*")]++
			keys = append(keys, testKey{strings.ReplaceAll(text, "#", fmt.Sprint(rapid.Uint32Min(10).Draw(t, "id"))), 1})
		}
		if got := counts(newTable(t, plain).fill(keys).families()); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestEverythingAddsUpUnderAnyBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := newKeyspace()
		for range rapid.IntRange(1, 4).Draw(t, "kinds") {
			var positions [][]string
			for _, width := range rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 2, 9, 40, 600}), 1, 5).Draw(t, "widths") {
				positions = append(positions, k.words(width))
			}
			joiner := rapid.SampledFrom([]string{":", ":", "_", ":7:"}).Draw(t, "joiner")
			k.add("", rapid.IntRange(1, 500).Draw(t, "keys"), func(int) string {
				var segments []string
				for _, words := range positions {
					segments = append(segments, words[k.IntN(len(words))])
				}
				return strings.Join(segments, joiner)
			})
		}
		k.add("", 20, func(int) string { return nameOf(":").Draw(t, "name") })
		table := newTable(t, Options{Separator: ":", Depth: rapid.SampledFrom([]int{0, 0, 2}).Draw(t, "depth")})
		table.shapes.budget, table.mostRows = rapid.IntRange(20_000, 200_000).Draw(t, "bytes"), rapid.IntRange(60, 500).Draw(t, "rows")
		result := table.fill(k.shuffled()).result()
		requireRowsKnown(t, result, k.keys)
		families, prefixes := result.Families, result.Prefixes

		if len(families) > table.mostRows || len(counts(families)) != len(families) {
			t.Fatalf("%d rows, of which %d differ, for a budget of %d", len(families), len(counts(families)), table.mostRows)
		}
		var want, got report.Stats
		for _, key := range k.keys {
			want.Add(&report.Stats{Keys: 1, MemoryBytes: key.memory})
		}
		for _, f := range families {
			got.Add(&f.Stats)
			if selected := countSelected(t, string(f.Pattern), k.keys); selected < f.Keys {
				t.Fatalf("%s has %d keys, but selects only %d", f.Pattern, f.Keys, selected)
			}
		}
		if got != want || prefixes.Stats != want {
			t.Fatalf("the families add up to %+v and the prefixes to %+v, want %+v", got, prefixes.Stats, want)
		}
		checkChildrenAddUp(t, &prefixes)
	})
}

func countSelected(t *rapid.T, text string, keys []testKey) (count int64) {
	pattern, err := keyname.CompilePattern(report.Pattern(text), ":")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		if pattern.Match([]byte(key.name)) {
			count++
		}
	}
	return count
}

func checkChildrenAddUp(t *rapid.T, p *report.Prefix) {
	var sum report.Stats
	for _, child := range p.Children {
		sum.Add(&child.Stats)
		checkChildrenAddUp(t, &child)
	}
	if len(p.Children) > 0 && sum != p.Stats {
		t.Fatalf("the children of %s add up to %+v, want %+v", p.Pattern, sum, p.Stats)
	}
}

func TestOptions(t *testing.T) {
	keys := []testKey{{"user:1:cart", 1}, {"user:2:cart", 1}, {"user:2:feed", 1}, {"user", 1}, {"a/7/b:c", 1}}
	for _, c := range []struct {
		options Options
		want    map[string]int64
	}{
		{Options{Separator: ":", Depth: 1}, map[string]int64{"user:**": 3, "user": 1, "a/*/b:**": 1}},
		{Options{Separator: "/", Depth: 2}, map[string]int64{"user:*:cart": 2, "user:*:feed": 1, "user": 1, "a/*/**": 1}},
		{Options{Separator: ":", Groups: []report.Pattern{"user:1:**", "user:**", "none:*"}},
			map[string]int64{"user:1:**": 1, "user:**": 2, "none:*": 0, "user": 1, "a/*/b:c": 1}},
	} {
		if got := counts(newTable(t, c.options).fill(keys).families()); !maps.Equal(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.options, got, c.want)
		}
	}
}

func TestOnlyDigitsLoseTheirCode(t *testing.T) {
	for pair := range 1 << 16 {
		text := []byte{byte(pair), byte(pair >> 8), 0, 0, 0, 0, 0, 0}
		for i, got := range binary.LittleEndian.AppendUint64(nil, withoutDigits(text)) {
			want := text[i] ^ '0'
			if want <= 9 && (want != 9 || got != 9 || text[0] < 0x80) {
				want = 0
			}
			if got != want {
				t.Fatalf("byte %d of %q has the code %#x, want %#x", i, text, got, want)
			}
		}
	}
}

func TestAddDoesNotAllocate(t *testing.T) {
	table := newTable(t, plain)
	buffer, stats := table.NewBuffer(), &report.Stats{Keys: 1}
	names := [][]byte{append(make([]byte, 0, 64), "user:1:cart"...), []byte("session:6f1c2a9e-3b7d-4c58-9e21-0a4b5c6d7e8f")}
	allocations := testing.AllocsPerRun(10, func() {
		for _, name := range names {
			buffer.Add(name, parser.String, stats)
		}
		if err := table.Commit(buffer); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each buffer", allocations)
	}
}

func BenchmarkTable(b *testing.B) {
	for _, name := range []string{"shop", "session tokens", "more user names than the budget"} {
		k := newKeyspace()
		ordinary[name](k)
		keys := k.shuffled()
		b.Run(name, func(b *testing.B) {
			table := newTable(b, plain)
			for b.Loop() {
				table.fill(keys)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)), "ns/key")
		})
	}
}

func TestResultLeavesTheTableAsItWas(t *testing.T) {
	k := newKeyspace()
	k.add("", 20, func(int) string { return "shop:" + k.word() + ":7" })
	first := slices.Clone(k.keys)
	for _, key := range first { // these show that the words were no rare values
		k.add("", 30, func(int) string { return key.name })
	}
	asked := newTable(t, plain).fill(first)
	if rows := len(asked.families()); rows != 1 {
		t.Fatalf("the first keys make %d rows, want 1", rows)
	}
	got, want := asked.fill(k.keys[len(first):]).families(), newTable(t, plain).fill(k.keys).families()
	if len(got) != len(first) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", counts(got), counts(want))
	}
}

func TestOverBudgetTheWidestPositionFolds(t *testing.T) {
	k := newKeyspace()
	regions, kinds := k.words(55), k.words(20)
	k.add("", 55*20*15, func(i int) string { return fmt.Sprintf("app:%s:%s:%d", regions[i%55], kinds[i/55%20], i) })
	for _, prefix := range k.words(58) {
		k.add(prefix+":*", 15, numbered(prefix+":%d"))
	}
	for _, kind := range kinds {
		k.want["app:*:"+kind+":*"] = 55 * 15
	}
	table := newTable(t, plain)
	table.mostRows = 500
	families := table.fill(k.shuffled()).families()
	requireCounts(t, families, k.want)
}
