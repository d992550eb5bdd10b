package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// timeToLive is the histogram of TTLs, and what is left as they run out.
func (b *reportBuilder) timeToLive() Section {
	section := b.histogram("Time to live", "TTL", b.Histograms.TTL)
	if b.Expiry == nil || b.Totals.NoTTLKeys == b.Totals.Keys {
		return section
	}
	var steps []string
	for _, left := range insight.First(b.Expiry.Remaining, 3) {
		steps = append(steps, text.Bytes(left.MemoryBytes)+" after "+text.Seconds(left.AfterSeconds))
	}
	section.Blocks = append(section.Blocks, Paragraph{Lead: "Left with no writes", Tone: Muted, Text: text.Say(strings.Join(steps, ", "))})
	return section
}

// expiryPeaks leaves out the seconds that have only a handful of keys.
func (b *reportBuilder) expiryPeaks() Section {
	const fewestKeys = 10
	t := &Table{NameTitle: "Families", Code: true, Columns: []Column{
		{Title: "Second", Words: true}, KeysColumn, {Title: "Of all", Drop: 2}, {Title: "Memory", Drop: 1},
	}}
	var peaks []report.ExpiryPeak
	if b.Expiry != nil {
		peaks = slices.DeleteFunc(slices.Clone(b.Expiry.Peaks), func(p report.ExpiryPeak) bool { return p.Keys < fewestKeys })
	}
	for _, peak := range insight.First(peaks, b.few) {
		second, keys := Cell{Text: text.Second(time.UnixMilli(peak.AtMs)), Value: peak.AtMs}, Count(peak.Keys)
		if peak.Approximate {
			keys.Text = "~" + keys.Text
		}
		if insight.IsStorm(b.Report, &peak) {
			keys.Tone = Warn
		}
		t.Add(familyShares(peak.Families), second, keys, Share(peak.Keys, b.Totals.Keys), Bytes(peak.MemoryBytes))
	}
	return t.Section("Expiry peaks", "the seconds in which most keys expire")
}

func familyShares(families []report.FamilyShare) string {
	var parts []string
	for _, f := range insight.First(families, 3) {
		if f.Share == 1 {
			return string(f.Pattern)
		}
		parts = append(parts, fmt.Sprintf("%s (%.0f%%)", f.Pattern, 100*f.Share))
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}
