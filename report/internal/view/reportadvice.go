package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// actions name the kinds of advice in a list.
var actions = map[report.AdviceKind]string{
	report.AdviceEncodingLimits:  "raise a limit",
	report.AdviceCompressValues:  "compress",
	report.AdviceDuplicateValues: "store once",
	report.AdviceBucketSmallKeys: "use hashes",
	report.AdviceBinaryValues:    "store as bytes",
	report.AdviceChunkSize:       "shrink chunks",
	report.AdviceShortenTTL:      "shorten TTL",
	report.AdviceIdleKeys:        "delete idle",
	report.AdviceStuckGroup:      "drop a group",
	report.AdviceTrim:            "trim",
	report.AdviceUpgrade:         "upgrade",
}

// actionOf names an item in a few words.
func actionOf(a *report.Advice) string {
	if a.Facts.JobState != "" {
		return "trim jobs"
	}
	return cmp.Or(actions[a.Kind], string(a.Kind))
}

// titleOf names an item in full, as in "2. Compress: page:*" or "7. Trim failed jobs? bull:mail:*".
func titleOf(index int, a *report.Advice) string {
	action, mark := actionOf(a), ": "
	if a.Facts.JobState != "" {
		action = "trim " + a.Facts.JobState + " jobs"
	}
	if a.LosesData {
		mark = "? "
	}
	return strconv.Itoa(index+1) + ". " + text.Capitalized(action) + mark + text.Clip(subjectOf(a), LongestName)
}

func subjectOf(a *report.Advice) string {
	return cmp.Or(a.Facts.Server, string(a.Pattern))
}

// An adviceList is the savings or the questions.
type adviceList struct {
	first       int // the place of its first item in the report's advice
	shown, rest []report.Advice
}

func (l *adviceList) frees() int64 { return insight.Frees(l.shown) + insight.Frees(l.rest) }

// leadWithAdvice puts the advice, if the report has any, ahead of the findings. No section has been added yet.
func (b *reportBuilder) leadWithAdvice(d *Document) {
	if b.Advice == nil || b.Totals.Keys == 0 {
		return
	}
	rows := b.families
	if b.Relief != nil && len(b.Relief.Items) > 0 {
		rows = max(rows, slices.Max(b.Relief.Items)+1)
	}
	allSavings, allQuestions := insight.SavingsAndQuestions(b.Advice)
	savings, questions := &adviceList{}, &adviceList{first: len(allSavings)}
	savings.shown, savings.rest = splitRows(allSavings, rows)
	questions.shown, questions.rest = splitRows(allQuestions, b.families)

	d.Kind = "Memory advice"
	d.Add(linked("Advice", b.savings(savings)), b.questions(questions), Section{Title: "Findings", Blocks: []Block{d.Findings}})
	for _, list := range []*adviceList{savings, questions} {
		for i := range list.shown {
			d.Add(list.details(i))
		}
	}
	d.Add(b.queues(), b.insideValues())
	d.Findings = nil
}

func (b *reportBuilder) savings(list *adviceList) Section {
	section := Section{Title: "What to do"}
	if b.Capacity != nil && len(b.Settings.Filters) == 0 {
		section.Blocks = []Block{b.relief()}
	}
	if len(list.shown) == 0 {
		section.Blocks = append(section.Blocks, Paragraph{Text: text.Say("There is nothing worth doing that loses no data: no such remedy frees a notable share of ", b.wholeMemory(), ".")})
		return section
	}
	section.Aside = list.aside("these savings lose no data")
	section.Blocks = append(section.Blocks, b.adviceTable(list), Paragraph{Lead: "Together", Tone: Good, Text: b.total(list)})
	return section
}

func (b *reportBuilder) questions(list *adviceList) Section {
	return Section{Title: "Questions for the owner", Aside: list.aside("each would delete data"), Blocks: []Block{
		b.adviceTable(list), Paragraph{Lead: "If all may go", Tone: Warn, Text: b.total(list)},
	}}
}

func (l *adviceList) aside(lead string) string {
	if slices.ContainsFunc(l.shown, func(a report.Advice) bool { return a.Estimated }) {
		return lead + "; ~ is from a sample"
	}
	return lead
}

func (b *reportBuilder) total(list *adviceList) text.Phrase {
	return text.Say(text.Bytes(list.frees()), ", or ", text.Share(list.frees(), insight.WholeMemory(b.Report)), " of ", b.wholeMemory(), ". What overlaps is counted once.")
}

func (b *reportBuilder) wholeMemory() string {
	if len(b.Settings.Filters) > 0 {
		return "the selected keys' memory"
	}
	return "the memory of keys and their tables"
}

// adviceTable gives savings a running total. Questions have none, since each has its own answer.
func (b *reportBuilder) adviceTable(list *adviceList) *Table {
	t := &Table{NameTitle: "Where", Code: true, Ranked: true, Columns: []Column{
		{Title: "#"}, {Title: "Saves"}, {Title: "Share", Bar: true, Drop: 1}, {Title: "So far"}, {Title: "Effort", Words: true}, {Title: "Action", Words: true},
	}}
	if b.page { // there a row starts with its name, which therefore has the number and the action
		t.NameTitle, t.Code = "Item", false
	}
	areQuestions := len(list.shown) > 0 && list.shown[0].LosesData
	if areQuestions {
		t.Columns[1].Title = "Frees"
	}
	whole := insight.WholeMemory(b.Report)
	soFar := func(frees int64) Cell {
		if areQuestions {
			return Cell{}
		}
		return Share(frees, whole)
	}
	for i := range list.shown {
		a := &list.shown[i]
		name, number, action, frees := subjectOf(a), Count(int64(list.first+i+1)), Text(actionOf(a)), Bytes(a.SavesBytes)
		if b.page {
			name, number, action = titleOf(list.first+i, a), Cell{}, Cell{}
		}
		if a.Estimated {
			frees.Text = "~" + frees.Text
		}
		row := t.Add(name, number, frees, Share(a.SavesBytes, whole), soFar(insight.Frees(list.shown[:i+1])), Text(string(a.Effort)), action)
		row.Note = list.insteadOf(i)
	}
	rest := insight.Frees(list.rest)
	t.AddRemainder(int64(len(list.rest)), "item", "items", Cell{}, Bytes(rest), Share(rest, whole), soFar(list.frees()))
	return t
}

// insteadOf names the item above that leaves next to nothing for the one at i to free. It is empty if there is none.
func (l *adviceList) insteadOf(i int) string {
	a := &l.shown[i]
	other := slices.IndexFunc(l.shown[:i], func(other report.Advice) bool { return other.Pattern == a.Pattern })
	if other < 0 || 10*a.AddsBytes > a.SavesBytes {
		return ""
	}
	return "instead of item " + strconv.Itoa(l.first+other+1)
}

// relief says how full the server is, and which savings make room.
func (b *reportBuilder) relief() Paragraph {
	c, goal := b.Capacity, strconv.Itoa(insight.GoalPercent)+"%"
	p := Paragraph{Lead: text.Share(c.UsedBytes, c.MaxMemoryBytes) + " full", Tone: Good}
	subject := text.Plural(int64(len(b.Sources)), "the server", "the fullest shard")
	if b.Relief == nil {
		p.Text = text.Say(text.Capitalized(subject), " is under ", goal, " already.")
		return p
	}
	after := text.Share(max(0, c.UsedBytes-b.Relief.FreesBytes), c.MaxMemoryBytes)
	if !b.Relief.Enough {
		p.Tone, p.Text = Bad, text.Say("With every saving that loses no data, ", subject, " stays ", after, " full. To be under ", goal, ", it needs more memory or less data.")
		return p
	}
	var numbers []string
	for _, i := range b.Relief.Items {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	n := int64(len(numbers))
	p.Tone, p.Text = Warn, text.Say(text.Plural(n, "Item ", "Items "), strings.Replace(text.Alternatives(numbers), " or ", " and ", 1), text.Plural(n, " frees ", " together free "),
		text.Bytes(b.Relief.FreesBytes), " with the least effort, which brings ", subject, " to ", after, ".")
	return p
}

func (l *adviceList) details(i int) Section {
	a := &l.shown[i]
	section := Section{Title: titleOf(l.first+i, a), Aside: "saves " + text.Bytes(a.SavesBytes), Blocks: []Block{Paragraph{Text: text.Say(a.Summary)}}}
	if a.LosesData {
		section.Aside = "would delete data to free " + text.Bytes(a.SavesBytes)
	}
	if instead := l.insteadOf(i); instead != "" {
		section.Aside += ", " + instead
	} else if float64(a.AddsBytes) < 0.95*float64(a.SavesBytes) {
		section.Aside += ", or " + text.Bytes(a.AddsBytes) + " after the items above"
	}
	if a.Condition != "" {
		section.Blocks = append(section.Blocks, Paragraph{Lead: "Only if", Tone: Warn, Text: text.Say(a.Condition)})
	}
	var how Block = Commands(strings.Split(a.How, "\n"))
	if words, isComment := strings.CutPrefix(a.How, "# "); isComment && !strings.Contains(words, "\n") {
		how = Paragraph{Lead: "How", Tone: Accent, Text: text.Say(words)}
	}
	section.Blocks = append(section.Blocks, how, Paragraph{Lead: "Gives up", Tone: Warn, Text: text.Say(a.Cost)})
	return section
}
