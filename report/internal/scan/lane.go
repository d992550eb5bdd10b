package scan

import (
	"io"

	"github.com/rdblens/rdblens/parser"
)

// A Lane is one goroutine's share of a scan: its batch, and all that the batch's keys pass through.
type Lane struct {
	scan     *Scan
	pipeline *pipeline
	batch    *parser.Batch
	number   int // of the batch in the dump, from 1
	meter    *streamMeter
	search   *laneSearch // nil if the selection has none

	workers            []Worker
	visitors, watchers []parser.Visitor
	preparations       []func()

	key        Key
	clockMs    int64
	passedHead bool // the current key did
	skipped    skipped
	names      NameSample
}

func newLane(p *pipeline, newWorkers []NewWorker) *Lane {
	s := p.scan
	l := &Lane{scan: s, pipeline: p, key: Key{Origin: s.origin}, clockMs: s.origin.Clock.UnixMilli(), passedHead: true}
	l.meter = newStreamMeter(s.model, l.clockMs)
	l.Visit(l.meter)
	if search := s.selector.Search; search != nil {
		l.search = &laneSearch{Finder: search.NewFinder(), table: s.unsearched, unsearched: s.unsearched.NewBuffer()}
		l.Visit(l.search.Finder)
	}
	for _, newWorker := range newWorkers {
		l.workers = append(l.workers, newWorker(l))
	}
	visitor := parser.MultiVisitor(l.visitors...)
	if len(s.selector.Head)+len(s.selector.State) > 0 {
		visitor = parser.FilterVisitor(visitor, l.testHead)
	}
	l.batch = parser.NewBatch(parser.MultiVisitor(append([]parser.Visitor{visitor}, l.watchers...)...))
	return l
}

func (l *Lane) testHead(e *parser.Entry) bool {
	l.key.setHead(e, l.clockMs)
	l.passedHead = l.scan.selector.State.pass(&l.key) && l.scan.selector.Head.pass(&l.key)
	return l.passedHead
}

func (l *Lane) decode() error {
	s, k := l.scan, &l.key
	for {
		entry, err := l.batch.Next()
		if err != nil {
			if err == io.EOF {
				return nil
			}
			return err
		}
		if s.samplesNames {
			l.names.addKey(entry)
		}
		if !l.passedHead {
			l.skipped.add(entry)
			continue
		}
		k.setHead(entry, l.clockMs)
		k.setSize(l.meter, &s.big)
		if k.Idle >= 0 {
			k.Idle = s.idle.measured(entry)
		}
		k.Selected = s.selector.Size.pass(k) && (l.search == nil || l.search.finds(k))
		if !k.Selected && !s.passesUnselected {
			l.skipped.add(entry)
			continue
		}
		for _, w := range l.workers {
			w.Add(k)
		}
	}
}

func (l *Lane) commit() error {
	for _, w := range l.workers {
		if err := w.Commit(); err != nil {
			return err
		}
	}
	l.scan.skipped.keys += l.skipped.keys
	l.scan.skipped.withIdleTime += l.skipped.withIdleTime
	l.skipped = skipped{}
	for _, hash := range l.names {
		l.scan.names.add(hash)
	}
	if l.search != nil {
		return l.search.commit()
	}
	return nil
}

func (l *Lane) close() {
	if l.search != nil {
		l.search.Close()
	}
}

// skipped counts the keys that no worker sees.
type skipped struct {
	keys         int64
	withIdleTime int64 // a server saves one for every key or for none
}

func (s *skipped) add(e *parser.Entry) {
	s.keys++
	s.withIdleTime += OneIf(e.Idle >= 0)
}
