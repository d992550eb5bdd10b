package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A RowError says that a pattern in [Filter.Rows] is not a row of the report.
type RowError struct {
	Pattern report.Pattern
	Near    []report.Pattern // rows that may have been meant
}

func (e *RowError) Error() string {
	message := "--row " + text.Printable(text.ShellWord(string(e.Pattern))) + ": the report has no such row"
	if len(e.Near) == 0 {
		return message
	}
	near := make([]string, len(e.Near))
	for i, row := range e.Near {
		near[i] = text.ShellWord(string(row))
	}
	return fmt.Sprintf("%s; did you mean %s?", message, text.Alternatives(near))
}

// FindRows learns which keys are in the rows of o's filter, and must come before [Open] if there are any.
// It has gather analyse all the dumps with no filter. Fewer names may fold in other ways, and a filter must only narrow a row.
//
// It returns a [RowError] for a row that is missing. The options can be used
// even then, and select for that row the names that fit its pattern.
func (o *Options) FindRows(gather func(Options) (*Analysis, error)) error {
	whole := *o
	whole.Filter, whole.Listed, whole.rows, whole.Top, whole.Owners, whole.Advise = scan.Filter{}, nil, nil, 0, nil, false
	a, err := gather(whole)
	if err != nil {
		return err
	}
	rows := a.summary.Classifier()
	var tests []func(name []byte) bool
	var missing error
	for _, row := range o.selectedRows() {
		test := rows.Select(row)
		if test == nil {
			pattern, err := keyname.CompilePattern(row, o.Separator)
			if err != nil {
				return fmt.Errorf("--row: %w", err)
			}
			test, missing = pattern.Match, cmp.Or[error](missing, &RowError{row, rows.Near(row)})
		}
		tests = append(tests, test)
	}
	o.rows = func(k *scan.Key) bool {
		return slices.ContainsFunc(tests, func(test func([]byte) bool) bool { return test(k.Key) })
	}
	return missing
}

// Selector returns the tests that a key must pass.
func (o *Options) Selector() (scan.Selector, error) {
	s, err := o.Filter.Compile(o.Separator)
	if o.Listed != nil {
		s.Listed, s.Head = o.Listed, append(s.Head, o.Listed.Has)
	} else if len(o.Filter.KeysFrom) > 0 {
		return s, errors.New("the filter has lists of keys, which have not been read")
	}
	if err != nil || len(o.Filter.Rows) == 0 {
		return s, err
	}
	if o.rows == nil {
		return s, errors.New("the filter has rows, so FindRows must come before Open")
	}
	s.State = append(s.State, o.rows) // a name's row depends on the rest of its dump
	return s, nil
}

// FamilyOptions makes a group of each selected row, since its keys alone may be too few to fold as they did among all.
func (o *Options) FamilyOptions() family.Options {
	rows := slices.DeleteFunc(o.selectedRows(), report.Pattern.IsRemainder)
	slices.SortFunc(rows, keyname.NarrowerFirst)
	return family.Options{Separator: o.Separator, Depth: o.Depth, Groups: slices.Concat(o.Groups, rows)}
}

func (o *Options) selectedRows() (rows []report.Pattern) {
	for _, row := range o.Filter.Rows {
		rows = append(rows, report.Pattern(row))
	}
	return rows
}
