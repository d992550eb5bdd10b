package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/view"
)

const (
	testdata = "../../testdata/"
	stored   = testdata + "stored/"
)

var storedReports = []string{
	"report-v1.json", "report-v1-filtered.json.gz", "report-v1-grouped.json.gz",
	"report-v1-sharded.json.gz", "report-v1-redacted.json.gz", "report-v1-baseline.json.gz",
	"report-v1-advice.json.gz", "report-v1-modules.json.gz", "report-v1-advice-masked.json.gz", "report-v1-advice-redacted.json.gz",
}

func TestReportsOpenWhole(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../docs/schema/report.schema.json")
	check(t, err)
	for _, name := range storedReports {
		t.Run(name, func(t *testing.T) {
			saved := contentOf(t, stored+name)
			document, err := jsonschema.UnmarshalJSON(bytes.NewReader(saved))
			check(t, err)
			check(t, schema.Validate(document))

			opened, err := report.Decode(bytes.NewReader(saved))
			check(t, err)
			encoded, err := json.Marshal(opened)
			check(t, err)
			requireValues(t, "report.Decode", saved, encoded)
			requireValues(t, "rdblens report", figuresOf(t, saved), figuresOf(t, rdblens(t, "report", stored+name, "-f", "json")))

			sums, err := report.DecodeSums(bytes.NewReader(saved))
			check(t, err)
			if len(sums.Top.Memory) > 0 {
				t.Error("report.DecodeSums kept the top keys")
			}
			sums.Top, sums.Prefixes = opened.Top, opened.Prefixes
			if !reflect.DeepEqual(sums, opened) {
				t.Error("report.DecodeSums lost more than the top keys and the prefixes")
			}

			for _, format := range []string{"table", "markdown", "html", "prometheus"} {
				rdblens(t, "report", stored+name, "-f", format)
			}
		})
	}
}

// figuresOf leaves out of a report what each release derives anew: sentences, and the order of advice with all that depends on it.
func figuresOf(t *testing.T, document []byte) []byte {
	t.Helper()
	var fields map[string]json.RawMessage
	check(t, json.Unmarshal(document, &fields))
	var items []report.Advice
	if fields["advice"] != nil {
		check(t, json.Unmarshal(fields["advice"], &items))
	}
	byName := map[string]report.Advice{}
	for _, item := range items {
		name := fmt.Sprint(item.Kind, item.Pattern, item.Facts.Group, item.SavesBytes)
		byName[name] = report.Advice{Keys: item.Keys, Estimated: item.Estimated, Settings: item.Settings, Families: item.Families, Facts: item.Facts}
	}
	var err error
	fields["advice"], err = json.Marshal(byName)
	check(t, err)
	for _, derived := range []string{"insights", "splits", "relief"} {
		delete(fields, derived)
	}
	document, err = json.Marshal(fields)
	check(t, err)
	return document
}

// One run draws a report in several formats, so none of them may change it.
func TestRenderingLeavesAReportAsItWas(t *testing.T) {
	saved := map[string][]byte{
		"advice": rdblens(t, "advise", testdata+"shop.rdb", "-f", "json", "--maxmemory", "3mb", "--cluster", "40",
			"--policy", stored+"policy-v1.yaml", "--baseline", stored+"report-v1.json"),
	}
	for _, name := range storedReports {
		saved[name] = contentOf(t, stored+name)
	}
	for name, document := range saved {
		opened, err := report.Decode(bytes.NewReader(document))
		check(t, err)
		untouched, err := report.Decode(bytes.NewReader(document))
		check(t, err)
		check(t, errors.Join(
			formats.Table(io.Discard, view.ReportForTerminal(opened, 0, false), formats.Terminal{Width: 80}),
			formats.Table(io.Discard, view.ReportForTerminal(opened, 2, true), formats.Terminal{Width: 80}),
			formats.Markdown(io.Discard, view.ReportForMarkdown(opened)),
			formats.HTML(io.Discard, func(rows int) *view.Document { return view.ReportForPage(opened, rows) }),
			formats.SavedReport(io.Discard, opened),
			formats.Metrics{}.Report(io.Discard, opened),
		))
		if !reflect.DeepEqual(opened, untouched) {
			t.Errorf("%s changed as it was rendered", name)
		}
	}
}

// The patterns of undeclared families may change, so findings are compared by rule, level and owner.
func TestPoliciesKeepTheirVerdicts(t *testing.T) {
	for _, name := range []string{"policy-v1", "policy-v1-starter", "policy-v1-streams"} {
		t.Run(name, func(t *testing.T) {
			var then, now report.Findings
			check(t, json.Unmarshal(contentOf(t, stored+name+".findings.json.gz"), &then))
			check(t, json.Unmarshal(rdblens(t, "check", stored+"shop-v1.rdb.gz", "-f", "json", "--now", "2027-01-15",
				"--policy", stored+name+".yaml", "--baseline", stored+"report-v1.json"), &now))
			if now.Passed != then.Passed || !slices.Equal(now.Rules, then.Rules) {
				t.Errorf("passed = %t under %q, and was %t under %q", now.Passed, now.Rules, then.Passed, then.Rules)
			}
			if got, want := keysAtFault(&now), keysAtFault(&then); !maps.Equal(got, want) {
				t.Errorf("the keys at fault are\n%v\nand were\n%v", got, want)
			}
		})
	}
}

func keysAtFault(f *report.Findings) map[string]int64 {
	keys := map[string]int64{}
	for _, finding := range f.Findings {
		keys[fmt.Sprint(finding.Rule, "/", finding.Level, "/", finding.Owner)] += finding.Keys
	}
	return keys
}

// requireValues lets reopened have more fields than saved, and nothing else differ.
func requireValues(t *testing.T, opener string, saved, reopened []byte) {
	t.Helper()
	got, want := valuesOf(t, reopened), valuesOf(t, saved)
	var changes []string
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if got[path] != want[path] {
			changes = append(changes, fmt.Sprintf("%s was %s, and is %s", path, want[path], got[path]))
		}
	}
	if len(changes) > 0 {
		t.Errorf("%s changed %d values:\n%.2000s", opener, len(changes), strings.Join(changes, "\n"))
	}
}

// valuesOf returns each plain value of a JSON document, and the length of each list, by its path.
func valuesOf(t *testing.T, document []byte) map[string]string {
	t.Helper()
	values := map[string]string{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				visit(path+"."+name, field)
			}
		case []any:
			values[path] = fmt.Sprint("a list of ", len(value))
			for i, item := range value {
				visit(fmt.Sprintf("%s[%d]", path, i), item)
			}
		default:
			values[path] = fmt.Sprintf("%#v", value)
		}
	}
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	check(t, err)
	visit("", root)
	return values
}

// rdblens returns the standard output of a run that succeeds, or that fails a check.
func rdblens(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := cli.Run(t.Context(), args, &console.Env{Stdout: &stdout, Stderr: &stderr, Getenv: os.Getenv, Now: time.Now})
	if code > 1 || stdout.Len() == 0 {
		t.Fatalf("rdblens %q: exit code %d\n%s", args, code, &stderr)
	}
	return stdout.Bytes()
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	if filepath.Ext(path) != ".gz" {
		return data
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	check(t, err)
	data, err = io.ReadAll(text)
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
