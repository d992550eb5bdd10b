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

// titleOf names an item in full, as in "2. Trim failed jobs: bull:mail:*".
func titleOf(index int, a *report.Advice) string {
	action := actionOf(a)
	if a.Facts.JobState != "" {
		action = "trim " + a.Facts.JobState + " jobs"
	}
	return strconv.Itoa(index+1) + ". " + text.Capitalized(action) + ": " + text.Clip(subjectOf(a), 60)
}

func subjectOf(a *report.Advice) string {
	return cmp.Or(a.Facts.Server, a.Pattern)
}

// leadWithAdvice puts the advice, if the report has any, ahead of the findings. No section has been added yet.
func (b *reportBuilder) leadWithAdvice(d *Document) {
	if b.Advice == nil || b.Totals.Keys == 0 {
		return
	}
	rows := b.families
	if b.Relief != nil && b.Relief.Enough {
		rows = max(rows, slices.Max(append([]int{0}, b.Relief.Items...))+1)
	}
	shown, rest := SplitRows(b.Advice, rows)
	d.Kind = "Memory advice"
	list := b.adviceList(shown, rest)
	if b.Capacity != nil {
		list.Blocks = slices.Insert(list.Blocks, 0, Block(b.relief()))
	}
	d.Add(linked("Advice", list))
	for i := range shown {
		d.Add(adviceDetails(shown[:i], &shown[i]))
	}
	d.Add(Section{Title: "Findings", Blocks: []Block{d.Findings}}, b.insideValues())
	d.Findings = nil
}

func (b *reportBuilder) adviceList(shown, rest []report.Advice) Section {
	section := Section{Title: "What to do"}
	if len(shown) == 0 {
		section.Blocks = []Block{Paragraph{Text: text.Say("There is nothing worth doing: no remedy would free a notable share of the memory.")}}
		return section
	}
	if slices.ContainsFunc(shown, func(a report.Advice) bool { return a.Estimated }) {
		section.Aside = "~ is estimated from a sample"
	}
	whole := insight.WholeMemory(b.Report)
	total := insight.Frees(b.Advice)
	section.Blocks = []Block{b.adviceTable(shown, rest), Paragraph{Lead: "Together", Tone: Good, Text: text.Say(
		text.Bytes(total), ", or ", text.Share(total, whole), " of the memory of keys and their tables. Savings that overlap are counted once.")}}
	return section
}

// adviceTable has a running total, in which savings that overlap count once.
func (b *reportBuilder) adviceTable(shown, rest []report.Advice) *Table {
	t := &Table{NameTitle: "Where", Code: true, Columns: []Column{
		{Title: "#"}, {Title: "Saves"}, {Title: "Share", Bar: true, Drop: 1}, {Title: "So far"}, {Title: "Effort", Words: true}, {Title: "Action", Words: true},
	}}
	if b.page { // there a row starts with its name, which therefore has the number and the action
		t.NameTitle, t.Code = "Item", false
	}
	whole := insight.WholeMemory(b.Report)
	for i := range shown {
		a := &shown[i]
		name, number, action, saves := subjectOf(a), Count(int64(i+1)), Text(actionOf(a)), Bytes(a.SavesBytes)
		if b.page {
			name, number, action = titleOf(i, a), Cell{}, Cell{}
		}
		if a.Estimated {
			saves.Text = "~" + saves.Text
		}
		row := t.Add(name, number, saves, Share(a.SavesBytes, whole), Share(insight.Frees(shown[:i+1]), whole), Text(string(a.Effort)), action)
		row.Note = insteadOf(shown[:i], a)
		if row.Note == "" {
			row.Paste = firstCommand(a)
		}
	}
	t.AddRemainder(int64(len(rest)), "item", "items",
		Cell{}, Bytes(insight.Frees(rest)), Share(insight.Frees(rest), whole), Share(insight.Frees(b.Advice), whole))
	return t
}

// insteadOf names the item above that leaves next to nothing for this one to free. It is empty if there is none.
func insteadOf(above []report.Advice, a *report.Advice) string {
	other := slices.IndexFunc(above, func(other report.Advice) bool { return other.Pattern == a.Pattern })
	if other < 0 || 10*a.AddsBytes > a.SavesBytes {
		return ""
	}
	return "instead of item " + strconv.Itoa(other+1)
}

// relief says how full the server is, and which items make room.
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
		p.Tone, p.Text = Bad, text.Say("Even with all the advice, ", subject, " stays ", after, " full. To be under ", goal, ", it needs more memory or less data.")
		return p
	}
	var numbers []string
	for _, i := range b.Relief.Items {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	n := int64(len(numbers))
	p.Tone, p.Text = Warn, text.Say(text.Plural(n, "Item ", "Items "), strings.Join(numbers, ", "), text.Plural(n, " frees ", " together free "),
		text.Bytes(b.Relief.FreesBytes), " with the least effort, which brings ", subject, " to ", after, ".")
	return p
}

// firstCommand returns the first line to paste, unless it would swamp a list. It is empty if there are only comments.
func firstCommand(a *report.Advice) string {
	const longest = 160
	lines := strings.Split(a.How, "\n")
	if i := slices.IndexFunc(lines, isCommand); i >= 0 && len(lines[i]) <= longest {
		return lines[i]
	}
	return ""
}

func isCommand(line string) bool { return !strings.HasPrefix(line, "#") }

func adviceDetails(above []report.Advice, a *report.Advice) Section {
	aside := "saves " + text.Bytes(a.SavesBytes)
	if instead := insteadOf(above, a); instead != "" {
		aside += ", " + instead
	} else if float64(a.AddsBytes) < 0.95*float64(a.SavesBytes) {
		aside += ", or " + text.Bytes(a.AddsBytes) + " after the items above"
	}
	lines := strings.Split(a.How, "\n")
	var how Block = Commands(lines)
	if len(lines) == 1 && !isCommand(a.How) {
		how = Paragraph{Lead: "How", Tone: Accent, Text: text.Say(strings.TrimPrefix(a.How, "# "))}
	}
	return Section{Title: titleOf(len(above), a), Aside: aside, Blocks: []Block{
		Paragraph{Text: text.Say(a.Summary)}, how, Paragraph{Lead: "Gives up", Tone: Warn, Text: text.Say(a.Cost)},
	}}
}
