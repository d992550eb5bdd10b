package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// checkSelection refuses a selection that takes more than its author can have seen, for an action that removes data.
func checkSelection(action Action, f *scan.Filter) error {
	for _, pattern := range slices.Concat(f.Rows, f.Families, f.Match) {
		if before, found := strings.CutSuffix(pattern, "**"); found && !endsInEscape(before) {
			return fmt.Errorf("%s is a remainder pattern, which stands for keys of many families that a report does not name; "+
				"name the families to %s, or use --match with a single * for a whole prefix", text.ShellWord(pattern), action)
		}
	}
	switch {
	case !selectsEverything(f):
		return nil
	case action == Expire:
		return errors.New("plan expire needs a selection that spares some keys, such as --row 'cache:*', since every key that it takes will go")
	case action == Trim:
		return errors.New("plan trim needs a selection that spares some keys, such as --row 'events:*' or --type stream")
	}
	return errors.New("plan delete needs a selection that spares some keys, such as --row 'session:*' or --big; " +
		"to empty a server, use FLUSHALL ASYNC")
}

func endsInEscape(pattern string) bool {
	return (len(pattern)-len(strings.TrimRight(pattern, `\`)))%2 == 1
}

// selectsEverything also sees through conditions that every key meets, such as --match '*' or --min-elements 1.
func selectsEverything(f *scan.Filter) bool {
	const leastKeyMemory = 16
	narrowsByValue := len(f.Types) > 0 || len(f.DBs) > 0 || f.MinMemory > leastKeyMemory || f.MinElements > 1 ||
		f.Big || f.NoTTL || f.Expired || f.ExpiresWithin > 0 || f.IdleOver > 0
	// An empty --exclude is what an unset shell variable leaves.
	excludes := slices.ContainsFunc(f.Exclude, func(glob string) bool { return glob != "" })
	return !narrowsByValue && !excludes && len(f.Families)+len(f.Rows)+len(f.KeysFrom) == 0 &&
		acceptsAnyName(f.Match, globMatches) && acceptsAnyName(f.Regexps, regexpMatches)
}

// acceptsAnyName tries patterns on names that have nothing in common.
func acceptsAnyName(patterns []string, matches func(pattern, name string) bool) bool {
	for _, name := range []string{"a", "7", "Z", ":", "_", "é", "user:1:cart", strings.Repeat("x", 300)} {
		if len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) }) {
			return false
		}
	}
	return true
}

func globMatches(pattern, name string) bool {
	return keyname.CompileGlob(pattern).Match([]byte(name))
}

func regexpMatches(pattern, name string) bool {
	matched, _ := regexp.MatchString(pattern, name) // analyze reports a bad pattern
	return matched
}

// CheckWholeDump is for a selection that has taken every key. If it only says what to leave out, it was most likely mistyped.
func (o *Options) CheckWholeDump(f scan.Filter) error {
	if f.Exclude, f.DBs = nil, nil; o.Action != Delete && o.Action != Expire {
		return nil
	}
	if err := checkSelection(o.Action, &f); err != nil {
		return fmt.Errorf("--exclude and --db leave out no key of this dump, and %w", err)
	}
	return nil
}
