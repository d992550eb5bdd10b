// Package plan writes clean-up scripts: POSIX shell that deletes, expires, trims or
// indexes the keys selected from a dump. Only the script ever touches a server.
//
// A script has four parts. Its header says what it does. An awk program feeds
// the keys to redis-cli in paced batches and checks every reply. A Lua program
// selects the database, checks each key again and changes it, all atomically.
// Before that, a few keys of the dump, its witnesses, show that the server is the right one.
// The keys come last, as comments that the shell never reaches.
package plan

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Plan gathers keys in a temporary file, and then writes its script.
type Plan struct {
	options    Options
	selection  *analyze.Options
	recipe     *recipe
	identifier *identifier // nil unless the action is Index
	lines      *lineSorter
	spools     spool.Set
	witnesses  witnesses
	// trimmed is nil unless the action is Trim, which often leaves out most of what the report on the selection counts.
	trimmed *family.Table[struct{}]

	databases map[int]databaseSums
	sums      selectionSums
}

// databaseSums describe the lines of one database.
type databaseSums struct {
	keys, memoryBytes, memberBytes int64
}

// selectionSums describe what the action makes of the selected keys.
type selectionSums struct {
	leftOut   int64 // keys that an index or a trim has nothing to do with
	removable int64 // elements that a trim would remove
}

// New takes valid options, and starts a plan for the keys that selection picks. The caller must Close it.
func New(o Options, selection *analyze.Options) (*Plan, error) {
	var err error
	p := &Plan{options: o, selection: selection, recipe: newRecipe(&o, selection), databases: map[int]databaseSums{}}
	switch o.Action {
	case Index:
		p.identifier, err = newIdentifier(o.ID, selection)
	case Trim:
		p.trimmed, err = family.NewTable[struct{}](family.Options{Separator: selection.Separator, Depth: selection.Depth, Groups: selection.Groups}, nil)
	default:
	}
	if err != nil {
		return nil, err
	}
	p.lines = &lineSorter{out: p.spools.New(1 << 20)}
	return p, nil
}

// NewWorker returns a worker that adds keys to the plan. Scans must run one after another.
func (p *Plan) NewWorker(lane *scan.Lane) scan.Worker {
	w := &worker{plan: p, witnesses: witnessReader{all: &p.witnesses, mayBeSelected: lane.MayBeSelected}}
	lane.Watch(&w.witnesses)
	if p.identifier != nil {
		w.shaper = keyname.NewShaper(p.identifier.separator)
	}
	if p.trimmed != nil {
		w.trimmed, w.entries = p.trimmed.NewBuffer(), newEntryIndex()
		lane.Visit(w.entries)
	}
	return w
}

func (p *Plan) keys() (total int64) {
	for _, sums := range p.databases {
		total += sums.keys
	}
	return total
}

func (p *Plan) databaseNumbers() []int {
	return slices.Sorted(maps.Keys(p.databases))
}

// Warnings returns what to know before running the script. Its header has them too.
func (p *Plan) Warnings() []string {
	var warnings []string
	if p.keys() == 0 {
		warnings = append(warnings, "the plan holds no keys, so it does nothing")
	}
	if p.options.Action == Trim && p.sums.leftOut > 0 {
		reason := "that are within the limit, or are not a stream, list or sorted set"
		if p.options.KeepFor > 0 {
			reason = "that hold no stream entries, since only those have a time"
		}
		warnings = append(warnings, fmt.Sprintf("left out %s of the selection: those %s", text.Counted(p.sums.leftOut, "key"), reason))
	}
	if p.options.Action != Index {
		return warnings
	}
	if p.sums.leftOut > 0 {
		warnings = append(warnings, fmt.Sprintf("left out %s with no identifier; a * in --family says where it is",
			text.Counted(p.sums.leftOut, "key")))
	}
	big := p.selection.Big
	for _, db := range p.databaseNumbers() {
		if sums := p.databases[db]; sums.keys > big.Elements || sums.memberBytes > big.CollectionBytes {
			warnings = append(warnings, fmt.Sprintf(
				"the index in database %d would itself be a big key, with up to %s and %s; index narrower selections into several sets",
				db, text.Counted(sums.keys, "member"), text.Bytes(sums.memberBytes)))
		}
	}
	return warnings
}

// CheckDatabases fails if a list of bare names has selected keys in several databases. It may have been made from one of them.
func (p *Plan) CheckDatabases() error {
	if len(p.databases) > 1 && len(p.selection.Filter.DBs) == 0 && p.selection.Listed.LacksDatabases() {
		numbers := p.databaseNumbers()
		return fmt.Errorf("--keys-from names no database, and its names are in databases %d and %d", numbers[0], numbers[1])
	}
	return nil
}

// Write writes the script. r is the report on the same scans; unless it is complete, nothing is written.
func (p *Plan) Write(w io.Writer, r *report.Report) error {
	for _, source := range r.Sources {
		if !source.Complete {
			return fmt.Errorf("%s is incomplete, so no plan was written", source.Name)
		}
	}
	p.lines.flush()
	if err := p.spools.Err(); err != nil {
		return err
	}
	if err := p.writeProgram(w, r); err != nil {
		return err
	}
	if _, err := io.Copy(w, p.lines.out.Reader()); err != nil {
		return err
	}
	_, err := io.WriteString(w, "#end of the plan\n")
	return err
}

// Close frees the temporary file.
func (p *Plan) Close() error {
	return p.spools.Close()
}
