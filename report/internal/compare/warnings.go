package compare

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// diffWarnings returns the warnings of both sides, and those about comparing them.
func diffWarnings(before, after *report.Report) []report.Warning {
	return appendUnseen([]report.Warning{}, slices.Concat(comparisonWarnings(before, after), before.Warnings, after.Warnings))
}

func appendUnseen(warnings, more []report.Warning) []report.Warning {
	for _, warning := range more {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// comparisonWarnings names the causes of change that lie outside the data.
func comparisonWarnings(before, after *report.Report) []report.Warning {
	var warnings []report.Warning
	warn := func(code, format string, args ...any) {
		warnings = append(warnings, report.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if !before.Complete {
		warn("diff-incomplete", "the old side is incomplete, so what it left out counts as growth")
	}
	if !after.Complete {
		warn("diff-incomplete", "the new side is incomplete, so what it left out counts as a fall")
	}
	if was, is := LatestSave(before.Sources), LatestSave(after.Sources); was != nil && is != nil && was.After(*is) {
		warn("diff-order", "the old side was saved %s after the new one; the two may be swapped", text.Seconds(was.Unix()-is.Unix()))
	}
	if was, is := len(before.Sources), len(after.Sources); was != is {
		warn("diff-shards", "the old side has %s and the new one %d; a missing shard would look like a change", text.Counted(int64(was), "dump"), is)
	}
	if was, is := memoryModels(before.Sources), memoryModels(after.Sources); was != is {
		warn("diff-server", "memory is that of %s on the old side and %s on the new; --server holds both to one", was, is)
	}
	if PredatesModules(before) != PredatesModules(after) {
		warn("diff-modules", "one side was saved by a release that could not size module values, so their change is not real; compare the dumps themselves")
	}
	if !slices.Equal(before.Settings.Groups, after.Settings.Groups) {
		warn("diff-groups", "the sides have different --group patterns, so keys may have moved between families")
	}
	return warnings
}

// LatestSave returns nil if no source says when it was saved.
func LatestSave(sources []report.Source) (latest *time.Time) {
	for _, source := range sources {
		if source.SavedAt != nil && (latest == nil || source.SavedAt.After(*latest)) {
			latest = source.SavedAt
		}
	}
	return latest
}

func memoryModels(sources []report.Source) string {
	var models []string
	for _, source := range sources {
		models = append(models, source.MemoryModel)
	}
	slices.Sort(models)
	return strings.Join(slices.Compact(models), ", ")
}

// PredatesModules reports whether r has module values, and comes from a release that counted them at their size in the dump.
func PredatesModules(r *report.Report) bool {
	unexplained := insight.RoughModules(r).Keys
	for _, s := range r.Sources {
		unexplained -= s.RoughModuleKeys
	}
	return unexplained > 0
}
