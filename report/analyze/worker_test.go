package analyze

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// A valueCopier writes each key's value in the dump's order, and sums its cost under another model.
type valueCopier struct {
	parser.NopVisitor
	meter       *memory.Meter
	waitForTurn func() error

	values     *bytes.Buffer
	otherBytes *int64
	err        error
}

func (c *valueCopier) Bytes(_ parser.Part, p []byte) { c.values.Write(p) }
func (c *valueCopier) Commit() error                 { return c.err }

func (c *valueCopier) Begin(e *parser.Entry) parser.Detail {
	if c.err = c.waitForTurn(); c.err != nil {
		return parser.Skip
	}
	c.values.Write(e.Key)
	return parser.Contents
}

func (c *valueCopier) Add(k *scan.Key) { *c.otherBytes += c.meter.Measure(k.Entry).Bytes }

func TestAWorkerSeesValuesAndPricesThemUnderAnotherModel(t *testing.T) {
	keys := slices.Insert(manyKeys(), 9000, madeKey{name: "huge", itemBytes: 2 << 20})
	var want bytes.Buffer
	for _, k := range keys {
		if k.ttl == 0 {
			want.WriteString(k.name)
			want.Write(bytes.Repeat([]byte("x"), k.itemBytes*max(k.items, 1)))
		}
	}
	dump, o := dumpOf(keys), optionsWith(func(o *Options) { o.Filter.NoTTL = true })
	s, err := Open(Dump{Src: bytes.NewReader(dump)}, &o)
	if err != nil {
		t.Fatal(err)
	}
	model, err := memory.Pick(s.Info(), "valkey-9.1", nil)
	if err != nil {
		t.Fatal(err)
	}
	var values bytes.Buffer
	var otherBytes int64
	err = s.Run(t.Context(), scan.Lanes, func(lane *scan.Lane) scan.Worker {
		c := &valueCopier{meter: model.NewMeter(), waitForTurn: lane.WaitForTurn, values: &values, otherBytes: &otherBytes}
		lane.Visit(c, c.meter)
		return c
	})
	if err != nil || !bytes.Equal(values.Bytes(), want.Bytes()) {
		t.Errorf("got %d bytes of names and values, want %d; error %v", values.Len(), want.Len(), err)
	}
	o.Server = "valkey-9.1"
	if want := reportOn(t, o, dump).Totals.MemoryBytes; otherBytes != want {
		t.Errorf("got %d bytes under the other model, want %d", otherBytes, want)
	}
}

type failingWorker struct{ err error }

func (failingWorker) Add(*scan.Key)   {}
func (w failingWorker) Commit() error { return w.err }

// If a scan waited for the pipe, this test would never end.
func TestAFailureEndsAScanWhosePipeHasStalled(t *testing.T) {
	whole, errWrite := dumpOf(manyKeys()), errors.New("the disk is full")
	short := dumpOf(manyKeys()[:500])
	badChecksum := slices.Concat(short[:len(short)-1], []byte{1})
	badType := slices.Concat(short[:len(short)-9], []byte{100})
	for _, c := range []struct {
		sent         []byte
		commit, want error
	}{
		{whole[:600<<10], errWrite, errWrite},
		{badChecksum, nil, parser.ErrChecksum},
		{badType, nil, parser.ErrUnsupported},
	} {
		stalled, writer := io.Pipe()
		o := DefaultOptions()
		s, err := Open(Dump{Src: io.MultiReader(bytes.NewReader(c.sent), stalled)}, &o)
		if err == nil {
			err = s.Run(t.Context(), scan.Lanes, func(*scan.Lane) scan.Worker { return failingWorker{c.commit} })
		}
		if closeErr := writer.Close(); !errors.Is(err, c.want) || closeErr != nil {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}
