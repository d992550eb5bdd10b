package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/memory"
)

// A Key is a dump's entry, with what it costs. Like the entry, it is borrowed.
type Key struct {
	*parser.Entry
	// Idle is the time since the last use, or -1 if the server did not measure it. It hides the
	// entry's own, which may be false, and which only a model of the server's eviction should go by.
	Idle    int64
	Cost    memory.Cost
	Big     bool
	Expired bool  // by the time of the save
	TTLMs   int64 // left at the time of the save, if the key expires
	Origin  *report.Origin
	Readers *Readers // nil unless it is a stream with a consumer group that is behind
	// Selected is false only after [Scan.PassUnselected].
	Selected bool
}

// setHead makes k the key of e, as far as that is known before its value.
func (k *Key) setHead(e *parser.Entry, clockMs int64) {
	k.Entry, k.TTLMs, k.Idle = e, e.ExpiresAt-clockMs, e.Idle
	k.Expired = e.Expires && e.ExpiresAt < clockMs
}

// setSize completes k, whose value the meter has just visited.
func (k *Key) setSize(meter *streamMeter, big *report.BigLimits) {
	k.Cost, k.Readers = meter.Measure(k.Entry), nil
	if k.Type == parser.String {
		k.Big = k.ValueBytes > big.StringBytes
		return
	}
	if k.Type == parser.Module && !meter.Rough(k.Entry) {
		k.setModuleSize(meter.Module())
	}
	k.Big = k.Elements > big.Elements || k.ValueBytes > big.CollectionBytes
	if k.Type == parser.Stream {
		k.Readers = meter.endStream()
	}
}

// setModuleSize corrects what the parser says of a module's value. A t-digest saves none of the room that it reserves.
func (k *Key) setModuleSize(v module.Value) {
	if v.Type.IsCollection {
		k.Elements = v.Elements
	} else if v.Capacity > 0 {
		k.ValueBytes = max(k.ValueBytes, v.Usage)
		k.LargestElement = k.ValueBytes
	}
}

// SetStats sets s to the key's share of every sum.
func (k *Key) SetStats(s *report.Stats) {
	noTTL := OneIf(!k.Expires)
	s.Keys, s.Elements, s.ValueBytes, s.DumpBytes, s.MemoryBytes = 1, k.Elements, k.ValueBytes, k.DumpBytes, k.Cost.Bytes
	s.NoTTLKeys, s.NoTTLMemoryBytes = noTTL, noTTL*k.Cost.Bytes
	s.ExpiredKeys, s.BigKeys = OneIf(k.Expired), OneIf(k.Big)
}

// OneIf returns 1 or 0. It compiles to no branch, which keys in hash order would mispredict.
func OneIf(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}

// View returns the key's facts without allocating.
func (k *Key) View() report.KeyView {
	return report.KeyView{
		Origin: k.Origin, DB: k.DB, Name: k.Key, Type: k.TypeName(), Encoding: k.Cost.Encoding.String(),
		Elements: k.Elements, ValueBytes: k.ValueBytes, DumpBytes: k.DumpBytes,
		MemoryBytes: k.Cost.Bytes, MemoryUsage: k.Cost.Usage, LargestElementBytes: k.LargestElement, Big: k.Big,
		Expires: k.Expires, ExpiresAtMs: k.ExpiresAt, IdleSeconds: k.Idle, LFUCounter: int64(k.Frequency),
	}
}

// Row returns a copy of the key's facts, with its name cut at [report.MaxKeyBytes].
func (k *Key) Row() report.Key {
	row := report.Key{
		DB: k.DB, KeyName: NameOf(k.Key), Type: k.TypeName(), Encoding: k.Cost.Encoding.String(),
		Elements: k.Elements, ValueBytes: k.ValueBytes, DumpBytes: k.DumpBytes,
		MemoryBytes: k.Cost.Bytes, MemoryUsage: k.Cost.Usage, LargestElementBytes: k.LargestElement, Big: k.Big,
		Slot: keyname.Slot(k.Key), Source: report.Shard(k.Origin.Name),
	}
	if k.Expires {
		row.ExpiresAtMs = new(k.ExpiresAt)
	}
	if k.Idle >= 0 {
		row.IdleSeconds = new(k.Idle)
	}
	if k.Frequency >= 0 {
		row.LFUCounter = new(int64(k.Frequency))
	}
	return row
}
