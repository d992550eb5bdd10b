package policy

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// requireFindings compares findings as "level rule owner pattern keys".
func requireFindings(t *testing.T, f *report.Findings, want ...string) {
	t.Helper()
	var got []string
	for _, x := range f.Findings {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(x.Level, x.Rule, x.Owner, x.Pattern, x.Keys)), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEachRuleAtItsLimit(t *testing.T) {
	for _, c := range []struct {
		key  testKey
		want string
	}{
		{testKey{name: "a:b", size: 10240}, ""},
		{testKey{name: "a:b", size: 10241}, "big-string"},
		{testKey{name: "a:b", size: 1, items: 5000}, ""},
		{testKey{name: "a:b", size: 1, items: 5001}, "big-collection"},
		{testKey{name: "a:b", size: 1 << 19, items: 2}, ""},
		{testKey{name: "a:b", size: 1<<19 + 1, items: 2}, "big-collection"},
		{testKey{name: "a:" + strings.Repeat("x", 42)}, ""},
		{testKey{name: "a:" + strings.Repeat("x", 43)}, "key-length"},
		{testKey{name: "a:" + strings.Repeat("键", 15)}, "key-length key-characters"},
		{testKey{name: "plain"}, "key-segments"},
		{testKey{name: ""}, "key-segments"},
		{testKey{name: "User:1"}, "key-lowercase"},
		{testKey{name: "user:1:lastSeen"}, "key-lowercase"},
		{testKey{name: "job:9F3A1C44-7B2E-4D10-A6F8-0C5D2E9B7A31"}, ""},
		{testKey{name: "token:aZ3kQ9xV7mB2pL8rT5wY"}, ""},
		{testKey{name: "a:b c"}, "key-characters"},
		{testKey{name: "a:b\n"}, "key-characters"},
		{testKey{name: "a:b\x7f"}, "key-characters"},
		{testKey{name: "a:{b}~!"}, ""},
		{testKey{name: "a:b", persistent: true}, "ttl-required"},
	} {
		f := findingsOf(t, Default(), Options{}, []testKey{c.key})
		var broken []string
		for _, finding := range f.Findings {
			broken = append(broken, finding.Rule)
			if len(finding.Examples) != 1 || finding.Examples[0].Key != c.key.name || finding.Keys != 1 {
				t.Errorf("%+v: got %+v", c.key, finding)
			}
		}
		if got := strings.Join(broken, " "); got != c.want || f.Passed == strings.HasPrefix(got, "big") {
			t.Errorf("%+v breaks %q and passed is %v; want %q", c.key, got, f.Passed, c.want)
		}
	}
}

const shopPolicy = `
owner: platform
families:
  - {pattern: "user:1:cart", owner: support}
  - {pattern: "user:*:cart", owner: checkout, persistent: carts must survive}
  - {pattern: "*:feed", owner: social, rules: {big-collection: warning}, until: 2027-03-31}
`

var shopKeys = slices.Concat(
	numbered(10, testKey{name: "user:%d:cart", persistent: true}),
	numbered(4, testKey{name: "user:%d:cart:old", persistent: true}),
	numbered(2, testKey{name: "%d:feed", items: 6000}),
)

func TestTheFirstMatchingFamilyAnswersForAKey(t *testing.T) {
	p := mustRead(t, shopPolicy)
	f := findingsOf(t, p, Options{Now: saveTime}, shopKeys[:7], shopKeys[7:])
	requireFindings(t, f, "warning big-collection social *:feed 2",
		"warning ttl-required platform user:*:cart:old 4", "warning ttl-required support user:1:cart 1")
	if !f.Passed || findingsOf(t, p, Options{Now: saveTime, Strict: true}, shopKeys).Passed {
		t.Error("warnings must fail under Strict, and only then")
	}
}

func TestAnExceptionHoldsToTheEndOfItsDay(t *testing.T) {
	p, midnight := mustRead(t, shopPolicy), time.Date(2027, 4, 1, 0, 0, 0, 0, time.UTC)
	requireFindings(t, findingsOf(t, p, Options{Now: midnight.Add(-time.Second), Owner: "social"}, shopKeys), "warning big-collection social *:feed 2")
	f := findingsOf(t, p, Options{Now: midnight, Owner: "Social"}, shopKeys)
	requireFindings(t, f, "error big-collection social *:feed 2")
	if message := f.Findings[0].Message; f.Passed || !strings.Contains(message, "lapsed after 2027-03-31") || !strings.Contains(message, "social") {
		t.Errorf("passed is %v, with %q", f.Passed, message)
	}
	if f := findingsOf(t, p, Options{Now: midnight, Owner: "checkout"}, shopKeys); !f.Passed || len(f.Findings) > 0 {
		t.Errorf("another owner's error reached checkout: %+v", f.Findings)
	}
}

func TestLimitsOnTotals(t *testing.T) {
	keys := slices.Concat(numbered(10, testKey{name: "a:%d", size: 100}), numbered(5, testKey{name: "b:%d"}))
	r := reportOf(t, keys)
	policy := func(slack int64) *Policy {
		return mustRead(t, fmt.Sprintf(`
rules: {max-memory: {max: %d}, max-keys: {max: %d, level: warning}, min-keys: {min: %d}, max-dump-age: {max: %ds}}
families: [{pattern: "a:*", max_memory: %d, max_keys: %d, until: 2000-01-01}]`,
			r.Totals.MemoryBytes+slack, 15+slack, 15-slack, 3600+slack, r.Families[0].MemoryBytes+slack, 10+slack))
	}
	o := Options{Now: saveTime.Add(time.Hour)}
	requireFindings(t, findingsOf(t, policy(0), o, keys[:3], keys[3:]))
	requireFindings(t, findingsOf(t, policy(-1), o, keys[:3], keys[3:]),
		"error max-memory 15", "error max-memory a:* 10", "error max-dump-age 15", "error min-keys 15",
		"warning max-keys 15", "warning max-keys a:* 10")
}

func TestGrowth(t *testing.T) {
	p := mustRead(t, `families: [{pattern: "a:*", max_growth: 20%}, {pattern: "b:*", max_growth: 500%}]`)
	as := numbered(13, testKey{name: "a:1%02d"})
	baseline := reportOf(t, as[:10], p.Patterns()...)
	requireFindings(t, findingsOf(t, p, Options{Baseline: baseline}, as[:12]))
	requireFindings(t, findingsOf(t, p, Options{Baseline: baseline}, append(as, testKey{name: "b:1"})),
		"error max-growth a:* 13", "error max-growth b:* 1")

	if f := findingsOf(t, p, Options{}, as); !f.Passed || slices.Contains(f.Rules, "max-growth") || !strings.Contains(f.Warnings[0].Message, "not checked") {
		t.Errorf("without a baseline: %+v", f)
	}
	if _, err := NewCheck(p, Options{Baseline: reportOf(t, as)}); err == nil || !strings.Contains(err.Error(), "lacks the family `b:*`") {
		t.Errorf("with a baseline that lacks a family: %v", err)
	}
}

func TestAPlainReportServesAsABaseline(t *testing.T) {
	keys := append(numbered(10, testKey{name: "user:%d:cart"}), testKey{name: "user:admin:cart", size: 5000})
	p := mustRead(t, `families: [{pattern: "user:*:cart", max_growth: 0%}]`)
	requireFindings(t, findingsOf(t, p, Options{Baseline: reportOf(t, keys)}, keys))
}

func TestExamplesOfBigKeysAreTheWorst(t *testing.T) {
	keys := numbered(50, testKey{name: "blob:%d"})
	for i := range keys {
		keys[i].size = 20_000 + i*37%50
	}
	var sizes []int64
	for _, example := range findingsOf(t, Default(), Options{}, keys).Findings[0].Examples {
		sizes = append(sizes, example.ValueBytes)
	}
	if !slices.Equal(sizes, []int64{20_049, 20_048, 20_047}) {
		t.Errorf("got %v", sizes)
	}
}

func TestALongExampleIsCutBetweenCharacters(t *testing.T) {
	name := "a:" + strings.Repeat("键", 5000)
	key := findingsOf(t, Default(), Options{}, []testKey{{name: name}}).Findings[0].Examples[0]
	whole := reportOf(t, []testKey{{name: name}}).Top.Memory[0]
	if key.Key != name[:1022] || !key.KeyTruncated || key.KeyLength != int64(len(name)) || key.Slot != whole.Slot {
		t.Errorf("got %+v", key)
	}
}

// oddKeys have far more shapes than have examples, with two real families and one heavy key among them.
func oddKeys() []testKey {
	keys := []testKey{{name: "rare:but:heavy", size: 1 << 20, persistent: true}}
	for i := range 20_000 {
		keys = append(keys,
			testKey{name: word(i*31) + ":" + word(i*17) + ":" + word(i), size: 60, persistent: true},
			testKey{name: "profile:" + word(i) + ":avatar", persistent: true},
			testKey{name: fmt.Sprint("session:", i), persistent: i%2 == 0})
	}
	return keys
}

func TestFindingsNameTheFamiliesOfTheReport(t *testing.T) {
	keys := oddKeys()
	want, got := map[string]int64{}, map[string]int64{}
	for _, row := range reportOf(t, keys).Families {
		want[string(row.Pattern)] = row.NoTTLKeys
	}
	var total int64
	for _, finding := range findingsOf(t, Default(), Options{}, keys).Findings {
		if finding.Rule != "ttl-required" {
			continue
		}
		got[string(finding.Pattern)], total = finding.Keys, total+finding.Keys
		if len(finding.Examples) == 0 && (finding.Keys >= 1000 || finding.Pattern == "rare:but:heavy") {
			t.Errorf("%s has no examples", finding.Pattern)
		}
		pattern, err := keyname.CompilePattern(finding.Pattern, ":")
		if err != nil || slices.ContainsFunc(finding.Examples, func(k report.Key) bool { return !pattern.Match(k.Name()) }) {
			t.Errorf("%s has the examples %+v (%v)", finding.Pattern, finding.Examples, err)
		}
	}
	if total != 50_001 || !maps.Equal(got, want) {
		t.Errorf("%d keys in %d findings, and the report has %d families", total, len(got), len(want))
	}
}

func TestFindingsDoNotDependOnThreads(t *testing.T) {
	keys := oddKeys()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := findingsOf(t, Default(), Options{}, keys)
	runtime.GOMAXPROCS(8)
	if !reflect.DeepEqual(alone, findingsOf(t, Default(), Options{}, keys)) {
		t.Error("one thread and eight disagree")
	}
}

func TestExamplesDoNotDependOnTheOrderOfKeys(t *testing.T) {
	keys := oddKeys()
	examples := func() map[string][]report.Key {
		byFinding := map[string][]report.Key{}
		for _, finding := range findingsOf(t, Default(), Options{}, keys).Findings {
			byFinding[finding.Rule+" "+string(finding.Pattern)] = finding.Examples
		}
		return byFinding
	}
	forwards := examples()
	slices.Reverse(keys)
	backwards := examples()
	for _, finding := range []string{"ttl-required session:*", "ttl-required profile:*:avatar"} {
		if len(forwards[finding]) != 3 || !reflect.DeepEqual(forwards[finding], backwards[finding]) {
			t.Errorf("%s has the examples %+v, and backwards %+v", finding, forwards[finding], backwards[finding])
		}
	}
}

// drawKeys draws names from so few parts that their families overlap.
func drawKeys(t *rapid.T) []testKey {
	part := rapid.SampledFrom([]string{"user", "cart", "Admin", "7", "1042", ":", ":", ":", "_", " ", "'", "#", "*", "\xff", "键"})
	return rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) testKey {
		return testKey{
			name:       strings.Join(rapid.SliceOfN(part, 0, 12).Draw(t, "name"), ""),
			size:       rapid.SampledFrom([]int{0, 0, 900, 11_000}).Draw(t, "size"),
			items:      rapid.SampledFrom([]int{0, 0, 0, 0, 2, 100}).Draw(t, "items"),
			persistent: rapid.Bool().Draw(t, "persistent"),
		}
	}), 0, 60, func(k testKey) string { return k.name }).Draw(t, "keys")
}

func TestCountsAgreeWithAPlainCount(t *testing.T) {
	p := mustRead(t, `{rules: {key-lowercase: off, key-length: {max: 20}}, families: [{pattern: "user**", owner: users, persistent: why not}]}`)
	forbidden := regexp.MustCompile(`[^!-~]`)
	rapid.Check(t, func(rt *rapid.T) {
		keys := drawKeys(rt)
		want, got := map[string]int64{}, map[string]int64{}
		for _, k := range keys {
			owner := ""
			if strings.HasPrefix(k.name, "user") {
				owner = "users"
			}
			for rule, broken := range map[string]bool{
				"big-string":     k.items == 0 && k.size > 10240,
				"big-collection": k.items*k.size > 1<<20,
				"key-length":     len(k.name) > 20,
				"key-segments":   !strings.Contains(k.name, ":"),
				"key-characters": forbidden.MatchString(k.name),
				"ttl-required":   k.persistent && owner == "",
			} {
				if broken {
					want[rule+owner]++
				}
			}
		}
		for _, finding := range findingsOf(t, p, Options{}, keys).Findings {
			got[finding.Rule+finding.Owner] += finding.Keys
		}
		if !maps.Equal(got, want) {
			rt.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestOffendersCostNoAllocations(t *testing.T) {
	allocations := func(n int) float64 {
		dump := writeDump(numbered(n, testKey{name: "Bad name %d", persistent: true}))
		return testing.AllocsPerRun(1, func() {
			c, _ := NewCheck(Default(), Options{})
			scan, _ := analyze.Open(analyze.Dump{Src: strings.NewReader(string(dump))}, new(analyze.DefaultOptions()))
			if err := c.Read(t.Context(), scan); err != nil {
				t.Fatal(err)
			}
		})
	}
	if more := allocations(110_000) - allocations(10_000); more > 1000 {
		t.Errorf("100,000 more offenders cost %.0f allocations", more)
	}
}

func TestNamesThatALibraryChosePassTheNamingRules(t *testing.T) {
	keys := slices.Concat(
		numbered(30, testKey{name: "celery-task-meta-a9cd1635-28e7-4db2-a148-4f00ef8e%04d"}),
		numbered(30, testKey{name: "PHPREDIS_SESSION:k3j4h5g6f7d8s9a0q1u2e3%04d", persistent: true}),
		numbered(30, testKey{name: ":1:The application's own %d"}),
		[]testKey{{name: "celery", items: 1}, {name: "todo", items: 1}},
	)
	rulesOn := func(f *report.Findings, library string) (rules []string) {
		for _, finding := range f.Findings {
			if finding.Library == library {
				rules = append(rules, finding.Rule)
			}
		}
		return rules
	}
	f := findingsOf(t, Default(), Options{}, keys)
	for library, want := range map[string]string{
		"celery": "", "php-session": "ttl-required", "django": "key-lowercase key-characters", "": "key-segments",
	} {
		if got := strings.Join(rulesOn(f, library), " "); got != want {
			t.Errorf("the keys of %q break %q, want %q", library, got, want)
		}
	}
	requireFindings(t, findingsOf(t, mustRead(t, `{rules: {ttl-required: off}, families: [{pattern: "**"}]}`), Options{}, keys[:60]))

	f = findingsOf(t, mustRead(t, "check_library_names: true"), Options{}, keys)
	if got := rulesOn(f, "celery"); !slices.Equal(got, []string{"key-length", "key-segments", "key-segments"}) {
		t.Errorf("with check_library_names, Celery's keys break %q", got)
	}
}

func TestTheCapitalsOfAnIdentifierPass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := numbered(3, testKey{name: "user:%d:lastSeen"})
	for range 500 {
		token := make([]byte, 24)
		for i := range token {
			token[i] = byte(random.Uint32())
		}
		keys = append(keys, testKey{name: "login:" + base64.RawURLEncoding.EncodeToString(token)})
	}
	requireFindings(t, findingsOf(t, Default(), Options{}, keys), "warning key-lowercase user:*:lastSeen 3")
	for _, patterns := range [][2]string{{"login:*", "user:*:lastSeen"}, {"login:**", "user:**"}} {
		p := mustRead(t, fmt.Sprintf("families: [{pattern: %q}, {pattern: %q}]", patterns[0], patterns[1]))
		requireFindings(t, findingsOf(t, p, Options{}, keys), "warning key-lowercase "+patterns[1]+" 3")
	}
}

func TestHiddenFindings(t *testing.T) {
	keys := slices.Concat(
		numbered(30, testKey{name: "inbox:user%d@example.com", persistent: true}),
		[]testKey{{name: "draft:alice", size: 20_000}, {name: "draft:bob", size: 30_000}, {name: "vip:carol", persistent: true}},
	)
	c := runCheck(t, mustRead(t, `families: [{pattern: "vip:carol", owner: sales}, {pattern: "vip:dave"}]`), Options{}, keys)
	hidden := func(level redact.Level) *report.Findings {
		f, _ := c.Findings()
		f = redact.Hide(f, level, c.DataSet())
		c.Derive(f)
		return f
	}
	masked, _ := json.Marshal(hidden(redact.Mask))
	if text := string(masked); strings.Contains(text, "example.com") || !strings.Contains(text, `"draft:alice"`) {
		t.Errorf("masked: %s", text)
	}
	f := hidden(redact.Redact)
	requireFindings(t, f, "error big-string *:* 2", "warning ttl-required inbox:* 30", "warning ttl-required sales *:* 1")
	redacted, _ := json.Marshal(f)
	if leak := regexp.MustCompile(`example\.com|alice|bob|carol|dave|"slot":[^0]`).Find(redacted); leak != nil || len(f.Findings[0].Examples) != 2 {
		t.Errorf("%s shows in %s", leak, redacted)
	}
}

func TestUnreadCommandsLeaveNoVerdict(t *testing.T) {
	dump := append(writeDump(numbered(10, testKey{name: "a:%d"})), "*1\r\n$8\r\nFLUSHALL\r\n"...)
	check, _ := NewCheck(Default(), Options{Strict: true})
	scan, _ := analyze.Open(analyze.Dump{Src: bytes.NewReader(dump)}, new(analyze.DefaultOptions()))
	if err := check.Read(t.Context(), scan); !errors.Is(err, ErrNoVerdict) {
		t.Errorf("got %v", err)
	}
}

func TestExpiryStorms(t *testing.T) {
	keys := slices.Concat(numbered(100, testKey{name: "page:%d"}), numbered(900, testKey{name: "user:%d"}))
	for i := 100; i < len(keys); i++ {
		keys[i].delay = time.Duration(i) * time.Second
	}
	findings := func(limits string) *report.Findings {
		p := mustRead(t, `{families: [{pattern: "page:*", owner: web}], rules: {expiry-storm: `+limits+`}}`)
		return findingsOf(t, p, Options{}, keys[:40], keys[40:])
	}
	for _, limits := range []string{"off", "{max: 10%}", "{max_keys: 100}", "{max: 1%, level: off}"} {
		requireFindings(t, findings(limits))
	}
	for _, limits := range []string{"{max: 9.99%}", "{max: 50%, max_keys: 99}"} {
		f := findings(limits)
		requireFindings(t, f, "error expiry-storm web page:* 100")
		if len(f.Findings) > 0 && !strings.Contains(f.Findings[0].Problem, "2027-01-15 01:00:00 UTC") {
			t.Errorf("got %q", f.Findings[0].Problem)
		}
	}
	if f := findingsOf(t, Default(), Options{}, keys); slices.Contains(f.Rules, "expiry-storm") || slices.Contains(f.Rules, "stuck-group") {
		t.Errorf("the default rules are %q", f.Rules)
	}
}
