package dataset_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const expiring = "\xfc\x00\x00\x00\x00\x00\x02\x00\x00" // in 2039

// awkwardNames each mean something in one of the formats.
var awkwardNames = []string{
	"first", "", " ", "two  words ", `"`, "'", "'x", `a"b`, `\`, "a,b", "a;b", "\t", "=1+1", "line\nbreak", "\r\n", "\xff\xfe", "\xfb", "用户", "007",
	"key", "#key 0 0 spared", `{"key":"spared"}`, strings.Repeat("long", 200_000),
}

func TestEveryListingSelectsItsKeys(t *testing.T) {
	names := slices.Concat(awkwardNames, numbered("user:", 0, 20_000)) // which fill a page of Parquet
	dump := dumpOf(t, stringKeys("", names...), stringKeys(expiring, "spared", "x", `\xff\xfe`, "7"),
		"\xfe\x03", stringKeys(expiring, "first"), stringKeys("", "elsewhere"))
	for command, wantAlso := range map[string]string{
		"plan delete": "", "keys -f jsonl": "", "keys -f csv": "", "keys -f table": "", "keys -f parquet": "", "keys --columns key,memory,db": "",
		// A list with no databases takes its names in all.
		"keys": "first", "keys -0": "first", "keys --columns key": "first", "keys -f jsonl --columns key": "first",
	} {
		list := tempFile(t, "list", rdblens(t, append(strings.Fields(command), "--no-ttl", dump)...))
		want := strings.Join(slices.Concat(names, strings.Fields(wantAlso), []string{"elsewhere", ""}), "\x00")
		if got := rdblens(t, "keys", "-0", "--keys-from", list, dump); got != want {
			t.Errorf("%s: got %d keys, want %d", command, strings.Count(got, "\x00"), strings.Count(want, "\x00"))
		}
	}
}

func TestListsAsUsersSaveThem(t *testing.T) {
	dump := dumpOf(t, stringKeys("", "a", "b c", "é", "spared", ""))
	const want = "a\n\"b c\"\né\n"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, list := range []string{
		want, "\n  a \n\n\"b c\"\né", "db,key\n0,a\n0, b c\n,\n  \n0,é\n", "sep=;\nDB;Key;note\n0;a;x\n0;\"b c\";\n0;é;\n", "key\tdb\na\t0\nb c\t0\né\t0\n",
		`{"db":0,"key":"a","status":"removed","changes":[]}` + "\n\n{\n \"key\": \"b c\"\n}\n" + `{"key":"\u00e9"}`,
		`[{"key":"a"},{"key":"b c"},{"key":"é"}]`, rdblens(t, "plan", "delete", "--regex", "^.{1,3}$", dump),
	} {
		wide, _ := utf16.String(list)
		for _, saved := range []string{list, "\ufeff" + strings.ReplaceAll(list, "\n", "\r\n"), wide} {
			if got, stderr, _ := run(t, saved, "keys", "--keys-from", "-", dump); got != want {
				t.Errorf("%.60q selects %q\n%s", saved, got, stderr)
			}
		}
	}
	if got := rdblens(t, "keys", "--keys-from", tempFile(t, "empty", ""), dump); got != "" {
		t.Errorf("an empty list selects %q", got)
	}
}

func TestDoubtfulListsAreRefused(t *testing.T) {
	dump := dumpOf(t, stringKeys("", "a", "\xff"))
	plan, parquet := rdblens(t, "plan", "delete", "--match", "a", dump), rdblens(t, "keys", "-f", "parquet", dump)
	for list, cause := range map[string]string{
		plan[:len(plan)-10]:                     "cut short",
		parquet[:len(parquet)-1]:                "damaged",
		parquet[:30] + "\xaa" + parquet[31:]:    "damaged",
		"a\nb c\n":                              "line 2: this is not one name",
		"\"a\n":                                 "no closing quote",
		"db,key\r0,a\r":                         "CR alone",
		"```\n{\"key\":\"a\"}\n```\n":           "line 2: this is not one name",
		"key\na\n":                              "header of a CSV",
		"db,key\n0,\\xff\n":                     "key_base64",
		"db,key\nzero,a\n":                      "line 2: the database",
		`{"key":"a"}` + "\n" + `{"key":"b`:      "object 2",
		rdblens(t, "-f", "json", dump):          "no column named key",
		rdblens(t, "export", "-f", "rdb", dump): "it is a dump",
	} {
		if stdout, stderr, code := run(t, "", "keys", "--keys-from", tempFile(t, "list", list), dump); code != 2 || stdout != "" || !strings.Contains(stderr, cause) {
			t.Errorf("%.40q: exit code %d and %q, want %q", list, code, stderr, cause)
		}
	}
}
