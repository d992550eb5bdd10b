package scan

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/values"
)

// Compile returns the tests that a key must pass, cheapest first. An error names the flag at fault.
// It only checks the syntax of Rows, since their test takes a pass over the dumps.
func (f Filter) Compile(separator string) (Selector, error) {
	types, err := typeTest(f.Types)
	if err != nil {
		return Selector{}, fmt.Errorf("--type: %w", err)
	}
	compileFamily := func(pattern string) (*keyname.Pattern, error) {
		return keyname.CompilePattern(report.Pattern(pattern), separator)
	}
	if _, err := nameTest(f.Rows, compileFamily); err != nil {
		return Selector{}, fmt.Errorf("--row: %w", err)
	}
	families, err := nameTest(f.Families, compileFamily)
	if err != nil {
		return Selector{}, fmt.Errorf("--family: %w", err)
	}
	regexps, err := nameTest(f.Regexps, regexp.Compile)
	if err != nil {
		return Selector{}, fmt.Errorf("--regex: %w", err)
	}
	match, _ := nameTest(f.Match, compileGlob)
	exclude, _ := nameTest(f.Exclude, compileGlob)
	search, err := values.NewSearch(f.Contains, f.ContainsRegexps, f.IgnoreCase)
	if err != nil {
		return Selector{}, err
	}

	s := Selector{ByIdleTime: f.IdleOver > 0, Search: search, Families: family.Options{Separator: separator}}
	when := func(set bool, tests *Tests, test Test) {
		if set {
			*tests = append(*tests, test)
		}
	}
	when(len(f.DBs) > 0, &s.Head, func(k *Key) bool { return slices.Contains(f.DBs, k.DB) })
	when(len(f.Types) > 0, &s.State, types)
	when(f.NoTTL, &s.State, func(k *Key) bool { return !k.Expires })
	when(f.Expired, &s.State, func(k *Key) bool { return k.Expired })
	when(f.ExpiresWithin > 0, &s.State, func(k *Key) bool { return k.Expires && !k.Expired && k.TTLMs <= f.ExpiresWithin.Milliseconds() })
	isIdle := func(k *Key) bool { return k.Idle > int64(f.IdleOver/time.Second) }
	when(f.IdleOver > 0, &s.State, isIdle)
	when(f.IdleOver > 0, &s.Size, isIdle) // again, since only the value tells whether the time is true
	when(len(f.Match) > 0, &s.Head, match)
	when(len(f.Exclude) > 0, &s.Head, func(k *Key) bool { return !exclude(k) })
	when(len(f.Families) > 0, &s.Head, families)
	when(len(f.Regexps) > 0, &s.Head, regexps)
	when(f.MinMemory > 0, &s.Size, func(k *Key) bool { return k.Cost.Bytes >= f.MinMemory })
	when(f.MinElements > 0, &s.Size, func(k *Key) bool { return k.Elements >= f.MinElements })
	when(f.Big, &s.Size, func(k *Key) bool { return k.Big })
	return s, nil
}

func compileGlob(pattern string) (*keyname.Glob, error) {
	return keyname.CompileGlob(pattern), nil
}

type matcher interface {
	Match(name []byte) bool
}

// nameTest passes a key whose name matches any of the patterns.
func nameTest[M matcher](patterns []string, compile func(string) (M, error)) (Test, error) {
	matchers := make([]matcher, len(patterns))
	for i, pattern := range patterns {
		m, err := compile(pattern)
		if err != nil {
			return nil, err
		}
		matchers[i] = m
	}
	return func(k *Key) bool {
		return slices.ContainsFunc(matchers, func(m matcher) bool { return m.Match(k.Key) })
	}, nil
}
