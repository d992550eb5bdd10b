// Package view describes a document for people, in no particular format.
//
// Each result is worded once, as a Document, and package formats draws any Document.
// All text in a view may hold any bytes: escaping is the format's job.
package view

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Document is drawn in the order of its fields. Any of them may be empty.
type Document struct {
	Kind   string // such as "Memory report"; a terminal leaves it out
	Title  text.Phrase
	Origin []string // short facts on where the data comes from
	Facts  Facts
	// Notices say why the figures are not a plain account of every key.
	Notices  Notes
	Summary  Summary
	Findings Notes // the most pressing first
	Sections []Section
	// Warnings are about the inputs. Markdown puts them with the Facts, since a comment is read from the top.
	Warnings []text.Phrase
	// About says what the figures mean, and Caveats which of them are less than exact.
	About   []string
	Caveats []text.Phrase
}

// Add appends sections, but for any that opens with a table of no rows.
func (d *Document) Add(sections ...Section) {
	d.Sections = append(d.Sections, slices.DeleteFunc(sections, func(s Section) bool {
		table := s.Table()
		return table != nil && len(table.Rows) == 0
	})...)
}

// A Summary gives the totals. Text formats show the Headline and Details, and a page the Tiles.
type Summary struct {
	Headline string
	Details  []string
	Tiles    []Tile
	Lead     text.Phrase // a sentence on what makes up the totals
	// Empty says why there is nothing to show. A page draws it under the Headline if there are no Tiles.
	Empty string
}

// A Tile is one of the totals that open a page.
type Tile struct {
	Label, Figure, Note string
	Tone                Tone // of the figure
	Change              Cell // since a baseline
}

// A Section is a heading and the blocks under it.
type Section struct {
	Title  string
	Aside  string // follows the title; it has no capital and no full stop
	Link   string // a word for a page's bar of links, if it is to have one
	Narrow bool   // it may stand beside a neighbour that is narrow too
	Blocks []Block
}

// Table returns the table that opens the section, or nil.
func (s *Section) Table() *Table {
	if len(s.Blocks) == 0 {
		return nil
	}
	table, _ := s.Blocks[0].(*Table)
	return table
}

// A Block is a *Table, Paragraph, Notes, Facts, Commands, *Treemap or *Timeline.
type Block interface{ block() }

func (*Table) block()    {}
func (Paragraph) block() {}
func (Notes) block()     {}
func (Facts) block()     {}
func (Commands) block()  {}
func (*Treemap) block()  {}

// A Paragraph is running text. Its Lead, such as "To do", may be empty, and takes the Tone.
type Paragraph struct {
	Lead string
	Tone Tone
	Text text.Phrase
}

// Notes are a list of things to know.
type Notes []Note

// A Note is one thing to know.
type Note struct {
	Tone     Tone
	Headline string // a sentence without its full stop; may be empty
	Detail   text.Phrase
	Command  string // looks further; only a page has room for it, unless the Note is among the Notices
}

// Facts are labelled lines.
type Facts []Fact

// A Fact is one labelled line.
type Fact struct {
	Label string
	Text  text.Phrase
	Tone  Tone
}

// selectionFacts names the flags that selected a result's keys. It is empty if there are none.
func selectionFacts(filters []string) Facts {
	if len(filters) == 0 {
		return nil
	}
	return Facts{{Label: "Filtered", Text: text.Say().Code(strings.Join(filters, " ")), Tone: Warn}}
}

// Commands are lines to paste. No format cuts or wraps them.
type Commands []string

// String escapes the lines and joins them. No newline ends the last, which would run it as it is pasted.
func (c Commands) String() string {
	lines := make([]string, len(c))
	for i, line := range c {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// A Tone says how much attention something needs. Its value is a class in the page's styles.
type Tone string

// The tones.
const (
	Plain  Tone = ""
	Good   Tone = "good"
	Warn   Tone = "warn"
	Bad    Tone = "bad"
	Muted  Tone = "muted"
	Accent Tone = "accent"
)

var severityTones = map[report.Severity]Tone{report.SeverityGood: Good, report.SeverityWarning: Warn, report.SeverityProblem: Bad}

// toneOf returns the tone in which to say something of this severity.
func toneOf(severity report.Severity) Tone { return severityTones[severity] }

// A Treemap is a node in a map of prefixes, which only a page draws. Its JSON is what treemap.js reads.
type Treemap struct {
	Name        string      `json:"name"`
	Pattern     string      `json:"pattern,omitempty"` // empty for the root and a remainder
	Command     string      `json:"command,omitempty"`
	Approximate bool        `json:"approximate,omitempty"`
	Sums        TreemapSums `json:"sums"`
	Children    []*Treemap  `json:"children"`
}

// TreemapSums are the measures that a map can be sized by.
type TreemapSums struct {
	Memory   int64 `json:"memory"`
	Keys     int64 `json:"keys"`
	Values   int64 `json:"values"`
	Elements int64 `json:"elements"`
	NoTTL    int64 `json:"noTTL"` // memory
}
