package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// requireCurrent compares a file with what it should hold, or rewrites it under -update.
func requireCurrent(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is stale (%v); run go test ./report/cli -update", path, err)
	}
}

// The reference is drawn from the definitions, below the hand-written top of the page.
func TestCommandReferenceIsCurrent(t *testing.T) {
	const path, mark = "../../docs/commands.md", "<!-- The rest is written by: go test ./report/cli -update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	top, _, _ := strings.Cut(string(page), mark)
	requireCurrent(t, path, top+mark+reference())
}

func reference() string {
	var b strings.Builder
	b.WriteString("\n## Exit codes\n\n| Code | Meaning |\n|---|---|\n")
	for _, c := range exitCodes {
		fmt.Fprintf(&b, "| %d | %s |\n", c.code, c.meaning)
	}
	firstWith := map[string]string{} // the command that first had a table of flags
	for _, c := range commands() {
		fmt.Fprintf(&b, "\n## %s\n\n```\n%s\n```\n\n", c.name, c.usage())
		for _, paragraph := range c.paragraphs() {
			if paragraph = strings.TrimSpace(strings.TrimPrefix(paragraph, aboutInputs)); paragraph != "" {
				b.WriteString(paragraph + "\n\n")
			}
		}
		b.WriteString("```sh\n" + exampleText(c.examples, "") + "```\n")
		groups, _ := c.flags()
		for _, set := range groups.sets {
			table := flagTable(set)
			if first, seen := firstWith[table]; seen {
				title, _, _ := strings.Cut(set.Name(), " (")
				fmt.Fprintf(&b, "\n%s: as for [%s](#%[2]s).\n", title, first)
				continue
			}
			firstWith[table] = c.name
			b.WriteString("\n" + table)
		}
	}
	return b.String()
}

func flagTable(set *pflag.FlagSet) string {
	table := "| " + set.Name() + " | |\n|---|---|\n"
	set.VisitAll(func(f *pflag.Flag) {
		syntax, usage := describeFlag(f)
		table += fmt.Sprintf("| `%s` | %s |\n", syntax, usage)
	})
	return table
}

// A README shows the start of what its first command prints.
func TestReadmesShowRealOutput(t *testing.T) {
	t.Chdir("../..")
	sections := strings.SplitAfter(string(outputOf(t, "advise", "testdata/shop.rdb", "--top", "3")), "\n\n")
	want := "```text\n" + strings.TrimSpace(strings.Join(sections[:4], "")) + "\n```"
	for _, path := range []string{"README.md", "README.zh-CN.md"} {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		shown := regexp.MustCompile("(?s)```text\n.*?```").Find(page)
		if shown == nil {
			t.Fatalf("%s shows no output", path)
		}
		requireCurrent(t, path, strings.Replace(string(page), string(shown), want, 1))
	}
}
