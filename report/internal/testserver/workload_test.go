package testserver

import (
	"slices"
	"testing"
)

func streams(seed uint64) map[string]Workload {
	all := map[string]Workload{"truth": Truth(seed, 30, true)}
	for _, b := range Benches() {
		all[b.Name] = b.Commands(seed, 0.0001)
	}
	return all
}

func equal(a, b Workload) bool {
	return slices.EqualFunc(slices.Collect(a), slices.Collect(b), slices.Equal[[]string])
}

func TestSeedDecidesTheCommands(t *testing.T) {
	other := streams(2)
	for name, commands := range streams(1) {
		if !equal(commands, streams(1)[name]) {
			t.Errorf("%s: one seed gave two streams", name)
		}
		if name != "tiny" && equal(commands, other[name]) { // tiny draws nothing
			t.Errorf("%s: two seeds gave one stream", name)
		}
	}
}

func TestConsumerMayStop(t *testing.T) {
	for _, b := range Benches() {
		calls := 0
		b.Commands(1, 0.1)(func([]string) bool { calls++; return calls < 3 })
		if calls != 3 {
			t.Errorf("%s: %d commands came to a consumer that stopped at 3", b.Name, calls)
		}
	}
}
