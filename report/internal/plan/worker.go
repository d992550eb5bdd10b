package plan

import (
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A worker turns a batch of keys into lines of the plan.
type worker struct {
	plan    *Plan
	shaper  *keyname.Shaper          // nil without an identifier
	trimmed *family.Buffer[struct{}] // nil unless the action is Trim
	text    []byte
	lines   []line
	runs    []databaseRun
	sums    selectionSums
}

// A databaseRun is the neighboring lines of one database.
type databaseRun struct {
	db     int
	prefix []byte // of each line
	databaseSums
}

func (w *worker) Add(k *scan.Key) {
	member, isWanted := w.admit(k)
	if !isWanted {
		w.sums.leftOut++
		return
	}
	p, run, slot := w.plan, w.runIn(k.DB), keyname.Slot(k.Key)
	text := strconv.AppendInt(append(w.text, run.prefix...), int64(slot), 10)
	text = appendWord(append(text, ' '), k.Key)
	for _, fact := range p.recipe.facts {
		text = fact.append(append(text, ' '), k)
	}
	if member != nil {
		text = appendWord(append(text, ' '), member)
	}
	if p.options.Gradual && isShrinkable(k) {
		text = strconv.AppendInt(append(text, ' '), shrinkStep(k, p.options.Batch), 10)
		text = appendWord(append(text, ' '), temporaryName(k.Key))
	}
	text = append(text, '\n')
	w.lines = append(w.lines, line{slot: uint32(slot), length: uint32(len(text) - len(w.text))})
	w.text = text
	run.keys++
	run.memoryBytes += k.Cost.Bytes
	run.memberBytes += int64(len(member))
	if w.trimmed != nil {
		var stats report.Stats
		k.SetStats(&stats)
		w.trimmed.Add(k.Key, k.Type, &stats)
	}
}

// admit reports whether the action has anything to do with a selected key. For an index, it returns the key's member.
func (w *worker) admit(k *scan.Key) (member []byte, isWanted bool) {
	o := &w.plan.options
	switch o.Action {
	case Index:
		member = w.plan.identifier.of(k.Key, w.shaper)
		return member, len(member) > 0 && string(k.Key) != o.Into
	case Trim:
		excess := o.excess(k)
		w.sums.excess += excess
		w.sums.hasLists = w.sums.hasLists || excess > 0 && k.Type == parser.List
		return nil, excess > 0
	default:
		return nil, true
	}
}

func (w *worker) runIn(db int) *databaseRun {
	if len(w.runs) == 0 || w.runs[len(w.runs)-1].db != db {
		w.runs = append(w.runs, databaseRun{db: db, prefix: []byte("#key " + strconv.Itoa(db) + " ")})
	}
	return &w.runs[len(w.runs)-1]
}

func (w *worker) Commit() error {
	p, text, lines := w.plan, w.text, w.lines
	if w.sums.hasLists && p.options.Newest == "" {
		return ErrNewestUnknown
	}
	for _, run := range w.runs {
		taken, err := p.spool.add(run.db, lines[:run.keys], text)
		if err != nil {
			return err
		}
		text, lines = text[taken:], lines[run.keys:]
		sums := p.databases[run.db]
		p.databases[run.db] = databaseSums{sums.keys + run.keys, sums.memoryBytes + run.memoryBytes, sums.memberBytes + run.memberBytes}
	}
	if w.trimmed != nil {
		if err := p.trimmed.Commit(w.trimmed); err != nil {
			return err
		}
	}
	p.sums.leftOut += w.sums.leftOut
	p.sums.excess += w.sums.excess
	w.text, w.lines, w.runs, w.sums = w.text[:0], w.lines[:0], w.runs[:0], selectionSums{}
	if cap(w.text) > spoolWindow {
		w.text = nil // or every worker would keep room for the longest name
	}
	return nil
}
