package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// This file says in words where a report's figures come from, and how far to trust them.

// title names the data set.
func title(r *report.Report) text.Phrase {
	if len(r.Sources) == 1 {
		return text.Say().Code(r.Sources[0].Name)
	}
	return text.Say(text.Counted(int64(len(r.Sources)), "shard"))
}

// origin lists who wrote the dumps and when, and whether they are intact.
func origin(r *report.Report) []string {
	if len(r.Sources) == 0 {
		return nil
	}
	var saved []time.Time
	var size, writes int64
	for _, s := range r.Sources {
		size += s.RDBBytes
		if s.Replay != nil {
			writes += s.Replay.Writes
		}
		if s.SavedAt != nil {
			saved = append(saved, *s.SavedAt)
		}
	}
	facts := []string{amongSources(r, serverOf)}
	if len(saved) > 0 {
		first, last := text.Minute(slices.MinFunc(saved, time.Time.Compare)), text.Minute(slices.MaxFunc(saved, time.Time.Compare))
		if first != last {
			last = strings.TrimSuffix(first, " UTC") + " to " + last
		}
		facts = append(facts, "saved "+last)
	}
	if writes > 0 && !slices.ContainsFunc(r.Sources, func(s report.Source) bool { return s.Replay == nil }) {
		return append(facts, "an AOF of "+text.Counted(writes, "write"))
	}
	return append(facts,
		text.Bytes(size)+" of RDB "+amongSources(r, func(s *report.Source) string { return fmt.Sprint(s.RDBVersion) }),
		"checksum "+amongSources(r, func(s *report.Source) string { return string(s.Checksum) }))
}

func serverOf(s *report.Source) string {
	name := text.Capitalized(s.Server)
	if s.Server == "keydb" {
		name = "KeyDB"
	}
	return strings.TrimSpace(name + " " + s.ServerVersion)
}

// amongSources lists the first few different things that describe says of the sources, if it says anything.
func amongSources(r *report.Report, describe func(*report.Source) string) string {
	const most = 3
	var seen []string
	for i := range r.Sources {
		text := text.Clip(describe(&r.Sources[i]), 40)
		if text == "" || slices.Contains(seen, text) {
			continue
		}
		if len(seen) == most {
			return strings.Join(seen, ", ") + " and others"
		}
		seen = append(seen, text)
	}
	return strings.Join(seen, ", ")
}

// notices says why a report is not a plain account of every key. Each format shows these before any figure.
func notices(r *report.Report) (notes Notes) {
	flushes := slices.DeleteFunc(slices.Clone(r.Warnings), func(w report.Warning) bool { return w.Code != report.WarningFlushed })
	for _, w := range insight.First(flushes, 3) {
		notes = append(notes, Note{Tone: Bad, Headline: "Flushed", Detail: text.Say(w.Message), Command: w.Command})
	}
	if len(r.Sources) > 0 && r.Sources[0].Replay != nil && len(r.Sources[0].Replay.Stop) > 0 {
		notes = append(notes, Note{Tone: Warn, Headline: "An earlier state", Detail: text.Say("The log is read with ").Code(strings.Join(r.Sources[0].Replay.Stop, " ")).Then(".")})
	}
	if !r.Complete {
		notes = append(notes, Note{Tone: Bad, Headline: "Incomplete", Detail: text.Say(whatIsMissing(r))})
	}
	if filters := r.Settings.Filters; len(filters) > 0 {
		selection := text.Clip(strings.Join(filters, " "), 400)
		notes = append(notes, Note{Tone: Warn, Headline: "Filtered",
			Detail: text.Say("The figures count only the keys selected by ").Code(selection).Then(".")})
	}
	if slices.ContainsFunc(r.Warnings, func(w report.Warning) bool { return w.Code == report.WarningReplica }) {
		notes = append(notes, Note{Tone: Warn, Headline: "Counted twice",
			Detail: text.Say("Some inputs seem to hold the same keys. The notes at the end say which.")})
	}
	if slices.ContainsFunc(r.Warnings, func(w report.Warning) bool { return w.Code == report.WarningMissingShard }) {
		notes = append(notes, Note{Tone: Warn, Headline: "A shard may be missing", Detail: text.Say("The notes at the end say which.")})
	}
	if r.Settings.Redacted {
		notes = append(notes, Note{Headline: "Redacted", Detail: text.Say("Names keep only the parts that many keys share.")})
	}
	if r.Settings.Masked {
		notes = append(notes, Note{Headline: "Masked", Detail: text.Say("Tokens and addresses in names are hidden.")})
	}
	notes = append(notes, assumptions(&r.Settings)...)
	return notes
}

func whatIsMissing(r *report.Report) string {
	var commands, stopped int64
	for _, s := range r.Sources {
		commands += s.CommandBytes
		if !s.Complete && s.CommandBytes == 0 {
			stopped++
		}
	}
	var reasons []string
	if stopped > 0 && len(r.Sources) > 1 {
		reasons = append(reasons, fmt.Sprintf("Reading failed in %d of the %d dumps, so keys may be missing or wrong.", stopped, len(r.Sources)))
	} else if stopped > 0 || commands == 0 {
		reasons = append(reasons, "Reading failed, so keys may be missing or wrong.")
	}
	if commands > 0 {
		reasons = append(reasons, "The "+text.Bytes(commands)+" of append-only commands after the snapshot are left out.")
	}
	return strings.Join(reasons, " ")
}

// caveats says which figures are less than exact, and repeats the report's warnings.
func caveats(r *report.Report) (found []text.Phrase) {
	unmeasured := amongSources(r, func(s *report.Source) string {
		if s.MemoryModelChecked {
			return ""
		}
		if len(s.UnmeasuredModules) > 0 {
			return s.MemoryModel + " with " + strings.Join(s.UnmeasuredModules, " and ")
		}
		return s.MemoryModel
	})
	if unmeasured != "" {
		found = append(found, text.Say("Memory figures for ", unmeasured, " are unmeasured: they have not been checked against a server like this one."))
	}
	if modules := insight.RoughModules(r); modules.Keys > 0 {
		found = append(found, text.Say("Memory is rough for ", text.Counted(modules.Keys, "module value"), " (", text.Bytes(modules.MemoryBytes),
			"): only a module knows what it allocates, so their length stands in."))
	}
	found = append(found, outsideKeys(r)...)
	const mostWarnings = 20
	// These are told elsewhere: among the notices and the insights, and under the projected shards.
	warnings := slices.DeleteFunc(slices.Clone(r.Warnings), func(w report.Warning) bool {
		return w.Code == report.WarningFlushed || w.Code == report.WarningAbsurdTTL || w.Code == report.WarningClusterDatabases
	})
	for _, w := range insight.First(warnings, mostWarnings) {
		message := strings.TrimSuffix(text.Clip(text.WarningMessage(w), 500), ".") + "."
		if w.Source == "" || len(r.Sources) == 1 {
			found = append(found, text.Say(text.Capitalized(message)))
		} else {
			found = append(found, text.Say().Name(strings.TrimPrefix(w.Source, insight.SharedFolder(r))).Then(": ", message))
		}
	}
	if more := int64(len(warnings) - mostWarnings); more > 0 {
		found = append(found, text.Say("The JSON report has ", text.Counted(more, "more warning"), "."))
	}
	return found
}
