package keys

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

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
