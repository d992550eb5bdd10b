package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

const (
	maxRows = 1000
	// maxInspectedRows bounds the memory of one name that is in very many databases or dumps.
	maxInspectedRows = 10_000
)

// ErrAmbiguous means that a name stands for more keys than an [Inspector] can handle at once.
var ErrAmbiguous = errors.New("the name is ambiguous")

// DefaultRows is the usual length of an inspection's lists.
const DefaultRows = 10

// InspectOptions say which key to look into, and how.
type InspectOptions struct {
	// Name is the key's own bytes, or any spelling of them that rdblens prints.
	Name string
	DBs  []int // where to look; empty for everywhere
	Rows int   // the length of each list of elements
	// Search, if set, picks out elements.
	Search *values.Search
	// Lines, if set, takes every element, or with a search every match, as JSON lines. With NameSources they name their dump.
	Lines       io.Writer
	NameSources bool
	// Salvage holds a key's lines back until it is whole.
	Salvage bool
}

// An Inspector gathers what scans find under the name.
type Inspector struct {
	options   InspectOptions
	big       report.BigLimits
	separator string

	candidates []string // what Name may still stand for, the likeliest first
	found      []report.Inspection
	seen       map[string]string // the type of each selected key, which tells what libraries are in use
}

// NewInspector returns an Inspector for scans that have the given limits and separator.
func NewInspector(o InspectOptions, big report.BigLimits, separator string) (*Inspector, error) {
	if o.Rows < 0 || o.Rows > maxRows {
		return nil, fmt.Errorf("--rows takes 0 to %s; for every element, use --all", text.Count(maxRows))
	}
	return &Inspector{options: o, big: big, separator: separator, candidates: candidates(o.Name), seen: map[string]string{}}, nil
}

// Read runs s, whatever its own selection. It goes on past the key, since only the end of a dump vouches for its contents.
func (in *Inspector) Read(ctx context.Context, s *scan.Scan) error {
	names, dbs := slices.Concat(in.candidates, library.SignsFor(in.candidates[0])), in.options.DBs
	s.Select(scan.Selector{Head: scan.Tests{func(k *scan.Key) bool {
		return slices.Contains(names, string(k.Key)) && (len(dbs) == 0 || slices.Contains(dbs, k.DB))
	}}})
	return s.Run(ctx, scan.Lanes, func(lane *scan.Lane) scan.Worker { return in.newWorker(lane, s.Origin()) })
}

// Name returns the name that was found, or else the likeliest that was sought.
func (in *Inspector) Name() []byte {
	if len(in.found) > 0 {
		return in.found[0].Name()
	}
	return []byte(in.candidates[0])
}

// Result returns what the scans so far have found.
func (in *Inspector) Result() *report.Lookup {
	var seen []report.Family
	for name, typ := range in.seen {
		seen = append(seen, report.Family{Pattern: report.Pattern(keyname.EscapeMarks(name)), Types: []string{typ}})
	}
	layouts, keys := library.Detect(seen), append([]report.Inspection{}, in.found...)
	for i := range keys {
		layout := layouts.OfKey(keys[i].Name(), keys[i].Type)
		if layout == nil {
			continue
		}
		keys[i].Library = string(layout.Library)
		if keys[i].Split != nil {
			keys[i].Split = &report.Split{Method: report.SplitNone} // the library finds the key by its name
		}
	}
	return &report.Lookup{SchemaVersion: report.SchemaVersion, Keys: keys, Big: in.big}
}

// wants decides on a key as it begins. A likelier candidate displaces those found before it.
func (in *Inspector) wants(e *parser.Entry) (bool, error) {
	in.seen[string(e.Key)] = e.TypeName()
	rank := slices.IndexFunc(in.candidates, func(name string) bool { return name == string(e.Key) })
	if rank < 0 {
		return false, nil
	}
	if rank < len(in.candidates)-1 && len(in.found) > 0 {
		if in.options.Lines != nil {
			return false, fmt.Errorf("%w: the elements written are those of the key %s, but the key %s exists too; name that one as %s",
				ErrAmbiguous, text.Quote(in.Name()), text.Quote(e.Key), unambiguous(e.Key))
		}
		in.found = nil
	}
	in.candidates = in.candidates[:rank+1]
	if len(in.found)*max(in.options.Rows, 1) >= maxInspectedRows {
		return false, fmt.Errorf("%w: it is in over %s; narrow the search with --db, or lower --rows",
			ErrAmbiguous, text.Counted(int64(len(in.found)), "place"))
	}
	if in.options.Lines != nil && e.Type == parser.Module && !module.IsDocument(e) {
		return false, fmt.Errorf("%s holds a %s value, which only that module can read", text.Quote(e.Key), e.Module)
	}
	return true, nil
}

func (in *Inspector) add(k *scan.Key, stats *elementStats, meter *memory.Meter) {
	found := report.Inspection{Key: k.Row(), Clock: k.Origin.Clock}
	if found.KeyTruncated {
		found.KeyLength, found.KeyTruncated = 0, false
		found.Key.Key, found.KeyBase64 = scan.Spell(k.Key)
	}
	if !k.Origin.SavedAt.IsZero() {
		found.SavedAt = new(k.Origin.SavedAt)
	}
	found.UsageNote, found.LiveSlackBytes, found.Rough = meter.ExplainUsage(k.Entry, k.Cost), meter.LiveSlack(k.Entry), meter.Rough(k.Entry)
	if k.Type == parser.Module {
		in.describeModule(&found, meter)
	}
	found.EncodingNote = stats.whyUnpacked(&found.Key, meter.Limits())
	stats.finish(&found, in.big, in.separator)
	in.found = append(in.found, found)
}

// describeModule adds what the module's value that meter has just measured says of itself.
func (in *Inspector) describeModule(found *report.Inspection, meter *memory.Meter) {
	value := meter.Module()
	if value.Type != nil {
		found.Holds = value.Type.Holds
	}
	if found.Rough {
		return
	}
	found.Unmeasured = !value.Measured
	for _, fact := range meter.Modules().Facts() {
		found.ModuleFacts = append(found.ModuleFacts, report.ModuleFact(fact))
	}
	for _, p := range meter.Modules().Paths() {
		if p.Path != "$" && len(found.Paths) < in.options.Rows {
			found.Paths = append(found.Paths, report.DocumentPath{Path: text.Printable(p.Path), Values: p.Values, MemoryBytes: p.Bytes, Longest: p.Longest})
		}
	}
}
