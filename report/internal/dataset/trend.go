package dataset

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/redact"
)

var errUndated = errors.New("the report does not say when its dump was saved, so it has no place in a history; name the dump instead")

// Trend reads every point. After a failure it returns no trend, or with partial one of the other points beside the error.
func (h *History) Trend(ctx context.Context, partial bool) (*report.Trend, redact.DataSet, error) {
	progress := h.all.showProgress()
	points, damage := h.read(ctx, partial)
	progress.stop()
	if len(points) == 0 {
		return nil, redact.DataSet{}, cmp.Or(damage, errors.New("every input is an empty file"))
	}
	t, about, err := forecast.Of(points, forecast.Options{Limit: h.all.Limit(), Now: h.all.env.Now()})
	switch {
	case errors.Is(err, forecast.ErrSameTime):
		return nil, redact.DataSet{}, console.Advise(console.Usagef("%w", err), "Put the shards of each time in a subfolder of their own, and name the folder above.")
	case errors.Is(err, report.ErrIncompatible):
		return nil, redact.DataSet{}, console.Advise(console.Usagef("%w", err), "Give the flags that the reports were made with, or leave out those that were made with others.")
	case err != nil:
		return nil, redact.DataSet{}, err
	}
	t.Warnings = append(t.Warnings, h.all.Warnings...)
	return t, about, damage
}

func (h *History) read(ctx context.Context, partial bool) ([]*forecast.Point, error) {
	saved := h.peekAll(ctx)
	if h.all.hasPipedArchive() {
		return nil, console.Advise(console.Usagef("a history cannot be read from an archive on a pipe"), "Save the archive to a file, and name that.")
	}
	if err := h.adoptNewestSettings(ctx); err != nil {
		return nil, err
	}
	var points []*forecast.Point
	var failures []error
	groups := h.points()
	if len(groups) > 0 {
		newest := slices.MaxFunc(groups, func(a, b group) int { return bySaveTime(a.shards[0], b.shards[0]) })
		h.subset(newest.shards).ChooseAllocator(ctx)
	}
	for _, g := range groups {
		first := g.shards[0]
		if len(g.shards) == 1 && first.Size == 0 {
			h.leaveOut(g, "the file is empty")
			continue
		}
		point, err := h.readPoint(ctx, g, saved[first])
		switch {
		case err == nil:
			points = append(points, point)
		case !partial || ctx.Err() != nil || errors.Is(err, report.ErrIncompatible):
			return nil, err
		default:
			h.leaveOut(g, "it could not be read")
			failures = append(failures, err)
		}
	}
	// A row may be gone or not yet there on some nights. One that no night has is mistyped.
	if h.all.missingRow != nil && !slices.ContainsFunc(points, func(p *forecast.Point) bool { return p.Totals.Keys > 0 }) {
		return nil, h.all.missingRow
	}
	return points, errors.Join(failures...)
}

func (h *History) leaveOut(g group, reason string) {
	h.all.Warnings = append(h.all.Warnings, report.Warning{Code: report.WarningLeftOut, Source: g.path, Message: reason + ", so it counts as a missing backup"})
}

// peekAll finds out when each input was saved. That takes reading a saved report whole, so it also returns those as points.
func (h *History) peekAll(ctx context.Context) map[*shard]*forecast.Point {
	saved := map[*shard]*forecast.Point{}
	var adding sync.Mutex
	var running sync.WaitGroup
	slots := make(chan struct{}, min(runtime.GOMAXPROCS(0), maxParallelShards))
	if h.all.needsSerialRead() {
		slots = make(chan struct{}, 1)
	}
	for _, s := range h.all.shards {
		if ctx.Err() != nil {
			break
		}
		s.onSaved = func(r *report.Report) {
			point := forecast.NewPoint(s.Name(), s.savedAt, r)
			s.done.Store(true)
			adding.Lock()
			defer adding.Unlock()
			saved[s] = point
		}
		slots <- struct{}{}
		running.Go(func() {
			_ = s.peek() // reading the point gives the error
			<-slots
		})
	}
	running.Wait()
	return saved
}

// adoptNewestSettings has dumps analysed as the newest saved report was, and refuses flags that contradict that report.
func (h *History) adoptNewestSettings(ctx context.Context) error {
	reports := slices.DeleteFunc(slices.Clone(h.all.shards), func(s *shard) bool { return s.settings == nil || s.Size < 0 })
	if len(reports) == 0 {
		return nil
	}
	newest := slices.MaxFunc(reports, bySaveTime)
	if _, err := h.subset([]*shard{newest}).Gather(ctx); err != nil {
		return err
	}
	h.all.Adopt(newest.settings, h.all.Given)
	return nil
}

// readPoint takes the point that the group's first input makes alone, if that is a saved report.
func (h *History) readPoint(ctx context.Context, g group, firstAlone *forecast.Point) (*forecast.Point, error) {
	savedAt := slices.MaxFunc(g.shards, bySaveTime).savedAt
	if firstAlone != nil && savedAt.IsZero() {
		return nil, &input.Error{Path: g.path, Err: errUndated}
	}
	if firstAlone != nil && len(g.shards) == 1 {
		return firstAlone, nil
	}
	d := h.subset(g.shards)
	if firstAlone != nil { // saved reports keep their own settings, which the trend then compares
		d.takeSettings(g.shards[0].settings)
	}
	r, err := d.Gather(ctx)
	if err != nil {
		return nil, err
	}
	h.all.missingRow = cmp.Or(d.missingRow, h.all.missingRow)
	if stated := compare.LatestSave(r.Sources); stated != nil { // the head of a log does not tell its last timestamp
		savedAt = *stated
	}
	return forecast.NewPoint(g.path, savedAt, r), nil
}
