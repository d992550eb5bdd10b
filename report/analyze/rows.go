package analyze

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A RowError says that a pattern in [Filter.Rows] is not a row of the report.
type RowError struct {
	Pattern string
	Near    []string // rows that may have been meant
}

func (e *RowError) Error() string {
	message := "--row " + text.Printable(text.ShellWord(e.Pattern)) + ": the report has no such row"
	if len(e.Near) == 0 {
		return message
	}
	near := make([]string, len(e.Near))
	for i, row := range e.Near {
		near[i] = text.ShellWord(row)
	}
	return fmt.Sprintf("%s; did you mean %s?", message, text.Alternatives(near))
}

// FindRows learns which keys are in the rows of o's filter, and must come before [Open] if there are any.
// It has gather analyse all the dumps under the options that it is given: those of o without the rows
// and, if that leaves a row missing, with no filter at all.
//
// It returns a [RowError] for a row that is still missing. The options can be used
// even then, and select for that row the names that fit its pattern.
func (o *Options) FindRows(gather func(Options) (*Analysis, error)) error {
	first := *o
	first.Filter.Rows, first.rows, first.Top, first.Owners, first.Advise = nil, nil, 0, nil, false
	passes := []Options{first}
	if len(first.Filter.Flags()) > 0 {
		first.Filter = scan.Filter{}
		passes = append(passes, first)
	}
	var tests []func(name []byte) bool
	var rows *family.Classifier
	missing := slices.Clone(o.Filter.Rows)
	for i := 0; i < len(passes) && len(missing) > 0; i++ {
		a, err := gather(passes[i])
		if err != nil {
			return err
		}
		rows = a.summary.Classifier()
		missing = slices.DeleteFunc(missing, func(pattern string) bool {
			test := rows.Select(pattern)
			if test != nil {
				tests = append(tests, test)
			}
			return test != nil
		})
	}
	for _, text := range missing {
		pattern, err := keyname.CompilePattern(text, o.Separator)
		if err != nil {
			return fmt.Errorf("--row: %w", err)
		}
		tests = append(tests, pattern.Match)
	}
	o.rows = func(k *scan.Key) bool {
		return slices.ContainsFunc(tests, func(test func([]byte) bool) bool { return test(k.Key) })
	}
	if len(missing) > 0 {
		return &RowError{missing[0], rows.Near(missing[0])}
	}
	return nil
}

// selector returns the tests that a key must pass.
func (o *Options) selector() (scan.Selector, error) {
	s, err := o.Filter.Compile(o.Separator)
	if err != nil || len(o.Filter.Rows) == 0 {
		return s, err
	}
	if o.rows == nil {
		return s, errors.New("the filter has rows, so FindRows must come before Open")
	}
	s.Head = append(s.Head, o.rows)
	return s, nil
}

// familyOptions makes a group of each selected row, since its keys alone may be too few to fold as they did among all.
func (o *Options) familyOptions() family.Options {
	rows := slices.DeleteFunc(slices.Clone(o.Filter.Rows), func(pattern string) bool { return strings.HasSuffix(pattern, "**") })
	slices.SortFunc(rows, keyname.NarrowerFirst)
	return family.Options{Separator: o.Separator, Depth: o.Depth, Groups: slices.Concat(o.Groups, rows)}
}
