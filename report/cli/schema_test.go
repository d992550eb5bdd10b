package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/policy"
)

const (
	reportSchema = "../../docs/schema/report.schema.json"
	policySchema = "../../docs/schema/policy.schema.json"
	serverDumps  = "../../testdata/servers/"
	storedPolicy = "../../testdata/stored/policy-v1.yaml"
)

// outputOf runs a command line in this process, and returns its standard output whatever the exit code.
func outputOf(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	Run(t.Context(), args, &console.Env{Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }, Now: time.Now})
	if stdout.Len() == 0 {
		t.Fatalf("%q wrote nothing: %s", args, &stderr)
	}
	return stdout.Bytes()
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// validator returns a function that holds JSON to the schema at path.
func validator(t *testing.T, path string) func([]byte) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(document)
	}
}

func TestReportsMeetTheirSchema(t *testing.T) {
	validate := validator(t, reportSchema)
	all := serverDumps + "redis-8.8.0-all.rdb"
	cut := filepath.Join(t.TempDir(), "cut.rdb")
	if whole := contentOf(t, all); os.WriteFile(cut, whole[:len(whole)/2], 0o666) != nil {
		t.Fatal("cannot write", cut)
	}
	for _, args := range [][]string{
		{all},
		{serverDumps + "redis-8.8.0-edge.rdb"},
		{serverDumps + "redis-8.8.0-empty.rdb"},
		{serverDumps + "redis-6.2.6-lfu.rdb", "--redact"},
		{serverDumps + "redis-8.8.0-cluster.rdb", serverDumps + "valkey-9.1.0-cluster.rdb", "--shards"},
		{all, "--policy", storedPolicy, "--no-ttl", "--baseline", serverDumps + "redis-7.2.11-all.rdb"},
		{"../../testdata/aof/redis-8.8.0-appendonlydir"},
		{all, "--maxmemory", "1mb", "--cluster", "3", "--baseline", serverDumps + "redis-8.8.0-edge.rdb"},
		{cut, "--partial"},
	} {
		saved := outputOf(t, append([]string{"report", "-f", "json"}, args...)...)
		if err := validate(saved); err != nil {
			t.Errorf("%q: %v", args, err)
		}
		if _, err := report.Decode(bytes.NewReader(saved)); err != nil {
			t.Errorf("%q does not open again: %v", args, err)
		}
		if validate(bytes.Replace(saved, []byte(`"memory_bytes"`), []byte(`"memory"`), 1)) == nil {
			t.Errorf("%q: the schema does not miss a field", args)
		}
	}
}

// The schema lets unknown fields pass, so validation alone would not notice one that it leaves out.
func TestReportSchemaNamesEveryField(t *testing.T) {
	schema, seen := string(contentOf(t, reportSchema)), map[reflect.Type]bool{reflect.TypeFor[time.Time](): true}
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
			typ = typ.Elem()
		}
		if typ.Kind() != reflect.Struct || seen[typ] {
			return
		}
		seen[typ] = true
		for field := range typ.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && !strings.Contains(schema, `"`+name+`": {`) {
				t.Errorf("the schema lacks %s of %s", name, typ)
			}
			visit(field.Type)
		}
	}
	visit(reflect.TypeFor[report.Report]())
}

func TestPolicySchemaAgreesWithTheReader(t *testing.T) {
	validate := validator(t, policySchema)
	valid := map[string]bool{
		string(contentOf(t, storedPolicy)):                                          true,
		string(outputOf(t, "check", "--init", serverDumps+"redis-8.8.0-all.rdb")):   true,
		string(outputOf(t, "check", "--init", serverDumps+"redis-8.8.0-empty.rdb")): true,

		"rules: {big-string: {max: 10 KB}, min-keys: off}":   true,
		"rules: {big-strings: off}":                          false,
		"rules: {big-string: {max: ten}}":                    false,
		"rules: {max-dump-age: error}":                       false,
		"families: [{owner: a}]":                             false,
		"families: [{pattern: a, max_growth: 0.2}]":          false,
		"families: [{pattern: a, persistent: true}]":         false,
		"families: [{pattern: a, rules: {min-keys: error}}]": false,
		"schema_version: 2":                                  false,
	}
	for _, page := range []string{"policy.md", "recipes.md"} {
		for _, block := range strings.Split(string(contentOf(t, "../../docs/"+page)), "```yaml\n")[1:] {
			text, _, _ := strings.Cut(block, "```")
			valid[text] = true
		}
	}
	for text, want := range valid {
		document, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		_, readErr := policy.Read(strings.NewReader(text))
		if schemaErr := validate(document); (schemaErr == nil) != want || (readErr == nil) != want {
			t.Errorf("%s\nthe schema says %v, and the reader %v", text, schemaErr, readErr)
		}
	}
}
