package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// previewWidth cuts a value, which only hints at what an element holds. Names stay as whole as their excerpts.
const previewWidth = 60

func (b showBuilder) addElements() {
	k := b.key
	switch {
	case len(k.First) == 0:
	case k.Type == "string" && k.First[0].Value.Uncompressed != "":
		b.add("Contents", "uncompressed", Paragraph{Text: text.Say().Code(quoteUncompressed(k.First[0].Value))})
	case k.Type == "string" && isUnreadable(k.First[0].Value):
		b.add("Contents", "", Paragraph{Text: text.Say(quoteValue(k.First[0].Value), "; --all prints the bytes.")})
	case k.Type == "string":
		aside := ""
		if value := k.First[0].Value; value.Truncated {
			aside = "the first " + text.Bytes(int64(len(value.Bytes())))
		}
		b.add("Contents", aside, Paragraph{Text: text.Say().Code(quoteExcerpt(k.First[0].Value))})
	case int64(len(k.First)) == k.Elements:
		b.addElementTable("Elements", "", k.First)
	default:
		if k.Sizes.MinBytes < k.Sizes.MaxBytes {
			b.addElementTable("Largest elements", "", k.Largest)
		}
		b.addElementTable("First elements", "", k.First)
	}
}

func (b showBuilder) addMatches() {
	m := b.key.Matches
	aside := text.Count(m.Elements) + " of " + text.Count(max(b.key.Elements, m.Elements))
	if int64(len(m.First)) < m.Elements {
		aside += "; --all writes them all"
	}
	if len(m.First) == 0 {
		b.add("Matching elements", aside)
	}
	b.addElementTable("Matching elements", aside, m.First)
}

func (b showBuilder) addElementTable(title, aside string, elements []report.Element) {
	t := &Table{NameTitle: "Value", Code: true, Columns: []Column{{Title: "Size"}, {Title: "Index"}, {Title: "Score"}, {Title: "ID"}}}
	switch b.key.Type {
	case "hash", "stream":
		t.NameTitle = "Field = value"
	case "set", "zset":
		t.NameTitle = "Member"
	}
	for _, e := range elements {
		var index, score string
		if e.Index != nil {
			index = strconv.FormatUint(*e.Index, 10)
		}
		if e.Score != nil {
			score = e.Score.String()
		}
		row := t.Add(cmp.Or(elementText(&e), e.Match), Bytes(e.Bytes), Text(index), Text(score), Text(e.ID))
		if !strings.Contains(row.Name, e.Match) {
			row.Note = e.Match
		}
	}
	b.add(title, aside, t)
}

func elementText(e *report.Element) string {
	switch {
	case e.Member != nil:
		return quoteValue(e.Member)
	case e.Field != nil:
		return pairText(e.Field, e.Value)
	case e.Value != nil:
		return text.Fit(quoteValue(e.Value), previewWidth)
	}
	var pairs []string
	for _, f := range e.Fields {
		pairs = append(pairs, pairText(&f.Field, &f.Value))
	}
	if rest := e.FieldCount - int64(len(pairs)); rest > 0 {
		pairs = append(pairs, "and "+text.Counted(rest, "more field"))
	}
	return strings.Join(pairs, ", ")
}

func pairText(field, value *report.Excerpt) string {
	return quoteExcerpt(field) + " = " + text.Fit(quoteValue(value), previewWidth)
}

// quoteValue names the format of a value whose bytes would mean nothing to a reader.
func quoteValue(e *report.Excerpt) string {
	if e.Uncompressed != "" {
		return "(" + string(e.Format) + ") " + quoteUncompressed(e)
	}
	if isUnreadable(e) {
		return "(" + string(e.Format) + ", " + text.Bytes(e.Length) + ")"
	}
	return quoteExcerpt(e)
}

// isUnreadable is false for bytes of no known format, which are all that there is to go by.
func isUnreadable(e *report.Excerpt) bool {
	return !slices.Contains([]report.ValueFormat{"", report.FormatJSON, report.FormatPHP, report.FormatBinary}, e.Format)
}

func quoteUncompressed(e *report.Excerpt) string {
	return quoteExcerpt(&report.Excerpt{Text: e.Uncompressed, Truncated: e.UncompressedTruncated})
}

func quoteExcerpt(e *report.Excerpt) string {
	if e.Truncated {
		return text.Quote(e.Bytes()) + "…"
	}
	return text.Quote(e.Bytes())
}
