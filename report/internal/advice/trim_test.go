package advice

import (
	"math"
	"testing"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

var clock = time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)

func newTestTrimmer(t *testing.T) *trimmer {
	t.Helper()
	model, err := memory.Pick(parser.Info{Version: 12}, "redis-7.4", nil)
	if err != nil {
		t.Fatal(err)
	}
	return &trimmer{meter: model.NewMeter()}
}

func TestStreamTrimStopsAtWhatGroupsNeed(t *testing.T) {
	// More nodes than a nodeLog has marks, of 100 entries each.
	const nodes, entries, nodeBytes = 5000, 500_000, 4096
	for name, c := range map[string]struct {
		added, delivered, oldestPending uint64
		wantShare                       float64
		wantGroup                       string
	}{
		"all read":       {entries, entries, 0, 0.998, ""},
		"half read":      {entries, entries / 2, 0, 0.5, "g"},
		"tenth acked":    {entries, entries, entries / 10, 0.1, "g"},
		"never read":     {entries, 0, 0, 0, "g"},
		"capped already": {2 * entries, entries, 0, 0, ""},
	} {
		trimmer, e := newTestTrimmer(t), &parser.Entry{Key: []byte("s"), Type: parser.Stream}
		trimmer.Begin(e)
		for i := range uint64(nodes) {
			trimmer.Node(&parser.Node{Bytes: nodeBytes, Elements: 100, Base: parser.StreamID{Ms: 1 + 100*i}})
		}
		e.Elements = entries
		trimmer.StreamState(&parser.StreamState{EntriesAdded: int64(c.added)})
		slowest := scan.Group{Name: "g", LastDelivered: parser.StreamID{Ms: c.delivered}, OldestPending: parser.StreamID{Ms: c.oldestPending}}
		slowest.Pending = int64(min(c.oldestPending, 1))
		found := trimmer.measure(&scan.Key{Entry: e, Readers: &scan.Readers{Slowest: slowest}})
		if share := float64(found.saves) / (nodes * nodeBytes); math.Abs(share-c.wantShare) > 0.02*c.wantShare || found.group != c.wantGroup {
			t.Errorf("%s: it frees %.3f, held back by %q; want %.3f and %q", name, share, found.group, c.wantShare, c.wantGroup)
		}
	}
}

func TestListTrimKeepsTheHeavierEnd(t *testing.T) {
	trimmer, e := newTestTrimmer(t), &parser.Entry{Key: []byte("l"), Type: parser.List}
	trimmer.Begin(e)
	trimmer.Node(&parser.Node{Bytes: 100_000, Elements: 9000})
	trimmer.Node(&parser.Node{Bytes: 300_000, Elements: 1000})
	e.Elements = 10_000
	if got := trimmer.measure(&scan.Key{Entry: e, Cost: memory.Cost{Bytes: 400_000}}).saves; got < 99_000 || got > 101_000 {
		t.Errorf("it frees %d, want the 100,000 bytes of the light items", got)
	}
}

func TestJobStoreOf(t *testing.T) {
	for name, want := range map[string]string{
		"bull:email:failed": "bullmq failed", "{app}:q:completed": "bullmq completed", "dead": "sidekiq dead",
		"asynq:{low}:archived": "asynq archived", "asynq:{low}:completed": "asynq completed", "rq:failed:default": "rq failed",
		"undead": "", "orders:completed": "", "bull:email:delayed": "", "rq:scheduled:default": "",
	} {
		got := ""
		if store := jobStoreOf(name, 10_000); store != nil {
			got = string(store.library) + " " + store.state
		}
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
