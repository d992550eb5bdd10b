package plan

import (
	"cmp"
	"strconv"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A worker turns a batch of keys into lines of the plan.
type worker struct {
	plan      *Plan
	shaper    *keyname.Shaper          // nil without an identifier
	trimmed   *family.Buffer[struct{}] // nil unless the action is Trim
	entries   *entryIndex              // likewise
	witnesses witnessReader
	refusal   error // the first of the batch

	text  []byte
	lines []line
	runs  []databaseRun
	sums  selectionSums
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
	w.witnesses.noteSelected(k)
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
		if o.excess(k) == 0 {
			return nil, false
		}
		w.sums.removable += o.removable(k, w.entries)
		w.refusal = cmp.Or(w.refusal, o.checkTrim(k, w.entries), w.entries.spools.Err())
		return nil, true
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
	if w.refusal != nil {
		return w.refusal
	}
	w.witnesses.endKey()
	for _, run := range w.runs {
		taken := p.lines.add(run.db, lines[:run.keys], text)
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
	p.sums.removable += w.sums.removable
	w.text, w.lines, w.runs, w.sums = w.text[:0], w.lines[:0], w.runs[:0], selectionSums{}
	if cap(w.text) > sortWindow {
		w.text = nil // or every worker would keep room for the longest name
	}
	return p.spools.Err()
}
