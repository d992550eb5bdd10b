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
