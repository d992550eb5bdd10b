package redact

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
)

// regroup follows the hiding of v's text. It sums the rows that now look alike, sorts anew
// what was in the order of the hidden names, and drops whatever else would give them away.
func (n *Names) regroup(v reflect.Value) {
	switch v := v.Addr().Interface().(type) {
	case *report.Key:
		n.regroupKey(v)
	case *[]report.GroupBacklog:
		slices.SortStableFunc(*v, scan.CompareBacklogs)
	case *[]report.Queue:
		insight.SortQueues(*v)
	case *[]report.FamilySaving:
		*v = insight.SumSavings(*v)
	case *[]report.FamilyShare:
		*v = report.SumAlike(*v, func(f *report.FamilyShare) report.Pattern { return f.Pattern }, func(into, from *report.FamilyShare) { into.Share += from.Share })
	case *[]report.EvictedFamily:
		*v = report.SumAlike(*v, func(f *report.EvictedFamily) report.Pattern { return f.Pattern }, func(into, from *report.EvictedFamily) {
			into.Keys, into.MemoryBytes = into.Keys+from.Keys, into.MemoryBytes+from.MemoryBytes
		})
		slices.SortFunc(*v, report.CompareEvicted)
	case *[]report.ValuePart:
		*v = values.JoinParts(*v)
	case *report.Rankings:
		rank(v.Memory, func(k *report.Key) int64 { return k.MemoryBytes })
		rank(v.ValueBytes, func(k *report.Key) int64 { return k.ValueBytes })
		rank(v.Elements, func(k *report.Key) int64 { return k.Elements })
	case *report.Top:
		rank(v.Idle, func(k *report.Key) int64 { return orZero(k.IdleSeconds) })
		rank(v.Hot, func(k *report.Key) int64 { return orZero(k.LFUCounter) })
	case *report.Report:
		n.regroupReport(v)
	case *report.Findings:
		v.Masked, v.Redacted = n.level == Mask, n.level == Redact
	case *report.Settings:
		v.Masked, v.Redacted = n.level == Mask, n.level == Redact
	}
}

func (n *Names) regroupKey(k *report.Key) {
	if k.KeyHidden && n.level == Redact && library.Distinctive().OfKey(keyname.AsName(report.Pattern(k.Key)), k.Type) == nil {
		k.Library = "" // for a key shown as *, it would all but spell the name
	}
}

// rank sorts a ranking anew, since ties were in the order of the hidden names.
func rank(keys []report.Key, measure func(*report.Key) int64) {
	slices.SortStableFunc(keys, func(a, b report.Key) int {
		if order := cmp.Compare(measure(&b), measure(&a)); order != 0 {
			return order
		}
		return CompareKeys(&a, &b)
	})
}

// CompareKeys orders keys by all that their rows show, for ties between names that are hidden alike.
func CompareKeys(a, b *report.Key) int {
	figures := func(k *report.Key) []int64 {
		return []int64{
			k.MemoryBytes, k.ValueBytes, k.Elements, k.DumpBytes, k.MemoryUsage, k.LargestElementBytes,
			orZero(k.ExpiresAtMs), orZero(k.IdleSeconds), orZero(k.LFUCounter),
		}
	}
	if order := cmp.Or(cmp.Compare(a.DB, b.DB), bytes.Compare(a.Name(), b.Name())); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Encoding, b.Encoding), slices.Compare(figures(b), figures(a)))
}

func orZero(figure *int64) int64 {
	if figure == nil {
		return 0
	}
	return *figure
}
