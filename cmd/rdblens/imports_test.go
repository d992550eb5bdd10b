package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/rdblens/rdblens/"

// ownImports returns, for each package of the program, the others that it depends on, however indirectly.
func ownImports(t *testing.T) map[string][]string {
	t.Helper()
	listing, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{join .Deps \" \"}}", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		var own []string
		for path := range strings.FieldsSeq(line) {
			if name, ours := strings.CutPrefix(path, module); ours {
				own = append(own, name)
			}
		}
		if len(own) > 0 {
			imports[own[0]] = own[1:]
		}
	}
	return imports
}

// mustNotUse lists the imports that would tangle the program, beyond the cycles that the compiler refuses.
var mustNotUse = []struct{ why, packages, imports string }{
	{"decoding knows nothing of results", "parser parser/input parser/module", "report"},
	{"results are plain data", "report", "parser report/"},
	{"a saved report is shown as its dump would be", "report/internal/insight report/internal/view report/internal/formats", "parser"},
	{"the sums do not depend on how they are shown", "report/analyze report/policy", "report/internal/view report/internal/formats report/internal/console"},
}

func TestImportsRunOneWay(t *testing.T) {
	imports := ownImports(t)
	for _, rule := range mustNotUse {
		for name := range strings.FieldsSeq(rule.packages) {
			for prefix := range strings.FieldsSeq(rule.imports) {
				if i := slices.IndexFunc(imports[name], func(path string) bool { return strings.HasPrefix(path, prefix) }); i >= 0 {
					t.Errorf("%s depends on %s, but %s", name, imports[name][i], rule.why)
				}
			}
		}
	}
}
