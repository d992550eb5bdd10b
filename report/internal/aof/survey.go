package aof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A survey is what a replay must know of all the commands before it applies the first.
type survey struct {
	end       int64 // the position after the last write that counts
	writes    int64 // its number
	databases databases
	evidence  evidence
	libraries libraries
	patterns  patternSet
	hasJoins  bool
	named     hashFilter // the keys that the writes use; nil if there is no base
	// slotFlushes has the position of the last command that emptied each slot of a cluster, or is nil.
	slotFlushes *[keyname.Slots]int64
	lastFlush   *flush
	flushes     int64
	lastLoss    *flush // the last flush, unless that only repeats the one before it
	unsupported error  // about the first such command since the last FLUSHALL
}

func (l *Log) newSurvey() *survey {
	s := &survey{libraries: libraries{records: map[string]string{}}, patterns: patternSet{hashes: map[uint64]bool{}}}
	if l.base != nil {
		// A false claim costs only time, and little of it in a small base.
		const bytesPerWord, mostWords = 32, 2 << 20
		var size int64
		for _, f := range l.files {
			size += f.Content.Size() - f.dumpBytes
		}
		s.named = make(hashFilter, min(min(size, l.files[0].dumpBytes)/bytesPerWord+1, mostWords))
	}
	return s
}

type flush struct {
	command       string
	db            int
	number, stamp int64
	before        int64 // the position before it, or before its transaction
}

// surveyUpToStop reads the log again if the first survey went past the end, as it must to find the last flush or a cut.
func (l *Log) surveyUpToStop(ctx context.Context) error {
	stop, c := l.options.Stop, newCursor(ctx, l.files)
	whole, isUnstamped := l.newSurvey(), false
	var err error
	for err = c.next(); err == nil && !stop.excludes(&c.write); err = c.next() {
		whole.add(c)
		isUnstamped = c.stamp == 0
	}
	end, stamp := c.committed(whole.end), c.stamp
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, errCut):
		l.noteCut(c)
	case err != nil && err != io.EOF:
		l.damage = cmp.Or(l.damage, err)
	case err == nil && !stop.At.IsZero():
		stamp = min(stamp, stop.At.Unix())
	}
	if l.damage == nil || l.options.Partial {
		if err := l.checkStop(whole, c, err == nil, isUnstamped); err != nil {
			return l.failure(fmt.Errorf("%w: %w", ErrStop, err))
		}
	}
	if stop.BeforeFlush && whole.lastFlush != nil {
		end, stamp = whole.lastFlush.before, whole.lastFlush.stamp
	}
	l.survey = whole
	if end < whole.end || c.position > whole.end {
		l.survey = l.newSurvey()
		for c = newCursor(ctx, l.files); c.position < end; l.add(c) {
			if err := c.next(); err != nil {
				return l.changed(err)
			}
		}
	}
	l.databases = c.databases
	whole.evidence.addManifest(l.options.Manifest)
	l.format = whole.evidence.format(l.base)
	l.setClock(stamp)
	return nil
}

func (s Stop) excludes(w *write) bool {
	return s.BeforeCommand > 0 && w.number >= s.BeforeCommand || !s.At.IsZero() && w.stamp > s.At.Unix()
}

// checkStop says why the log does not reach the stop. It stopped if c is at a write that the stop excludes.
func (l *Log) checkStop(s *survey, c *cursor, stopped, isUnstamped bool) error {
	stop, began := l.options.Stop, time.Time{}
	if l.base != nil {
		began = l.base.SavedAt
	} else if stopped && c.number == 0 {
		began = time.Unix(c.stamp, 0).UTC()
	}
	switch {
	case !stop.At.IsZero() && stop.At.Before(began):
		return fmt.Errorf("its base was written at %s, and holds nothing of what came before", text.Second(began))
	case !stop.At.IsZero() && isUnstamped:
		return errors.New("its commands have no timestamps, which a server writes only with aof-timestamp-enabled yes")
	case stop.BeforeCommand > c.number+1 && !stopped:
		return fmt.Errorf("it has only %s", text.Counted(c.number, "command"))
	case stop.BeforeFlush && s.lastFlush == nil:
		return errors.New("it has no FLUSHALL or FLUSHDB; if there was one, the server has rewritten its log since")
	}
	return nil
}

// changed is for an error in a part of the log that the survey had read.
func (l *Log) changed(err error) error {
	if err == io.EOF || errors.Is(err, errCut) {
		return l.failure(fmt.Errorf("%w: it changed while it was read", ErrDamaged))
	}
	return err
}

func (l *Log) noteCut(c *cursor) {
	what := "a command"
	if c.transaction != noTransaction {
		what = "a transaction"
	}
	l.cut = append(l.cut, l.notice("the log ends inside "+what+", which is dropped as a server would: its last "+text.Counted(c.in.src.Size()-c.whole, "byte")))
}

func (s *survey) add(c *cursor) {
	r := c.rule
	s.end, s.writes, s.hasJoins = c.position, c.number, s.hasJoins || r.mayJoin
	s.evidence.add(r.since)
	if s.named != nil {
		for _, k := range c.keys() {
			s.named.add(k.hash())
		}
	}
	if (!r.isSupported() || r.note != nil && !r.note(s, c)) && s.unsupported == nil {
		s.unsupported = c.unsupportedError()
	}
}

func (w *write) unsupportedError() error {
	if w.number == 0 {
		return fmt.Errorf("a command of the base, %s, %w", w.name(), ErrUnsupported)
	}
	return fmt.Errorf("command %d, %s, %w", w.number, w.name(), ErrUnsupported)
}

// name returns the command's name in capitals, with its subcommand.
func (w *write) name() string {
	const longest = 40
	name := w.rule.name
	switch name {
	case unknownCommand, searchCommand:
		name = w.words[0]
	case "XGROUP", "FUNCTION", "CLUSTER":
		name += " " + w.words[1]
	default:
		return name
	}
	return text.Printable(strings.Clone(strings.ToUpper(name[:min(len(name), longest)])))
}

func (s *survey) noteFlush(c *cursor) bool {
	last := s.lastFlush
	s.lastFlush = &flush{c.rule.name, c.db, c.number, c.stamp, c.committed(c.position - 1)}
	if s.flushes++; last == nil || last.number != c.number-1 || s.lastLoss.command != "FLUSHALL" && (c.rule.name == "FLUSHALL" || c.db != last.db) {
		s.lastLoss = s.lastFlush
	}
	if c.rule.name == "FLUSHALL" {
		s.unsupported = nil
	}
	return true
}

func (s *survey) flushSlots(first, last, position int64) bool {
	if s.slotFlushes == nil {
		s.slotFlushes = new([keyname.Slots]int64)
	}
	for slot := first; slot <= last && last < keyname.Slots; slot++ {
		s.slotFlushes[slot] = position
	}
	return last < keyname.Slots
}

// isSlotFlushed reports whether a name's slot is emptied after a position. The keys that a command joins are in one slot.
func (s *survey) isSlotFlushed(name string, position int64) bool {
	return s.slotFlushes != nil && s.slotFlushes[keyname.Slot([]byte(name))] > position
}

func (s *survey) noteClusterCommand(c *cursor) bool {
	args := call{rest: c.words[1:]}
	if !args.option("FLUSHSLOT") {
		return args.option("SYNCSLOTS") // the state of a migration
	}
	slot := args.count()
	return !args.failed && s.flushSlots(slot, slot, c.position)
}

func (s *survey) noteTrimmedSlots(c *cursor) bool {
	args := call{rest: c.words[3:]}
	for args.more() {
		if first, last := args.count(), args.count(); args.failed || !s.flushSlots(first, last, c.position) {
			return false
		}
	}
	return true
}

// noteRestore goes by the version in the payload, which a server accepts only up to its own.
func (s *survey) noteRestore(c *cursor) bool {
	_, version, ok := splitPayload(c.words[3])
	if ok && version < math.MaxInt8 {
		s.evidence.add(version)
	}
	return ok
}

func (s *survey) noteStreamCounts(c *cursor) bool {
	if slices.ContainsFunc(c.words[3:], func(word string) bool { return word == "ENTRIESADDED" || word == "ENTRIESREAD" }) {
		s.evidence.add(redis70)
	}
	return true
}

func (s *survey) noteSortPatterns(c *cursor) bool {
	options := parseSort(&call{rest: c.words[2:]})
	for _, p := range options.patterns() {
		s.patterns.add(p)
	}
	return true
}
