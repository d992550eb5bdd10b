package scan

import (
	"sort"

	"github.com/rdblens/rdblens/parser"
)

// maxRuns bounds an index at 768 KiB.
const maxRuns = 1 << 15

// An entryIndex tells where an ID lies among a stream's entries, which have gone by before its groups come.
type entryIndex struct {
	runs  []run
	count int64 // of entries
	// shortest is the least that a run must hold before another starts. It doubles each time that the index fills.
	shortest int64
}

// A run is consecutive entries.
type run struct {
	first  parser.StreamID
	before int64 // the entries of earlier runs
}

func (x *entryIndex) reset() { *x = entryIndex{runs: x.runs[:0]} }

func (x *entryIndex) add(first parser.StreamID, entries int64) {
	if len(x.runs) == maxRuns {
		for i := range maxRuns / 2 {
			x.runs[i] = x.runs[2*i]
		}
		x.runs, x.shortest = x.runs[:maxRuns/2], 2*x.count/maxRuns
	}
	if len(x.runs) == 0 || x.count-x.runs[len(x.runs)-1].before >= x.shortest {
		x.runs = append(x.runs, run{first, x.count})
	}
	x.count += entries
}

// after counts the entries above id, in a stream whose highest ID was last. Inside a run it takes them to be evenly spread.
func (x *entryIndex) after(id, last parser.StreamID) (count int64, exact bool) {
	next := sort.Search(len(x.runs), func(i int) bool { return x.runs[i].first.Compare(id) > 0 })
	switch {
	case id.Compare(last) >= 0:
		return 0, true
	case next == 0:
		return x.count, true
	}
	own, end := x.runs[next-1], run{last, x.count}
	if next < len(x.runs) {
		end = x.runs[next]
	}
	size := end.before - own.before
	passed := min(size, 1+int64(fraction(own.first, id, end.first)*float64(size)))
	return x.count - own.before - passed, size == 0 || size == 1 && id == own.first
}

// fraction says how far id lies from low to high: by time, or within one millisecond by sequence.
func fraction(low, id, high parser.StreamID) float64 {
	if high.Ms > low.Ms {
		return float64(id.Ms-low.Ms) / float64(high.Ms-low.Ms)
	}
	return float64(id.Seq-low.Seq) / float64(max(high.Seq-low.Seq, 1))
}
