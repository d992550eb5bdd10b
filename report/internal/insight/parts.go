package insight

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
)

// A Part is a named share of the keys.
type Part struct {
	Name string
	report.Stats
}

// Parts converts rows, and puts the most memory first.
func Parts[T any](rows []T, convert func(*T) Part) []Part {
	parts := make([]Part, len(rows))
	for i := range rows {
		parts[i] = convert(&rows[i])
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	return parts
}

// Types divides the keys by type.
func Types(r *report.Report) []Part {
	return Parts(r.Types, func(t *report.TypeStats) Part { return Part{t.Type, t.Stats} })
}

// Encodings divides the keys by encoding.
func Encodings(r *report.Report) []Part {
	return Parts(r.Encodings, func(e *report.EncodingStats) Part { return Part{e.Encoding, e.Stats} })
}

// Databases divides the keys by database number.
func Databases(r *report.Report) []Part {
	return Parts(r.Databases, func(d *report.DatabaseStats) Part { return Part{strconv.Itoa(d.DB), d.Stats} })
}

// Shards divides the keys by the dump that holds them.
func Shards(r *report.Report) []Part {
	return Parts(r.Sources, func(s *report.Source) Part { return Part{s.Name, s.Stats} })
}

// Owners returns the keys of each owner, most memory first.
func Owners(r *report.Report) []Part {
	return Parts(r.Owners, func(o *report.OwnerStats) Part { return Part{Name: cmp.Or(o.Owner, "(no owner)"), Stats: o.Stats} })
}

// Sum adds parts up.
func Sum(parts []Part) (sum report.Stats) {
	for i := range parts {
		sum.Add(&parts[i].Stats)
	}
	return sum
}

// First returns the first n of all, or as many as there are.
func First[T any](all []T, n int) []T {
	return all[:min(n, len(all))]
}

// Fraction returns part/whole, held between 0 and 1.
func Fraction(part, whole int64) float64 {
	if part <= 0 || whole <= 0 {
		return 0
	}
	return min(float64(part)/float64(whole), 1)
}

// UsedMemory sums what the servers used when they saved. It is 0 unless every dump says.
func UsedMemory(r *report.Report) (sum int64) {
	for _, s := range r.Sources {
		if s.UsedMemory == nil {
			return 0
		}
		sum += *s.UsedMemory
	}
	return sum
}

// SharedFolder is the start that all the sources' paths have in common, which would only hide how they differ.
func SharedFolder(r *report.Report) string {
	if len(r.Sources) == 0 {
		return ""
	}
	folder := r.Sources[0].Name
	for _, s := range r.Sources {
		for !strings.HasPrefix(s.Name, folder) {
			folder = folder[:len(folder)-1]
		}
	}
	return folder[:strings.LastIndexAny(folder, `/\`)+1]
}
