package policy

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rdblens/rdblens/report"
)

const storedPolicy = "../../testdata/stored/policy-v1.yaml"

func mustReadFile(t testing.TB, text string) *Policy {
	t.Helper()
	p, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	return p
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1PolicyOpensWhole(t *testing.T) {
	const err, warning = report.LevelError, report.LevelWarning
	const unset = unset
	limit := func(level report.Level, n int64) ruleSetting {
		return ruleSetting{Level: level, Limits: ruleLimits{n, unset, unset, unset}}
	}
	carts := policyFamily{Line: 19, Pattern: "user:*:cart", Owner: "checkout", Persistent: true, Overrides: noOverrides()}
	carts.Overrides[ruleMaxMemory] = limit("", 2<<30)
	carts.Overrides[ruleMaxKeys] = limit("", 5_000_000)
	carts.Overrides[ruleMaxGrowth] = limit("", 2000)
	followers := policyFamily{
		Line: 25, Pattern: "followers:*", Owner: "社交", Overrides: noOverrides(),
		Until: "2027-03-31", LapsesAt: time.Date(2027, 4, 1, 0, 0, 0, 0, time.UTC),
	}
	followers.Overrides[ruleBigCollection] = ruleSetting{Level: warning, Limits: ruleLimits{unset, 20_000, unset, unset}}
	followers.Overrides[ruleKeyLength].Level = levelOff
	followers.Overrides[ruleMaxMemory] = limit(warning, 500_000_000)
	want := &Policy{
		Separator: ":", Owner: "platform", Families: []policyFamily{carts, followers},
		Rules: ruleSettings{
			ruleBigString: limit(err, 10240), ruleBigCollection: {Level: err, Limits: ruleLimits{1 << 20, 5000, unset, unset}},
			ruleKeyLength: limit(warning, 48), ruleKeySegments: limit(warning, 2),
			ruleKeyLowercase: limit(warning, unset), ruleKeyCharacters: limit(err, unset), ruleTTLRequired: limit(warning, unset),
			ruleMaxMemory: limit(err, 8<<30), ruleMaxKeys: limit(err, 50_000_000), ruleMaxGrowth: limit(warning, 1250),
			ruleMaxDumpAge: limit(err, 36*3600), ruleMinKeys: limit(err, 1000),
			ruleStuckGroup: limit(err, unset), ruleExpiryStorm: limit(err, unset), ruleMaxUnevictable: limit(err, hundredPercent),
		},
	}
	if got := mustReadFile(t, readFile(t, storedPolicy)); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestReadTakesAPolicyAsPeopleSaveIt(t *testing.T) {
	text := readFile(t, storedPolicy)
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	var notepad []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + windows)) {
		notepad = append(notepad, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"CRLF":             windows,
		"byte-order mark":  "\ufeff" + windows,
		"UTF-16":           string(notepad),
		"no final newline": strings.TrimSpace(text),
		"trailing blanks":  strings.ReplaceAll(text, "\n", " \t\n"),
		"document markers": "---\n" + strings.SplitN(text, "\n", 2)[1] + "...\n",
		"spellings": strings.NewReplacer(
			"10kb", "10 KB", "1mb", "1MiB", "2gb", "2048 mb", "max_keys: 5000000", "max_keys: 5,000,000", "20%", `"20 %"`,
			"36h", "1.5d", "level: error", "level: Error", ": off", ": false", "max: 48", "max:048",
			"carts must survive", "购物车不能过期 # 原因",
		).Replace(text),
	} {
		if got, want := mustReadFile(t, saved), mustReadFile(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestReadResolvesAnchors(t *testing.T) {
	p := mustReadFile(t, `
families:
  - &first
    pattern: a:*
    owner: no
    rules: &lax {big-string: off}
  - <<: *first
    pattern: b:*
  - {pattern: "c:*", rules: *lax}
`)
	for i, owner := range []string{"no", "no", ""} {
		if f := p.Families[i]; string(f.Pattern) != "abc"[i:i+1]+":*" || f.Owner != owner || f.Overrides[ruleBigString].Level != levelOff {
			t.Errorf("family %d is %+v", i, f)
		}
	}
}

func TestReadNamesTheLineAndTheFault(t *testing.T) {
	const family = "# 注释\r\nfamilies:\r\n  - pattern: a:*\r\n    "
	for _, c := range []struct{ text, want string }{
		{"# nothing\n", "the policy is empty"},
		{"just words", "line 1: the policy takes fields"},
		{"\nrulse:", `line 2: unknown field "rulse" in the policy; did you mean "rules"?`},
		{"rules:\n  big_string: off", `line 2: unknown field "big_string" in rules; did you mean "big-string"?`},
		{"rules:\n  big-string:\n    size: 1", `line 3: unknown field "size" in big-string; choose from level, max`},
		{"rules:\n  key-lowercase: {max: 1}", `line 2: unknown field "max"`},
		{"rules:\n  big-string: {max: 10 kilos}", `line 2: max: "10 kilos" is not a size`},
		{"rules:\n  big-string: {max: -1}", `line 2: max: "-1" is not a size`},
		{"rules:\n  big-string: {max: }", "line 2: max has no value"},
		{"rules:\n  big-collection: {max_elements: 5,000}", "line 2: unknown field \"000\" in big-collection; inside { } a comma ends the value"},
		{"rules:\n  big-string: warn", `line 2: big-string: "warn" is not a level; did you mean "warning"?`},
		{"rules:\n  max-dump-age: error", "line 2: max-dump-age needs its limit"},
		{"rules:\n  stuck-group: 1h", "write a limit as {max_age: 1h}"},
		{"rules:\n  expiry-storm: {max: 1000}", `line 2: max: "1000" is not a percentage`},
		{"rules:\n  max-dump-age: {max: 36}", `line 2: max: "36" is not a duration`},
		{"rules:\n  big-string: off\n  big-string: error", "line 3: not valid YAML"},
		{"rules:\n\tbig-string: off", "line 2: not valid YAML: found character '\t' that cannot start any token; indent with spaces"},
		{"rules:\n  - big-string", "line 1: rules takes fields"},
		{"later: 1\nschema_version: 2", "line 2: schema_version: this policy has version 2, and this rdblens reads up to 1"},
		{"owner: a\n---\nowner: b", "line 3: a second document"},
		{"owner: a\n# \xd7\xa2\xca\xcd", "line 2: this is not UTF-8 text"},
		{"families:\n  pattern: a", "line 1: families takes a list"},
		{"families:\n  - owner: a", "line 2: this family has no pattern"},
		{"families:\n  - pattern: *:cart", "line 2: a value that starts with * needs quotes"},
		{"families:\n  - pattern: {tag}", "line 2: pattern takes a single value"},
		{"families:\n  - pattern: \"a\\*\"", "put the pattern in single quotes"},
		{"families:\n  - pattern: “a:*”", "line 2: pattern: “a:*” is in curly quotes"},
		{"families:\n  - pattern: a\\", "line 2: pattern: "},
		{"families:\n  - pattern: a\n  - pattern: a", "line 3: the family \"a\" is already on line 2"},
		{family + "max_memroy: 1gb", `line 4: unknown field "max_memroy" in a family; did you mean "max_memory"?`},
		{family + "owner：结算", "line 4: "},
		{family + "max_growth: 0.2", `line 4: max_growth: "0.2" is not a percentage`},
		{family + "persistent: true", `line 4: persistent: "true" is not a reason`},
		{family + "until: 01/02/2027", `line 4: until: "01/02/2027" is not a date`},
		{family + "until: 2027-02-30", "is not a date"},
		{family + "rules: {min-keys: {min: 1}}", "line 4: min-keys is about the whole dump"},
		{strings.Repeat("[", 100_000), "line 1: this is nested too deeply"},
		{strings.Repeat("#\n", 600_000), "at most 1 MiB"},
	} {
		if _, err := Read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.text, err, c.want)
		}
	}
}
