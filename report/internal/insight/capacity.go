package insight

import (
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// CapacitySeverity judges how full a server is.
func CapacitySeverity(c *report.Capacity) report.Severity {
	const tight, full = 0.7, 0.9
	switch fullness := Fullness(c); {
	case fullness >= full:
		return report.SeverityProblem
	case fullness >= tight:
		return report.SeverityWarning
	}
	return report.SeverityGood
}

func capacity(r *report.Report) *Insight {
	c := KnownCapacity(r)
	if c == nil {
		return nil
	}
	subject, user := "The server", text.Say("It")
	if len(r.Sources) > 1 {
		subject, user = "The fullest shard", text.Say().Name(strings.TrimPrefix(c.Source, SharedFolder(r)))
	}
	verb, uses, caveat := " is ", " used ", "."
	if c.Estimated {
		verb, uses, caveat = " would be at least ", " needs ", ", before its own overhead and buffers."
	}
	room := "which leaves " + text.Bytes(c.MaxMemoryBytes-c.UsedBytes)
	if c.UsedBytes > c.MaxMemoryBytes {
		room = "which is " + text.Bytes(c.UsedBytes-c.MaxMemoryBytes) + " too much"
	}
	return &Insight{
		Severity: CapacitySeverity(c),
		Headline: subject + verb + text.Share(c.UsedBytes, c.MaxMemoryBytes) + " full",
		Detail:   user.Then(uses, text.Bytes(c.UsedBytes), " of its limit of ", text.Bytes(c.MaxMemoryBytes), ", ", room, caveat),
	}
}

// Capacity says how full one server of a report is. It is nil if its limit is not known.
func Capacity(r *report.Report, s *report.Source) *report.Capacity {
	if s.MaxMemoryBytes <= 0 {
		return nil
	}
	c := &report.Capacity{Source: s.Name, MaxMemoryBytes: s.MaxMemoryBytes, UsedBytes: s.MemoryBytes + s.KeyspaceTableBytes, Estimated: true}
	// What this server used says nothing of another release. If it used less than the keys take once loaded, a restart needs more.
	if s.UsedMemory != nil && r.Settings.Server == "" && *s.UsedMemory >= c.UsedBytes {
		c.UsedBytes, c.Estimated = *s.UsedMemory, false
	}
	return c
}

// Fullest returns the Capacity of the server that is nearest its limit, or nil.
func Fullest(r *report.Report) (fullest *report.Capacity) {
	for i := range r.Sources {
		c := Capacity(r, &r.Sources[i])
		if c != nil && (fullest == nil || Fullness(c) > Fullness(fullest)) {
			fullest = c
		}
	}
	return fullest
}

// KnownCapacity is [Fullest], unless that is estimated from a selection: the other keys take room too.
func KnownCapacity(r *report.Report) *report.Capacity {
	if c := Fullest(r); c != nil && (!c.Estimated || len(r.Settings.Filters) == 0) {
		return c
	}
	return nil
}

// Fullness is the share of the limit that is used. It may pass 1.
func Fullness(c *report.Capacity) float64 {
	return float64(c.UsedBytes) / float64(c.MaxMemoryBytes)
}

// ProjectedCapacity says how full a projected shard would be, at the limit of the fullest server. It takes its share
// of all that today's servers use: of their tables by its keys, and of the rest by its memory. It is nil if no limit is known.
func ProjectedCapacity(r *report.Report, shard *report.ProjectedShard) *report.Capacity {
	fullest := KnownCapacity(r)
	if fullest == nil {
		return nil
	}
	var rest int64
	for i := range r.Sources {
		if s := &r.Sources[i]; s.MaxMemoryBytes > 0 {
			rest += Capacity(r, s).UsedBytes - s.MemoryBytes - s.KeyspaceTableBytes
		}
	}
	beyond := float64(r.KeyspaceTableBytes)*Fraction(shard.Keys, r.Totals.Keys) + float64(rest)*Fraction(shard.MemoryBytes, r.Totals.MemoryBytes)
	return &report.Capacity{MaxMemoryBytes: fullest.MaxMemoryBytes, UsedBytes: shard.MemoryBytes + int64(beyond), Estimated: true}
}
