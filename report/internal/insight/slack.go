package insight

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

func liveSlack(r *report.Report) *Insight {
	const leastShare, leastBytes = 0.02, 256 << 10
	var streams, tables int64
	for _, s := range r.Sources {
		streams += s.StreamSlackBytes
		tables += s.TableSlackBytes
	}
	slack := streams + tables
	if slack < leastBytes || Fraction(slack, r.Totals.MemoryBytes) < leastShare {
		return nil
	}
	cause := "It allocates the last node of each stream in advance"
	if tables > streams {
		cause = "It keeps as tables values that a load would pack"
	}
	return &Insight{
		Headline: "The running server probably holds " + text.Bytes(slack) + " more",
		Detail:   ledBy(text.Say(cause), r, slack, text.Bytes, func(f *report.Family) int64 { return f.LiveSlackBytes }),
	}
}
