package cli

import (
	"cmp"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// A job is what a command supplies for the way that every result takes: gather, merge, compare, hide, derive, render.
type job[Result any] struct {
	// gather reads the inputs, merges their shards, and compares them with another state if there is one.
	// Under --partial it may return a result beside an error.
	gather func() (*Result, redact.DataSet, error)
	// derive fills in what follows from the rest of a result, such as sentences that quote names. It may be nil.
	derive   func(*Result)
	warnings func(*Result) []report.Warning
	formats  formatTable[writer[*Result]]
	// verdict returns an error if the result means no. It may be nil.
	verdict func(*Result) error
}

// run writes the result to every output.
func (j job[Result]) run(outs *output.Set, flags *scanFlags) error {
	result, about, damage := j.gather()
	if result == nil {
		return damage
	}
	shown := func(level redact.Level) *Result {
		hidden := redact.Hide(result, level, about)
		if j.derive != nil {
			j.derive(hidden)
		}
		return hidden
	}
	asked := shown(flags.Hide)
	outs.WarnBesideTable(j.warnings(asked))
	err := outs.Write(func(out *output.Output) error {
		if out.Format.PassedOn && flags.Hide == redact.Show && !flags.noMask {
			return j.formats.of(out)(out, shown(redact.Mask))
		}
		return j.formats.of(out)(out, asked)
	})
	if err != nil || damage != nil || j.verdict == nil {
		return cmp.Or(err, damage)
	}
	return j.verdict(asked)
}
