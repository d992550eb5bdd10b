package summary

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// beyondKeys sums what may explain a server's used_memory, beyond the cost of its keys.
type beyondKeys struct {
	streamSlack, tableSlack     int64
	modelledKeys, modelledBytes int64    // of module values
	unmeasured                  []string // the types among those
	roughKeys                   int64
	debianExtra                 int64 // what that allocator would add; for simple keys, from a sample
}

// sampleStep is how many simple keys one stands for. Pricing each twice would slow the scan.
const sampleStep = 32

// isSimple reports whether k is a string or a small blob: it has no slack, and another allocator adds only a few bytes.
func isSimple(k *scan.Key) bool {
	return k.Type == parser.String || k.Layout != parser.Plain && k.Type != parser.Stream && k.Cost.Bytes < 4096
}

// concernsBeyondKeys keeps most keys away from addKey.
func concernsBeyondKeys(k *scan.Key) bool {
	const odd = 0x9E3779B97F4A7C15 // spreads offsets that have a common stride
	return !isSimple(k) || uint64(k.Offset)*odd < 1<<64/sampleStep
}

// addKey counts the key that meter has just measured, and returns its live slack.
func (b *beyondKeys) addKey(k *scan.Key, meter *memory.Meter) (slack int64) {
	extra := meter.DebianExtra(k.Entry, k.Cost)
	slack = meter.LiveSlack(k.Entry)
	switch {
	case isSimple(k):
		extra *= sampleStep
	case k.Type == parser.Stream:
		b.streamSlack += slack
	case k.Type != parser.Module:
		b.tableSlack += slack
	case meter.Rough(k.Entry):
		b.roughKeys++
	default:
		b.modelledKeys++
		b.modelledBytes += k.Cost.Bytes
		if !meter.Module().Measured && !slices.Contains(b.unmeasured, k.Module) {
			b.unmeasured = append(b.unmeasured, k.Module)
		}
	}
	b.debianExtra += extra
	return slack
}

func (b *beyondKeys) add(other *beyondKeys) {
	b.streamSlack += other.streamSlack
	b.tableSlack += other.tableSlack
	b.modelledKeys += other.modelledKeys
	b.modelledBytes += other.modelledBytes
	b.roughKeys += other.roughKeys
	b.unmeasured = slices.Compact(slices.Sorted(slices.Values(append(b.unmeasured, other.unmeasured...))))
	b.debianExtra += other.debianExtra
}

func (b *beyondKeys) fill(s *report.Source) {
	s.StreamSlackBytes, s.TableSlackBytes = b.streamSlack, b.tableSlack
	s.ModelledModuleKeys, s.ModelledModuleBytes, s.RoughModuleKeys = b.modelledKeys, b.modelledBytes, b.roughKeys
	s.UnmeasuredModules, s.MemoryModelChecked = b.unmeasured, s.MemoryModelChecked && len(b.unmeasured) == 0
}

// allocatorCaveats says so if what a server used beyond all its keys is about what Debian's allocator would add.
func (b *beyondKeys) allocatorCaveats(s *report.Source, info parser.Info) []string {
	explained := s.MemoryBytes + s.KeyspaceTableBytes + s.ScriptMemoryBytes + s.TableSlackBytes + s.StreamSlackBytes
	isAllKnown := s.Complete && b.roughKeys == 0 && len(b.unmeasured) == 0 && len(s.SearchIndexes) == 0
	if s.FitsDebian = isAllKnown && memory.FitsDebian(info, explained, b.debianExtra); !s.FitsDebian {
		return nil
	}
	return []string{fmt.Sprintf("the memory that the server used fits Debian's build better, in which the keys take about %s more; "+
		"if it is a package of Debian or Ubuntu, add --allocator debian", text.Bytes(b.debianExtra))}
}
