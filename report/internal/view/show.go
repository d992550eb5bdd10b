package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Lookup lays out what was found under a name.
func Lookup(l *report.Lookup) *Document {
	doc := &Document{}
	for i := range l.Keys {
		b := showBuilder{doc, &l.Keys[i]}
		b.addFacts(l.Big)
		if b.key.Matches != nil {
			b.addMatches()
			continue
		}
		b.addSplit(l.Big)
		b.addGroups()
		b.addFieldTTLs()
		b.addPaths()
		b.addSpread()
		b.addElements()
	}
	return doc
}

// A showBuilder adds the sections about one key. Each adds nothing if it does not apply.
type showBuilder struct {
	doc *Document
	key *report.Inspection
}

func (b showBuilder) add(title, aside string, blocks ...Block) {
	b.doc.Add(Section{Title: title, Aside: aside, Blocks: blocks})
}

func (b showBuilder) addFacts(limits report.BigLimits) {
	k := b.key
	place := fmt.Sprintf("db %d of %s", k.DB, k.Source)
	if k.SavedAt != nil {
		place += ", saved " + clockTime(k.SavedAt.UnixMilli())
	}
	var facts Facts
	fact := func(label, s string) { facts = append(facts, Fact{Label: label, Text: text.Say(s)}) }
	encoding := k.Encoding
	if k.EncodingNote != "" {
		encoding += ", since " + k.EncodingNote
	}
	switch {
	case k.Holds != "":
		fact("Type", k.Type+", a "+k.Holds)
	case encoding == k.Type:
		fact("Type", k.Type)
	default:
		fact("Type", k.Type+", encoded as "+encoding)
	}
	if k.Format != "" {
		fact("Format", string(k.Format))
	}
	if k.Library != "" {
		fact("Library", k.Library)
	}
	if isCollection(k.Type) {
		fact("Elements", text.Elements(k.Elements, k.Type))
	}
	for _, f := range k.ModuleFacts {
		if n, err := strconv.ParseInt(f.Value, 10, 64); err == nil {
			f.Value = text.Count(n)
		}
		fact(text.Capitalized(f.Name), f.Value)
	}
	fact("Value", text.Bytes(k.ValueBytes)+"; "+text.Bytes(k.DumpBytes)+" in the dump")
	fact("Memory", text.Bytes(k.MemoryBytes)+"; MEMORY USAGE "+text.Count(k.MemoryUsage)+memoryNote(k))
	if 10*k.LiveSlackBytes > k.MemoryBytes {
		fact("Slack", slackNote(k))
	}
	if k.ExpiresAtMs == nil {
		fact("TTL", "none")
	} else {
		fact("TTL", b.timeLeft(*k.ExpiresAtMs)+", at "+clockTime(*k.ExpiresAtMs))
	}
	if k.IdleSeconds != nil {
		fact("Idle", text.Seconds(*k.IdleSeconds))
	}
	if k.LFUCounter != nil {
		fact("LFU", text.Count(*k.LFUCounter))
	}
	fact("Slot", strconv.Itoa(int(k.Slot)))
	if k.Scores != nil {
		fact("Scores", k.Scores.Min.String()+" to "+k.Scores.Max.String())
	}
	if k.Stream != nil && k.Stream.FirstID != "" {
		fact("IDs", k.Stream.FirstID+" to "+k.Stream.LastID)
	}
	if k.Big {
		facts = append(facts, Fact{Label: "Big", Text: text.Say(limitsPassed(&k.Key, limits)), Tone: Bad})
	}
	b.add(text.Quote(k.Name()), place, facts)
}

func memoryNote(k *report.Inspection) string {
	switch {
	case k.Rough:
		return "; both are rough, since only the module knows what it allocates"
	case k.Unmeasured:
		return "; both follow its source code, and were not measured"
	case k.UsageNote != "":
		return ", which " + k.UsageNote
	}
	return ""
}

func slackNote(k *report.Inspection) string {
	more := "about " + text.Bytes(k.LiveSlackBytes) + " more in the running server, "
	if k.Type == "stream" {
		return more + "which allocates a stream's last node in advance"
	}
	return more + "which held it as a table: a value that once outgrew its limits stays one until it is loaded again"
}

func (b showBuilder) timeLeft(expiresAtMs int64) string {
	return text.TimeLeft(secondsLeft(expiresAtMs, b.key.Clock.UnixMilli()))
}

func clockTime(unixMs int64) string {
	return text.Second(time.UnixMilli(unixMs))
}

func isCollection(keyType string) bool {
	return slices.Contains([]string{"hash", "set", "zset", "list", "array", "stream"}, keyType)
}

func limitsPassed(k *report.Key, limits report.BigLimits) string {
	if k.Type == "string" {
		return "over " + text.Bytes(limits.StringBytes)
	}
	var passed []string
	if k.Elements > limits.Elements {
		passed = append(passed, "over "+text.Elements(limits.Elements, k.Type))
	}
	if k.ValueBytes > limits.CollectionBytes {
		passed = append(passed, "over "+text.Bytes(limits.CollectionBytes))
	}
	return strings.Join(passed, " and ")
}

func (b showBuilder) addSplit(limits report.BigLimits) {
	k, plan := b.key, b.key.Split
	if plan == nil {
		return
	}
	var steps Notes
	step := func(s string) { steps = append(steps, Note{Detail: text.Say(text.Capitalized(s), ".")}) }
	if remedy := insight.Remedy(&k.Key, limits); remedy != "" {
		step(remedy)
		b.add("What to do", "", steps)
		return
	}
	step("this takes a change to the code that writes and reads the key. If that is a library, leave the key whole: it finds it by name")
	if plan.OversizedElements > 0 {
		step(fmt.Sprintf("move out %s that alone would be over %s",
			text.Elements(plan.OversizedElements, k.Type), text.Bytes(limits.CollectionBytes)))
	}
	if plan.OversizedElements == 0 || plan.Parts > 1 {
		step(insight.DescribeSplit(k.Type, plan))
	}
	if plan.Parts > 1 {
		step(placementRule(k.Type, plan))
		if k.Type == "zset" {
			step("a query by rank, score or place would have to visit every bucket")
		}
		if keyname.HashTag(k.Name()) != nil {
			step("the name has a hash tag, so in a cluster every part would stay in one slot")
		}
	}
	b.add("How its author could split it", "", steps)
}

func placementRule(keyType string, plan *report.Split) string {
	noun := text.ElementNoun(keyType)
	if plan.Method == report.SplitBuckets {
		return fmt.Sprintf("a %s goes to bucket crc32(%[1]s) %% %d", noun, plan.Parts)
	}
	if keyType == "string" {
		noun = "byte"
	}
	return fmt.Sprintf("%s n, counting from 0, goes to slice n / %d", noun, plan.PerSlice)
}

func (b showBuilder) addGroups() {
	stream := b.key.Stream
	if stream == nil || stream.GroupCount == 0 {
		return
	}
	t := &Table{NameTitle: "Group", Code: true, Columns: backlogColumns(
		Column{Title: "Oldest pending", Drop: 5}, Column{Title: "Last delivered", Drop: 4},
	)}
	for _, g := range stream.Groups {
		row := t.Add(quoteExcerpt(&g.Name), backlogCells(&g.Backlog, Text(cmp.Or(g.OldestPendingID, "-")), Text(g.LastDeliveredID))...)
		row.Note = describeConsumers(&g)
		if g.IsStuck() {
			row.Tone, row.Note = Warn, strings.TrimSuffix("it looks stuck; "+row.Note, "; ")
		}
	}
	summary := text.Counted(stream.GroupCount, "group") + ", " + text.Count(stream.Pending) + " pending"
	if int64(len(t.Rows)) < stream.GroupCount {
		summary += fmt.Sprintf("; the %d with the most", len(t.Rows))
	}
	b.add("Consumer groups", summary, t)
}

func describeConsumers(g *report.StreamGroup) string {
	var parts []string
	for _, c := range g.Consumers {
		parts = append(parts, quoteExcerpt(&c.Name)+" has "+text.Count(c.Pending))
	}
	if rest := g.ConsumerCount - int64(len(parts)); rest > 0 {
		parts = append(parts, "and "+text.Counted(rest, "other consumer"))
	}
	return strings.Join(parts, ", ")
}

func (b showBuilder) addFieldTTLs() {
	ttls := b.key.FieldTTLs
	if ttls == nil {
		return
	}
	summary := "on " + text.Count(ttls.Fields) + " of " + text.Counted(b.key.Elements, "field")
	if ttls.ExpiredFields > 0 {
		summary += ", " + text.Count(ttls.ExpiredFields) + " already expired"
	}
	t := &Table{NameTitle: "Field", Code: true, Columns: []Column{{Title: "TTL"}, {Title: "Expires", Words: true, Drop: 1}}}
	for _, e := range ttls.Soonest {
		t.Add(quoteExcerpt(e.Field), Text(b.timeLeft(e.ExpiresAtMs)), Text(clockTime(e.ExpiresAtMs)))
	}
	b.add("Field TTLs", summary+"; the last ends "+clockTime(ttls.LatestMs), t)
}

func (b showBuilder) addPaths() {
	if len(b.key.Paths) == 0 {
		return
	}
	t := &Table{NameTitle: "Path", Code: true, Columns: []Column{{Title: "Memory"}, {Title: "Share"}, {Title: "Values"}, {Title: "Longest", Drop: 1}}}
	for _, p := range b.key.Paths {
		t.Add(p.Path, Bytes(p.MemoryBytes), Share(p.MemoryBytes, b.key.MemoryBytes), Count(p.Values), Count(p.Longest))
	}
	b.add("Largest paths", "each with all that it contains", t)
}

func (b showBuilder) addSpread() {
	const barWidth = 20
	k, sizes := b.key, &b.key.Sizes
	if k.Elements < 2 || len(sizes.Buckets) == 0 {
		return
	}
	if sizes.MinBytes == sizes.MaxBytes {
		b.add("Element sizes", "all "+text.Bytes(sizes.MaxBytes))
		return
	}
	t := &Table{Columns: []Column{{Title: "From"}, {Title: "Under"}, {Title: "Elements"}, {Title: "Value"}, {Title: "Share"}}}
	for _, bucket := range sizes.Buckets {
		bar := strings.Repeat("█", int(barWidth*insight.Fraction(bucket.ValueBytes, k.ValueBytes)+0.5))
		row := t.Add(bar, Bytes(bucket.FromBytes), Bytes(bucket.ToBytes+1),
			Count(bucket.Elements), Bytes(bucket.ValueBytes), Share(bucket.ValueBytes, k.ValueBytes))
		row.Tone = Accent
	}
	b.add("Element sizes", fmt.Sprintf("%s to %s, mean %s",
		text.Bytes(sizes.MinBytes), text.Bytes(sizes.MaxBytes), text.Bytes(k.ValueBytes/k.Elements)), t)
}
