package dataset

import (
	"context"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/text"
)

const (
	progressDelay = 500 * time.Millisecond // a shorter run shows no bar
	progressStep  = 100 * time.Millisecond
)

// A progress shows on a terminal how much of a data set has been read.
type progress struct {
	cancel  context.CancelFunc
	drawing sync.WaitGroup
}

func (d *Set) showProgress() *progress {
	ctx, cancel := context.WithCancel(context.Background())
	p := &progress{cancel: cancel}
	if console.IsTerminal(d.env.Stderr) && !d.HideProgress && d.env.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { d.drawProgress(ctx) })
	}
	return p
}

// stop erases the bar.
func (p *progress) stop() {
	p.cancel()
	p.drawing.Wait()
}

func (d *Set) drawProgress(ctx context.Context) {
	start := time.Now()
	select {
	case <-ctx.Done():
		return
	case <-time.After(progressDelay):
	}
	screen := mpb.New(mpb.WithOutput(d.env.Stderr), mpb.WithWidth(40), mpb.WithRefreshRate(progressStep))
	defer screen.Wait()
	bar := newBar(screen, d.storedBytes(), start)
	defer bar.Abort(true)
	for steps := time.Tick(progressStep); ; {
		bar.SetCurrent(d.bytesRead())
		select {
		case <-ctx.Done():
			return
		case <-steps:
		}
	}
}

// newBar has an ETA only if total is known.
func newBar(screen *mpb.Progress, total int64, start time.Time) *mpb.Bar {
	read := decor.Any(func(s decor.Statistics) string { return "Read " + text.Bytes(s.Current) }, decor.WC{W: 14, C: decor.DindentRight})
	if total < 0 {
		return screen.New(0, mpb.NopStyle(), mpb.PrependDecorators(read))
	}
	return screen.AddBar(total, mpb.BarRemoveOnComplete(), mpb.PrependDecorators(read), mpb.AppendDecorators(
		decor.Percentage(decor.WC{W: 5}), decor.Name("  ETA "), decor.NewAverageETA(decor.ET_STYLE_GO, start, nil)))
}

// storedBytes is -1 if a stream is among the inputs.
func (d *Set) storedBytes() int64 {
	var total int64
	for _, s := range d.shards {
		if s.Size < 0 {
			return -1
		}
		total += s.Size
	}
	return total
}

func (d *Set) bytesRead() int64 {
	var read int64
	for _, s := range d.shards {
		if file := s.reading.Load(); file != nil {
			read += file.Position()
		} else if s.done.Load() {
			read += max(s.Size, 0)
		}
	}
	return read
}
