package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// A Side is the settings of one result, with what a message calls it.
type Side struct {
	Name     string
	Settings report.Settings
}

// Settings fails with [report.ErrIncompatible] if two results were made with settings that differ in meaning, in an effect
// that is not among those ignored. The length of the rankings never counts.
func Settings(a, b Side, ignored report.Effect) error {
	first, firstErr := canonical(a.Settings)
	second, secondErr := canonical(b.Settings)
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return fmt.Errorf("%w: %w", report.ErrIncompatible, err)
	}
	if slices.Contains(first.Filters, "--big") {
		ignored &^= report.OnBigKeys
	}
	for _, row := range report.SettingTable {
		if ours, theirs := row.Values(&first), row.Values(&second); row.Effect&^(ignored|report.OnRankings) != 0 && !slices.Equal(ours, theirs) {
			return fmt.Errorf("%w: %s was made with %s, but %s has %s", report.ErrIncompatible, a.Name, describe(row, ours), b.Name, describe(row, theirs))
		}
	}
	return nil
}

// States is [Settings] for two states of a data set. Selections that look alike only because both are hidden will not do.
func States(before, after Side, ignored report.Effect) error {
	err := Settings(before, after, ignored)
	if err == nil && slices.ContainsFunc(after.Settings.Filters, func(flag string) bool { return strings.Contains(flag, report.HiddenText) }) {
		return fmt.Errorf("%w: the selection of %s and of %s is hidden, so they may be of different keys", report.ErrIncompatible, before.Name, after.Name)
	}
	return err
}

// canonical gives settings the one spelling that all with their meaning have.
func canonical(s report.Settings) (report.Settings, error) {
	filter, err := scan.ParseFilter(s.Filters)
	s.Filters, s.Server, s.Allocator = filter.Flags(), memory.ServerName(s.Server), cmp.Or(s.Allocator, memory.Bundled.String())
	// A report of the first release may hold any word as its eviction policy. Such lines are compared as they are.
	if config, err := memory.ReadConfig(strings.NewReader(strings.Join(s.ServerConfig, "\n"))); err == nil {
		s.ServerConfig = config.Changes()
	}
	return s, err
}

func describe(row report.Setting, values []string) string {
	switch {
	case row.Effect == report.OnSelection:
		return cmp.Or(strings.Join(values, " "), "no selection")
	case len(values) == 0:
		return "no --" + row.Flag
	}
	return "--" + row.Flag + " " + text.ShellWord(strings.Join(values, ", "))
}

// checkComparable lets groups differ, so that a policy can gain a family without losing its baseline.
func checkComparable(before, after report.Settings) error {
	return States(Side{"the old side", before}, Side{"the new side", after}, report.OnGroups)
}
