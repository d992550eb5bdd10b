package family

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"
)

// A style is the families of one application: each pattern, and the form of its names. In a form, <kind> is drawn.
// The forms follow the layouts of real libraries and programs; the patterns are model-labelled.
type style map[string]string

var styles = map[string]style{
	"signed sessions":        {"sess:*": "sess:<base64>"},
	"padded base64":          {"cache:*": "cache:<padded>"},
	"short codes":            {"link:*": "link:<code>", "link:*:hits": "link:<code>:hits"},
	"short hex":              {"commit:*": "commit:<hex7>"},
	"web tokens":             {"revoked:*": "revoked:eyJhbGciOiJIUzI1NiJ9.eyJzdWIi<base64>.<base64>"},
	"ordered identifiers":    {"event:*": "event:01JFX3<ulid>", "post:*": "post:cl3<base36>", "msg:*": "msg:-NxA<base64>"},
	"prefixed tokens":        {"pay:cus_*": "pay:cus_<base62>", "pay:sub_*": "pay:sub_<base62>", "pay:pi_*": "pay:pi_<base62>"},
	"glued tokens":           {"basket*": "basket<base62>", "tokenSession*": "tokenSession<base36>", "cache*": "cache<md5>"},
	"glued numbers":          {"app:userById*": "app:userById<small>", "app:orderById*": "app:orderById<small>"},
	"tokens beside a lock":   {"app:*": "app:<base62>", "app:*_lock": "app:<base62>_lock", "app:draft_*": "app:draft_<base62>"},
	"Laravel":                {"laravel_cache:*": "laravel_cache:<base62>", "laravel_cache:*:timer": "laravel_cache:<md5>:timer", "laravel_cache:user_*": "laravel_cache:user_<n>"},
	"Rails views":            {"views/products/show:*/products/*": "views/products/show:<md5>/products/<n>-<n>", "views/users/*/card": "views/users/<name>/card"},
	"Spring cache":           {"users::*": "users::<name>", "orders::*": "orders::<n>", `pages::SimpleKey \[*]`: "pages::SimpleKey [<name>,<n>]"},
	"Redisson":               {"redisson__timeout__set:{*}": "redisson__timeout__set:{<name>}", "redisson_lock__channel:{order:*}": "redisson_lock__channel:{order:<n>}"},
	"hash tags":              {"{*}:cart": "{<name>}:cart", "{*}:orders": "{<name>}:orders", "{user:*}:feed": "{user:<name>}:feed"},
	"URLs":                   {`page:https://shop.example/*\?ref=*`: "page:https://shop.example/<slug>?ref=<noun>"},
	"query strings":          {`GET:/list\?kind=*&page=*`: "GET:/list?kind=<noun>&page=<small>"},
	"a common word in slugs": {"p/*": "p/<name>-<often bundle>-<n>", "item-*": "item-<name>-<often bundle>-<n>"},
	"slugs of few words":     {"p/*": "p/<name>-<noun>-<n>"},
	"packed integers":        {"u[*]": "u<big-endian>", "order:[*]:items": "order:<little-endian>:items", "idx[*]": "idx\x00<big-endian>"},
	"domains":                {"dns:*": "dns:<name>.<tld>"},
	"files":                  {"thumb:*": "thumb:<name>/<slug>.<extension>"},
	"titles":                 {"post:*": "post:<title>", "post:*:likes": "post:<title>:likes"},
	"one-word slugs":         {"item:*": "item:<short slug>-<n>"},
	"people":                 {"person:*": "person:<first>.<name>", "mail:*": "mail:<first>_<name>@<name>.com"},
	"addresses":              {"rate:[*]:login": "rate:<ip>:login", "ban:[*]": "ban:<ip>", "device:[*]": "device:<mac>"},
	"times":                  {"stats:[*]:views": "stats:<time>:views", "hourly:*:*": "hourly:<hour>:<n>"},
	"serial numbers":         {"plate:*": "plate:<capital><n>", "seat:*": "seat:<small><capital>"},
	"numbered hosts":         {"load:web*:*": "load:web<tiny>:<n>"},
	"two open positions":     {"follow:*:*": "follow:<name>:<name>", "org:*:repo:*:stars": "org:<tenant>:repo:<name>:stars"},
	"uneven tenants":         {"t:*:user:*": "t:<uneven>:user:<n>", "t:*:order:*": "t:<uneven>:order:<uuid>"},
	"dots":                   {"app.user.*.inbox": "app.user.<name>.inbox", "app.user.*.outbox": "app.user.<name>.outbox", "app.team.*.members": "app.team.<name>.members"},
	"tenants, no colon":      {"*_session_*": "<tenant>_session_<n>", "*_cart_*": "<tenant>_cart_<n>", "*_lock_*": "<tenant>_lock_<n>"},
	"Chinese":                {"用户:*:购物车": "用户:<han>:购物车", "搜索_*": "搜索_<han>"},
	"names and numbers":      {"user:*:prefs": "user:<name or n>:prefs"},
	"long queries":           {"sql:SELECT id FROM items WHERE title = '*": "sql:SELECT id FROM items WHERE title = '<long>'"},
	"coordinates":            {"near:*": "near:<signed>,<signed>"},
	"uploads":                {"upload:*": "upload:<uuid>.<extension>"},
	"binary":                 {"raw:*": "raw:<binary>", `\xac\xed\x00\x05t*token_*`: "\xac\xed\x00\x05t\x00\x1etoken_<base62>"},
	"short prefixes":         {"id:ord*": "id:ord<base36>", "id:usr*": "id:usr<base36>", "ref:INV*": "ref:INV<ulid>"},
	"alike prefixes":         {"c:user_*": "c:user_<name>", "c:users_*": "c:users_<name>"},
	"hosts beside kinds":     {"load:web*:*": "load:web<tiny>:<n>", "load:disk:*": "load:disk:<n>", "load:db*:*": "load:db<tiny>:<n>"},
	"tenants and names":      {"*:user:*": "<tenant>:user:<name>", "*:session:*": "<tenant>:session:<base64>"},
	"currency pairs":         {"fx:*": "fx:<tenant>_<tenant>", "rate:*:*:last": "rate:<tenant>:<tenant>:last"},
	"kinds stay apart":       eachNoun("shop:%s:*", "shop:%s:<name>"),
	"kinds with no colon":    eachNoun("shop_%s_*", "shop_%s_<base62>"),
	"kinds with numbers":     eachNoun("app:%s.*", "app:%s.<n>"),
	"locales stay apart":     {"i18n:en-US:*": "i18n:en-US:<slug>", "i18n:de-DE:*": "i18n:de-DE:<slug>", "i18n:v2:*": "i18n:v2:<slug>"},
}

var (
	nouns      = strings.Fields("cart order invoice stock review coupon token feed inbox price refund ticket lock quota image video report audit badge wallet")
	vocabulary = strings.Fields("red blue green fast slow cotton steel paper phone cable chair table lamp shoe shirt book pen cup bag watch sale new used large")
)

func eachNoun(pattern, form string) style {
	s := style{}
	for _, noun := range nouns {
		s[fmt.Sprintf(pattern, noun)] = fmt.Sprintf(form, noun)
	}
	return s
}

func (k *keyspace) oneOf(choices ...string) string { return choices[k.IntN(len(choices))] }

func (k *keyspace) bytes(count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = byte(k.Uint32())
	}
	return data
}

// withColon returns a number of three bytes, one of which is often a colon.
func (k *keyspace) withColon() uint32 {
	shift := 8 * k.IntN(12)
	return (k.Uint32()&^(0xFF<<shift) | ':'<<shift) & 0xFFFFFF
}

func (k *keyspace) phrase(least, most int, joiner string) string {
	words := make([]string, least+k.IntN(most-least+1))
	for i := range words {
		words[i] = k.oneOf(vocabulary...)
	}
	return strings.Join(words, joiner)
}

// nthWord returns the same word for the same number.
func nthWord(n int) string { return (&keyspace{Rand: rand.New(rand.NewPCG(uint64(n), 0))}).word() }

var kinds = map[string]func(k *keyspace) string{
	"n":             func(k *keyspace) string { return fmt.Sprint(10_000 + k.IntN(1e7)) },
	"small":         func(k *keyspace) string { return fmt.Sprint(k.IntN(12_000)) },
	"tiny":          func(k *keyspace) string { return fmt.Sprint(k.IntN(40)) },
	"signed":        func(k *keyspace) string { return fmt.Sprintf("%.4f", 180*k.Float64()-90) },
	"binary":        func(k *keyspace) string { return strings.NewReplacer(":", "\x80").Replace(string(k.bytes(16))) },
	"often bundle":  func(k *keyspace) string { return k.oneOf("bundle", k.word(), k.word(), k.word()) },
	"big-endian":    func(k *keyspace) string { return string(binary.BigEndian.AppendUint64(nil, uint64(k.withColon()))) },
	"little-endian": func(k *keyspace) string { return string(binary.LittleEndian.AppendUint32(nil, k.withColon())) },
	"capital":       func(k *keyspace) string { return k.draw(alphanumerics[36:], 1) },
	"name":          (*keyspace).word,
	"name or n":     func(k *keyspace) string { return k.oneOf(k.word(), fmt.Sprint(k.IntN(1e7))) },
	"noun":          func(k *keyspace) string { return k.oneOf(nouns...) },
	"first":         func(k *keyspace) string { return nthWord(k.IntN(25)) },
	"tenant":        func(k *keyspace) string { return nthWord(k.IntN(300)) },
	"uneven":        func(k *keyspace) string { return nthWord(int(rand.NewZipf(k.Rand, 1.1, 2, 2000).Uint64())) },
	"code":          func(k *keyspace) string { return k.draw(alphanumerics, 6) },
	"hex7":          func(k *keyspace) string { return k.draw("0123456789abcdef", 7) },
	"md5":           func(k *keyspace) string { return fmt.Sprintf("%x", k.bytes(16)) },
	"base36":        func(k *keyspace) string { return k.draw(lowerAlphanumerics, 21) },
	"base62":        func(k *keyspace) string { return k.draw(alphanumerics, 24) },
	"ulid":          func(k *keyspace) string { return k.draw("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 20) },
	"base64":        func(k *keyspace) string { return base64.RawURLEncoding.EncodeToString(k.bytes(24)) },
	"padded":        func(k *keyspace) string { return base64.StdEncoding.EncodeToString(k.bytes(16)) },
	"slug":          func(k *keyspace) string { return k.phrase(2, 4, "-") },
	"short slug":    func(k *keyspace) string { return k.phrase(1, 3, "-") },
	"long":          func(k *keyspace) string { return k.phrase(3, 80, " ") },
	"title":         func(k *keyspace) string { return k.oneOf("how-to-", "the-", "", "") + k.word() + "-" + k.word() },
	"tld":           func(k *keyspace) string { return k.oneOf("com", "org", "info") },
	"extension":     func(k *keyspace) string { return k.oneOf("png", "jpeg") },
	"han":           func(k *keyspace) string { return string([]rune{0x4E00 + k.Int32N(3000), 0x4E00 + k.Int32N(3000)}) },
	"time":          func(k *keyspace) string { return time.Unix(17e8+k.Int64N(1e7), 0).UTC().Format(time.RFC3339) },
	"hour":          func(k *keyspace) string { return time.Unix(17e8+k.Int64N(1e5), 0).UTC().Format("2006-01-02T15") },
	"mac":           func(k *keyspace) string { return strings.ReplaceAll(fmt.Sprintf("% x", k.bytes(6)), " ", ":") },
	"uuid": func(k *keyspace) string {
		return fmt.Sprintf("%x-%x-%x-%x-%x", k.bytes(4), k.bytes(2), k.bytes(2), k.bytes(2), k.bytes(6))
	},
	"ip": func(k *keyspace) string {
		four, six := netip.AddrFrom4([4]byte(k.bytes(4))), [16]byte(append([]byte{0x2a, 0x01}, k.bytes(14)...))
		clear(six[4 : 4+2*k.IntN(6)])
		return k.oneOf(four.String(), "::ffff:"+four.String(), netip.AddrFrom16(six).String())
	},
}

// addStyle draws so many different names for each family.
func (k *keyspace) addStyle(s style, size int) {
	for _, pattern := range slices.Sorted(maps.Keys(s)) {
		seen := map[string]bool{}
		k.add(pattern, size, func(int) string {
			for {
				parts := strings.Split(strings.ReplaceAll(s[pattern], ">", "<"), "<")
				for i := 1; i < len(parts); i += 2 {
					parts[i] = kinds[parts[i]](k)
				}
				if name := strings.Join(parts, ""); !seen[name] {
					seen[name] = true
					return name
				}
			}
		})
	}
}

func TestStyles(t *testing.T) {
	for title, s := range styles {
		for _, size := range []int{50, 500, 3000 / min(len(s), 4)} {
			t.Run(fmt.Sprintf("%s/%d", title, size), func(t *testing.T) {
				k := newKeyspace()
				k.addStyle(s, size)
				small := newTable(t, plain) // it overflows, as a table of the real size does with more keys
				small.shapes.budget /= 10
				slices.SortFunc(k.keys, func(a, b testKey) int { return strings.Compare(a.name, b.name) })
				sorted := newTable(t, plain)
				sorted.shapes.budget = small.shapes.budget
				saved := newTable(t, plain)
				for shard := range slices.Chunk(k.shuffled(), len(k.keys)/2+1) {
					if err := saved.AddFamilies(newTable(t, plain).fill(shard).families(), nil); err != nil {
						t.Fatal(err)
					}
				}
				if got := counts(saved.families()); size > 50 && !maps.Equal(got, k.want) {
					t.Errorf("saved reports: %d rows, first %#v; want %v", len(got), counts(saved.families()[:min(len(got), 8)]), k.want)
				}
				for way, table := range map[string]testTable{
					"whole": newTable(t, plain).fill(k.keys), "shuffled": small.fill(k.shuffled()), "sorted": sorted.fill(k.keys),
				} {
					r := table.result()
					if got := counts(r.Families); !maps.Equal(got, k.want) {
						t.Fatalf("%s: %d rows, first %#v; want %v", way, len(got), counts(r.Families[:min(len(got), 8)]), k.want)
					}
					requireRowsKnown(t, r, k.keys)
				}
			})
		}
	}
}

func TestNoRowShowsPartOfAToken(t *testing.T) {
	for _, kind := range []string{"base64", "padded", "base62", "base36", "ulid", "md5", "uuid"} {
		shown := 0
		for seed := range uint64(200) {
			k := newKeyspace()
			k.Rand = rand.New(rand.NewPCG(seed, 0))
			k.addStyle(style{"sess:*": "sess:<" + kind + ">"}, 1+int(seed%11))
			if !maps.Equal(counts(newTable(t, plain).fill(k.keys).families()), k.want) {
				shown++
			}
		}
		// Now and then a lone token reads as words.
		if shown > 4 {
			t.Errorf("%s: %d of 200 small key spaces show a token", kind, shown)
		}
	}
}
