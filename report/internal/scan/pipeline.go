package scan

import (
	"cmp"
	"context"
	"io"
	"sync"
)

// A pipeline shares a scan among lanes. A lane takes its turn to read a batch,
// works through it alone, while it is still in that core's cache, and then
// waits its turn to commit. So results do not depend on the number of lanes.
type pipeline struct {
	scan *Scan
	stop context.CancelCauseFunc // ends a read that is blocked

	reading sync.Mutex
	read    int // batches handed out

	committing sync.Mutex
	turn       sync.Cond
	committed  int
	err        error // the first in the dump's order; io.EOF at a clean end
}

func runPipeline(ctx context.Context, s *Scan, lanes int, newWorkers []NewWorker) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s.src.ctx = ctx
	p := &pipeline{scan: s, stop: stop}
	p.turn.L = &p.committing
	var running sync.WaitGroup
	for range lanes {
		running.Go(func() { p.run(ctx, newWorkers) })
	}
	running.Wait()
	if p.err == io.EOF {
		return nil
	}
	return p.err
}

// run makes its lane on its own goroutine, so that what it allocates shares no cache line with another lane.
func (p *pipeline) run(ctx context.Context, newWorkers []NewWorker) {
	p.committing.Lock() // a new worker may look at what commits change
	l := newLane(p, newWorkers)
	p.committing.Unlock()
	defer l.close()
	for more := true; more; {
		err := p.readBatch(ctx, l)
		if err == nil {
			err = l.decode()
			for _, prepare := range l.preparations {
				prepare()
			}
		}
		more = p.commit(l, err)
	}
}

func (p *pipeline) readBatch(ctx context.Context, l *Lane) error {
	p.reading.Lock()
	defer p.reading.Unlock()
	p.read++
	l.number = p.read
	err := context.Cause(ctx)
	if err == nil {
		err = p.scan.reader.ReadBatch(l.batch)
	}
	if l.number == 1 {
		p.scan.idle = newIdleFilter(p.scan.Info(), *p.scan.opening)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx) // the dump is not at fault
	}
	return err
}

// waitForTurn returns once the batches before the given one are committed, with the first error among them.
func (p *pipeline) waitForTurn(number int) error {
	p.committing.Lock()
	defer p.committing.Unlock()
	for p.committed+1 != number {
		p.turn.Wait()
	}
	return p.err
}

// commit keeps the keys that came before batchErr, unless an earlier batch has
// failed. It reports whether there is more to do.
func (p *pipeline) commit(l *Lane, batchErr error) bool {
	err := p.waitForTurn(l.number)
	p.committing.Lock()
	defer p.committing.Unlock()
	if err == nil {
		p.err = cmp.Or(l.commit(), batchErr)
	}
	if p.err != nil {
		p.stop(p.err)
	}
	p.committed++
	p.turn.Broadcast()
	return p.err == nil
}
