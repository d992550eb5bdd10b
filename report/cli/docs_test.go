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
	tables := flagTables{}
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
			b.WriteString("\n" + tables.describe(c.name, set))
		}
	}
	return b.String()
}

// flagTables holds, for each row and each whole table of the reference, the command that had it first.
type flagTables map[string]string

// describe returns a table of flags. Those that an earlier command has explained are only named, with a link.
func (first flagTables) describe(command string, set *pflag.FlagSet) string {
	var all, fresh string
	var earlier []string
	shared := map[string][]string{}
	set.VisitAll(func(f *pflag.Flag) {
		syntax, usage := describeFlag(f)
		row := fmt.Sprintf("| `%s` | %s |\n", syntax, usage)
		all += row
		other, seen := first[row]
		if !seen {
			first[row] = command
			fresh += row
			return
		}
		if shared[other] == nil {
			earlier = append(earlier, other)
		}
		shared[other] = append(shared[other], "`--"+f.Name+"`")
	})
	title, _, _ := strings.Cut(set.Name(), " (")
	if other, seen := first[set.Name()+all]; seen {
		return fmt.Sprintf("%s: as for [%s](#%[2]s).\n", title, other)
	}
	if fresh == all {
		first[set.Name()+all] = command
	}
	var repeats []string
	for _, other := range earlier {
		repeats = append(repeats, fmt.Sprintf("%s, as for [%s](#%[2]s)", strings.Join(shared[other], ", "), other))
	}
	if fresh == "" {
		return title + ": " + strings.Join(repeats, "; ") + ".\n"
	}
	table := "| " + set.Name() + " | |\n|---|---|\n" + fresh
	if repeats != nil {
		table += "\nAlso " + strings.Join(repeats, "; ") + ".\n"
	}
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
