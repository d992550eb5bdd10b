package view

import "github.com/rdblens/rdblens/report"

// evictedFamilies lists what goes to get under the limit, or what goes first.
func (b *reportBuilder) evictedFamilies() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{MemoryColumn, KeysColumn, {Title: "Of its keys", Bar: true}}}
	e := b.Eviction
	if e == nil {
		return t.Section("", "")
	}
	keys := map[report.Pattern]int64{}
	for i := range b.Families {
		keys[b.Families[i].Pattern] = b.Families[i].Keys
	}
	shown, rest := SplitRows(e.Families, b.families)
	for _, f := range shown {
		t.Add(string(f.Pattern), Bytes(f.MemoryBytes), Count(f.Keys), Share(f.Keys, keys[f.Pattern]))
	}
	var restKeys, restBytes int64
	for _, f := range rest {
		restKeys, restBytes = restKeys+f.Keys, restBytes+f.MemoryBytes
	}
	t.AddRemainder(int64(len(rest)), "family", "families", Bytes(restBytes), Count(restKeys))
	title, aside := "Evicted first", "estimated, to make room for a tenth of the limit"
	switch {
	case e.WritesFail:
		title, aside = "Evicted", "all that may go, and still not enough"
	case e.OverLimit:
		title, aside = "Evicted", "estimated, to get under the limit"
	}
	if e.Missing != "" {
		aside += ", as if keys went at random"
	}
	return linked("Eviction", t.Section(title, aside))
}
