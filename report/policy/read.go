package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

const maxPolicyBytes = 1 << 20

// Read loads a policy from at most 1 MiB of YAML. An error names the line of the fault.
func Read(r io.Reader) (*Policy, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, encoding.BOMOverride(transform.Nop)), maxPolicyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPolicyBytes {
		return nil, errors.New("a policy may be at most 1 MiB; is this the right file?")
	}
	// The YAML parser counts some CRLFs as two lines.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, errorAt(i+1, "this is not UTF-8 text; save the policy as UTF-8")
		}
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	if root.kind == empty {
		return nil, errors.New(`the policy is empty; "rdblens check --init DUMP" writes one to start from`)
	}
	p := Default()
	if err := p.read(root); err != nil {
		return nil, err
	}
	return p, nil
}

// readers say how to read each field that a mapping may have.
type readers map[string]func(*field) error

// readFields refuses any other field, since a misspelt limit would otherwise hold nothing.
func (f *field) readFields(known readers) error {
	names := func() []string { return slices.Sorted(maps.Keys(known)) }
	if f.value.kind != mapping && f.value.kind != empty {
		return errorAt(f.line, `%s takes fields written as "name: value", from among %s`, f.name, strings.Join(names(), ", "))
	}
	for i := range f.value.fields {
		child := &f.value.fields[i]
		read := known[child.name]
		if read == nil {
			return errorAt(child.line, "unknown field %.60q in %s; %s", child.name, f.name, hintFor(child.name, names()))
		}
		if err := read(child); err != nil {
			return err
		}
	}
	return nil
}

// into returns a reader that parses a field's single value into target.
func into[T any](target *T, parse func(string) (T, error)) func(*field) error {
	return func(f *field) (err error) {
		switch {
		case f.value.kind == mapping || f.value.kind == list:
			return errorAt(f.line, "%s takes a single value; if it starts with { or [, put it in quotes", f.name)
		case f.value.text == "":
			return errorAt(f.line, "%s has no value", f.name)
		}
		*target, err = parse(f.value.text)
		if err != nil {
			return errorAt(f.line, "%s: %w", f.name, err)
		}
		return nil
	}
}

func (p *Policy) read(root *node) error {
	// The version comes first: a later one may have fields that this one would call misspelt.
	readVersion := into(new(int64), parseVersion)
	if version := root.field("schema_version"); version != nil {
		if err := readVersion(version); err != nil {
			return err
		}
	}
	overrides := noOverrides()
	err := (&field{"the policy", root.line, root}).readFields(readers{
		"schema_version":      readVersion,
		"separator":           into(&p.Separator, func(text string) (string, error) { return text, nil }),
		"owner":               into(&p.Owner, parseOwner),
		"check_library_names": into(&p.CheckLibraryNames, parseSwitch),
		"rules":               func(f *field) error { return readRules(f, &overrides, false) },
		"families":            p.readFamilies,
	})
	if err != nil {
		return err
	}
	for r := range ruleCount {
		p.Rules[r] = p.Rules[r].With(overrides[r])
	}
	for _, f := range p.Families {
		if _, err := keyname.CompilePattern(f.Pattern, p.Separator); err != nil {
			return errorAt(f.Line, "pattern: %w", err)
		}
	}
	return nil
}

func readRules(f *field, overrides *ruleSettings, ofFamily bool) error {
	known := readers{}
	for r := range ruleCount {
		known[r.String()] = func(f *field) error {
			if ofFamily && r.IsAboutWhole() {
				return errorAt(f.line, "%s is about the whole dump; move it to the rules at the top", r)
			}
			return readRule(f, r, &overrides[r], ofFamily)
		}
	}
	return f.readFields(known)
}

func readRule(f *field, r rule, s *ruleSetting, ofFamily bool) error {
	limits := r.Fields()
	if ofFamily && r.IsBudget() {
		limits = nil // a family's budget has one spelling, as max_memory and the like
	}
	known := readers{"level": into(&s.Level, parseLevel)}
	for i, limit := range limits {
		known[limit.Name] = into(&s.Limits[i], limit.Parse)
	}
	if f.value.kind == mapping {
		if err := f.readFields(known); err != nil {
			return err
		}
	} else if err := known["level"](f); err != nil {
		return cmp.Or(limitInPlaceOfLevel(f, limits), err)
	}
	s.NeedsNoLimit = r == ruleStuckGroup && !ofFamily && s.Limits == noLimits
	needsLimit := r.IsAboutWhole() && r != ruleMaxUnevictable // a level alone would check nothing
	if needsLimit && s.Level != levelOff && s.Limits == noLimits {
		return errorAt(f.line, "%s needs its limit, as {%s: ...}", r, limits[0].Name)
	}
	return nil
}

// limitInPlaceOfLevel explains a mistake such as "big-string: 10kb", and returns nil for any other.
func limitInPlaceOfLevel(f *field, limits []ruleField) error {
	isLimit := func(limit ruleField) bool {
		_, err := limit.Parse(f.value.text)
		return err == nil
	}
	if at := slices.IndexFunc(limits, isLimit); at >= 0 {
		return errorAt(f.line, "%s takes a level here; write a limit as {%s: %s}", f.name, limits[at].Name, f.value.text)
	}
	return nil
}

func (p *Policy) readFamilies(f *field) error {
	if f.value.kind != list && f.value.kind != empty {
		return errorAt(f.line, `families takes a list, each item starting with "- pattern:"`)
	}
	lines := map[string]int{}
	for _, item := range f.value.items {
		entry, err := readFamily(item)
		if err != nil {
			return err
		}
		if line, seen := lines[string(entry.Pattern)]; seen {
			return errorAt(entry.Line, "the family %q is already on line %d, and only the first match counts", entry.Pattern, line)
		}
		lines[string(entry.Pattern)] = entry.Line
		p.Families = append(p.Families, entry)
	}
	return nil
}

func readFamily(item *node) (policyFamily, error) {
	f := policyFamily{Overrides: noOverrides()}
	budget := func(r rule) func(*field) error {
		return into(&f.Overrides[r].Limits[mainLimit], r.Fields()[mainLimit].Parse)
	}
	err := (&field{"a family", item.line, item}).readFields(readers{
		"pattern":    into(&f.Pattern, parsePattern),
		"owner":      into(&f.Owner, parseOwner),
		"persistent": into(&f.Persistent, parseReason),
		"max_memory": budget(ruleMaxMemory),
		"max_keys":   budget(ruleMaxKeys),
		"max_growth": budget(ruleMaxGrowth),
		"rules":      func(rules *field) error { return readRules(rules, &f.Overrides, true) },
		"until":      into(&f.LapsesAt, parseUntil),
	})
	if err != nil {
		return f, err
	}
	if f.Pattern == "" {
		return f, errorAt(item.line, "this family has no pattern")
	}
	if until := item.field("until"); until != nil {
		f.Until = until.value.text
	}
	f.Line = item.field("pattern").line
	return f, nil
}

func parseVersion(text string) (int64, error) {
	version, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil || version < 1:
		return 0, fmt.Errorf("%q is not a version; write %d", text, schemaVersion)
	case version > schemaVersion:
		return 0, fmt.Errorf("this policy has version %d, and this rdblens reads up to %d; upgrade rdblens to use it",
			version, schemaVersion)
	}
	return version, nil
}

func parseLevel(text string) (report.Level, error) {
	switch level := report.Level(strings.ToLower(text)); level {
	case report.LevelError, report.LevelWarning, levelOff:
		return level, nil
	case "false": // what a YAML 1.1 tool makes of off
		return levelOff, nil
	}
	return "", fmt.Errorf("%q is not a level; %s", text, hintFor(text, []string{"error", "warning", "off"}))
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

func parsePattern(text string) (report.Pattern, error) {
	if first, _ := utf8.DecodeRuneInString(text); first == '“' || first == '‘' {
		return "", fmt.Errorf("%s is in curly quotes; use straight ones", text)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", fmt.Errorf(`%q holds a control character; write it as \xHH, in single quotes`, text)
	}
	return report.Pattern(text), nil
}

func parseOwner(text string) (string, error) {
	owner := strings.TrimSpace(text)
	if strings.ContainsFunc(owner, unicode.IsControl) {
		return "", fmt.Errorf("%q is not a name on one line", text)
	}
	return owner, nil
}

func parseReason(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "true", "false", "yes", "no", "on", "off":
		return false, fmt.Errorf("%q is not a reason; say why these keys need no TTL, or leave the field out", text)
	}
	return true, nil
}

// parseUntil returns the moment at which an exception lapses. A date holds to its end, in UTC.
func parseUntil(text string) (time.Time, error) {
	if day, err := time.Parse("2006-1-2", strings.ReplaceAll(text, "/", "-")); err == nil {
		return day.AddDate(0, 0, 1), nil
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return moment, nil
	}
	return time.Time{}, fmt.Errorf("%q is not a date; write year, month and day, as in 2027-03-31", text)
}
