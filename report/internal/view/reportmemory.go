package view

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// This file says which server the memory figures are those of, and sets them against what it used.

// assumptions names what the user chose in place of the dump's own server and its defaults.
func assumptions(s *report.Settings) (notes Notes) {
	const opening = "Memory is what the keys would take "
	if s.Server != "" {
		notes = append(notes, Note{Headline: "Projected", Detail: text.Say(opening, "on ").Name(s.Server).Then(".")})
	}
	detail := text.Say(opening)
	if s.Allocator != "" {
		detail = detail.Then("with the system's jemalloc, as Debian's packages link it")
	}
	if s.Allocator != "" && len(s.ServerConfig) > 0 {
		detail = detail.Then(", and ")
	}
	switch {
	case len(s.ServerConfigChanges) > 0:
		detail = detail.Then("under ").Code(text.Clip(strings.Join(s.ServerConfigChanges, ", "), 400))
	case len(s.ServerConfig) > 0:
		detail = detail.Then("under the limits in ").Code("--server-config")
	case s.Allocator == "":
		return notes
	}
	return append(notes, Note{Headline: "Assumed", Detail: detail.Then(".")})
}

// reconciliation sets the keys and their tables against the memory that the servers reported.
func reconciliation(r *report.Report) string {
	keys, tables, used := r.Totals.MemoryBytes, r.KeyspaceTableBytes, insight.UsedMemory(r)
	shards := int64(len(r.Sources))
	usedText := fmt.Sprintf("%s that the %s used when %s saved", text.Bytes(used), text.Plural(shards, "server", "servers"), text.Plural(shards, "it", "they"))
	parts := fmt.Sprintf("Keys (%s) and keyspace tables (%s)", text.Bytes(keys), text.Bytes(tables))
	sum := text.Bytes(keys + tables)

	if len(r.Settings.Filters) > 0 || !r.Complete {
		s := "The keys in this report take " + text.Bytes(keys)
		if used > 0 && keys <= used && r.Settings.Server == "" {
			s += ", or " + text.Share(keys, used) + " of the " + usedText
		}
		return s + "."
	}
	switch {
	case r.Settings.Server != "" && used > 0:
		return parts + " would take " + sum + " on " + text.Clip(r.Settings.Server, LongestCell) + ". The " + usedText + " also counts overhead and buffers."
	case r.Settings.Server != "":
		return parts + " would take " + sum + " on " + text.Clip(r.Settings.Server, LongestCell) + "."
	case used == 0:
		return parts + " take " + sum + "; " + text.Plural(shards, "the dump does not say", "not every dump says") + " what its server used in all."
	case r.Totals.Keys == 0:
		return "With no keys, the " + usedText + " is all overhead and buffers."
	case keys+tables > used:
		return parts + " take " + sum + " once loaded, more than the " + usedText +
			": a running server can hold them in other encodings or smaller tables."
	}
	return parts + " make up " + text.Share(keys+tables, used) + " of the " + usedText + explainGap(r, used-keys-tables)
}

// explainGap ends a sentence with what the servers used beyond their keys and tables, naming first what the dumps tell of.
func explainGap(r *report.Report, gap int64) string {
	const unknown = "what no dump holds: server overhead, cached scripts, client and replication buffers, and slack in live values."
	var beyond report.BeyondKeys
	for _, s := range r.Sources {
		beyond.Scripts += s.Scripts
		beyond.FunctionLibraries += s.FunctionLibraries
		beyond.ScriptMemoryBytes += s.ScriptMemoryBytes
		beyond.StreamSlackBytes += s.StreamSlackBytes
		beyond.TableSlackBytes += s.TableSlackBytes
	}
	var causes []string
	left := gap
	cause := func(bytes int64, bound, what string) {
		bytes = min(bytes, left)
		if 100*bytes >= gap && bytes > 0 {
			causes, left = append(causes, bound+text.Bytes(bytes)+what), left-bytes
		}
	}
	cause(beyond.ScriptMemoryBytes, "about ", " is "+scriptsOf(&beyond))
	cause(beyond.TableSlackBytes, "about ", " is in tables that a load packs (a hash or set that once outgrew its limits stays a table until it is loaded again)")
	// A stream that has been loaded since it was written has no slack.
	cause(beyond.StreamSlackBytes, "up to ", " is slack in streams, whose last node is allocated in advance")
	if rough := insight.RoughModules(r); rough.Keys > 0 && 100*rough.MemoryBytes >= gap {
		causes = append(causes, "some is likely in module values, whose figures are rough")
	}
	if len(causes) == 0 {
		return "; the other " + text.Bytes(gap) + " is " + unknown
	}
	text := ". Of the other " + text.Bytes(gap) + ", " + strings.Join(causes, "; ") + "."
	if left > 0 {
		text += " The rest is the server's overhead and buffers."
	}
	return text
}

func scriptsOf(b *report.BeyondKeys) string {
	var kinds []string
	if b.Scripts > 0 {
		kinds = append(kinds, text.Counted(b.Scripts, "cached Lua script"))
	}
	if n := b.FunctionLibraries; n > 0 {
		kinds = append(kinds, text.Count(n)+text.Plural(n, " function library", " function libraries"))
	}
	return strings.Join(kinds, " and ")
}
