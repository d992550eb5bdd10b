package view

import (
	"fmt"
	"slices"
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
	if s.AllocatorInferred {
		detail = detail.Then(", since that fits what the server used (otherwise, add ").Code("--allocator bundled").Then(")")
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
	if indexes := len(searchIndexes(r)); indexes > 0 {
		causes = append(causes, "much is likely in "+text.Count(int64(indexes))+text.Plural(int64(indexes), " search index", " search indexes"))
	}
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

// searchIndexes returns each index once. Every shard of a cluster has the definitions.
func searchIndexes(r *report.Report) (all []report.SearchIndex) {
	for _, s := range r.Sources {
		earlier := all
		for _, index := range s.SearchIndexes {
			if !slices.ContainsFunc(earlier, func(x report.SearchIndex) bool { return x.Name == index.Name }) {
				all = append(all, index)
			}
		}
	}
	return all
}

// outsideKeys names the search indexes, and any module that saved data of its own.
func outsideKeys(r *report.Report) (found []text.Phrase) {
	const mostIndexes, mostPrefixes = 10, 5
	indexes := searchIndexes(r)
	for _, index := range insight.First(indexes, mostIndexes) {
		line := text.Say("The search index ").Name(text.Clip(string(index.Name), LongestCell)).Then(" is in no key, so no figure counts it. It covers ")
		if len(index.Prefixes) == 0 {
			found = append(found, line.Then("keys of any name."))
			continue
		}
		var first []string
		for _, prefix := range insight.First(index.Prefixes, mostPrefixes) {
			first = append(first, string(prefix))
		}
		prefixes := strings.Join(first, " or ")
		if len(index.Prefixes) > mostPrefixes {
			prefixes += " or …"
		}
		found = append(found, line.Then("keys that start with ").Name(text.Clip(prefixes, 200)))
	}
	if more := int64(len(indexes) - mostIndexes); more > 0 {
		found = append(found, text.Say("The JSON names ", text.Count(more), " more."))
	}
	var modules []string
	for _, s := range r.Sources {
		modules = append(modules, s.Modules...)
	}
	if slices.Sort(modules); len(modules) > 0 {
		found = append(found, text.Say("Modules saved data of their own, whose memory no figure counts: ").
			Name(text.Clip(strings.Join(slices.Compact(modules), ", "), 200)).Then(". A server needs them to load the dump."))
	}
	return found
}
