package memory

import (
	"iter"
	"strings"

	"github.com/rdblens/rdblens/parser"
)

// Limits are the most that a collection may hold and stay packed. Values are in bytes.
// Those of sets are 0 in a release that packs only sets of integers.
type Limits struct {
	HashEntries, HashValue int64
	SetEntries, SetValue   int64
	ZSetEntries, ZSetValue int64
	IntsetEntries          int64
}

// Limits returns the model's limits.
func (m *Model) Limits() Limits {
	l := Limits{
		HashEntries: m.hash.entries, HashValue: m.hash.value,
		ZSetEntries: m.zset.entries, ZSetValue: m.zset.value, IntsetEntries: m.intsetEntries,
	}
	if m.packsSets {
		l.SetEntries, l.SetValue = m.set.entries, m.set.value
	}
	return l
}

// Limits returns those of the meter's model.
func (m *Meter) Limits() Limits { return m.model.Limits() }

// WithLimits returns the model of the same server under other limits. Unless m was picked
// with a [Config], what the dump stores packed stays packed, as it does in m.
func (m *Model) WithLimits(l Limits) *Model {
	derived := *m
	derived.hash = limit{l.HashEntries, l.HashValue}
	derived.zset = limit{l.ZSetEntries, l.ZSetValue}
	derived.intsetEntries = l.IntsetEntries
	if m.packsSets {
		derived.set = limit{l.SetEntries, l.SetValue}
	}
	return &derived
}

// SettingsFor returns what to set in the server to give it the limits l, under the names that its release knows.
func (m *Model) SettingsFor(l Limits) map[string]string {
	settings := map[string]string{}
	for name, value := range m.WithLimits(l).changesFrom(&m.settings) {
		settings[strings.Replace(name, "listpack", m.packing.String(), 1)] = value
	}
	return settings
}

// Newest returns the model of the newest measured release of the same product, with the same settings.
// It has the same name as m if there is none newer.
func (m *Model) Newest() *Model {
	derived := *m
	releases, older := parseRelease(m.name).around()
	for _, s := range releases[older:] {
		if s.measured {
			derived.server = s
		}
	}
	derived.standsIn, derived.caveats = false, nil
	return &derived
}

// StringCost returns what the key of e would cost if it held a string of n bytes that is no integer.
func (m *Model) StringCost(e *parser.Entry, n int64) Cost {
	changed := *e
	changed.IsInt, changed.ValueBytes = false, n
	return m.stringKey(&changed)
}

// HashCost returns what a key without a TTL would cost if it held a hash of the given names and values.
func (m *Model) HashCost(key []byte, fields iter.Seq2[parser.Text, parser.Text]) Cost {
	e := &parser.Entry{Key: key, Type: parser.Hash, Idle: -1, Frequency: -1}
	meter := m.NewMeter()
	meter.Begin(e)
	for name, value := range fields {
		meter.Element(&parser.Element{Name: name, Value: value})
	}
	return meter.Measure(e)
}
