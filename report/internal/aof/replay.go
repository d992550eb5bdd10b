package aof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/encode"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A replay writes the dump that a log comes to.
type replay struct {
	*Log
	ctx context.Context

	// Two passes over the writes: the planner is ahead by a segment.
	planner, router *cursor

	call    call
	grouper grouper
	value   []byte

	w     io.Writer
	spill spool.Set // also keeps the first error of w
	out   *spool.Spool
	db    int // which has been selected last

	incomplete error // the first failure that Partial goes on after
	leftOut    int64
}

// outputBytes are written at a time.
const outputBytes = 256 << 10

func newReplay(ctx context.Context, l *Log, w io.Writer) *replay {
	r := &replay{Log: l, ctx: ctx, w: w, planner: newCursor(ctx, l.files), router: newCursor(ctx, l.files), db: -1, incomplete: l.gap()}
	r.call.keyspace = &keyspace{files: l.files, format: l.format, limit: l.limits.valueBytes, baseIsCut: l.lacksBase}
	r.out = r.spill.New(2 * outputBytes)
	if !l.options.Partial {
		r.out.Drain = r.write // nothing will be taken back
	}
	return r
}

func (r *replay) write(p []byte) {
	if r.spill.Err() == nil && len(p) > 0 {
		_, err := r.w.Write(p)
		r.spill.Fail(err)
	}
}

// flush writes out the records so far, if they come to so many bytes.
func (r *replay) flush(bytes int64) error {
	if r.out.Size() >= bytes {
		r.out.CopyTo(r.write)
		r.out.Reset()
	}
	return r.spill.Err()
}

// tolerate returns err, unless the replay is to go on without what it could not read.
func (r *replay) tolerate(err error) error {
	if !r.options.Partial {
		return err
	}
	r.incomplete = cmp.Or(r.incomplete, err)
	return nil
}

func (r *replay) run() error {
	defer r.spill.Close()
	if err := r.writeKeys(); err != nil {
		return err
	}
	if r.call.droppedIdempotency {
		r.notices = append(r.notices, r.notice("streams that the log changes forget their recent producers' IDs, so they would accept a repeat of an XADD with IDMP"))
	}
	if r.incomplete == nil {
		r.out.Add([]byte(endOfDump))
	} else if failure, ok := errors.AsType[*input.Error](r.incomplete); ok && r.leftOut > 0 {
		count := text.Counted(r.leftOut, "key") + text.Plural(r.leftOut, " is", " are")
		r.incomplete = &input.Error{Path: failure.Path, Err: fmt.Errorf("%w; %s left out", failure.Err, count)}
	}
	return cmp.Or(r.flush(0), r.incomplete)
}

func (r *replay) writeKeys() error {
	current, err := r.plan()
	defer func() { _ = current.files.Close() }()
	if err == nil {
		err = r.readBase(current)
	}
	for err == nil {
		if err = r.route(current); err != nil {
			break
		} else if current.end == r.end {
			return r.apply(current, r.writeKey)
		}
		done := current
		if current, err = r.plan(); err == nil {
			err = r.apply(done, current.addKey)
		}
		_ = done.files.Close() // nothing more is read from them
	}
	return err
}

// writeOwnRecords follows the records at the start of the base.
func (r *replay) writeOwnRecords() {
	r.out.Add(r.libraries.appendTo(encode.Aux(nil, "ctime", strconv.FormatInt(r.clock.Unix(), 10))))
}

// nextWrite moves a cursor on, and returns the keys of its write, unless a later FLUSHALL makes them irrelevant.
func (r *replay) nextWrite(c *cursor) ([]key, error) {
	if err := c.next(); err != nil || r.databases.isBeforeFlushAll(c.space) {
		return nil, r.changed(err)
	}
	return c.keys(), nil
}

// plan finds the end of the next segment, and the keys that it joins.
func (r *replay) plan() (*segment, error) {
	s := &segment{end: r.end, joins: joins{}, patterns: &r.patterns}
	s.records = s.files.NewPartitions(r.limits.partitionBytes)
	for c := r.planner; r.hasJoins && c.position < r.end && len(s.joins) < r.limits.joinedKeys; s.end = c.position {
		keys, err := r.nextWrite(c)
		if err != nil {
			return s, err
		}
		if !c.rule.mayJoin || len(keys) == 0 {
			continue
		}
		first := r.patterns.hash(keys[0])
		for _, k := range keys[1:] {
			s.joins.join(first, r.patterns.hash(k))
		}
		if c.readsPatterns() {
			s.joins.join(patternKeysHash, first)
		}
	}
	return s, nil
}

// route files a segment's writes.
func (r *replay) route(s *segment) error {
	c := r.router
	add := func(w *write, k key) {
		if !r.isSlotFlushed(k.name, c.position) {
			s.addWrite(w, k)
		}
	}
	addPart := func(rule *rule, words []string) {
		part := c.write
		part.rule, part.words = rule, words
		add(&part, key{c.space, words[1]})
	}
	for c.position < s.end && s.files.Err() == nil {
		switch keys, err := r.nextWrite(c); {
		case err != nil:
			return err
		case len(keys) == 0:
		case c.rule.split != nil:
			c.rule.split(c.words, addPart)
		default:
			add(c.shortened(), keys[0])
		}
	}
	s.joins = nil
	return r.diskError(s)
}

func (r *replay) diskError(s *segment) error {
	if err := s.files.Err(); err != nil {
		return r.failure(err)
	}
	return nil
}

// apply carries out a segment's writes, and passes on each key that is left, with its value in stored form.
func (r *replay) apply(s *segment, emit func(k *slot, value []byte)) error {
	for part := range s.records.All() {
		records, isLarge := oneGroup(part), true
		if part.Size() <= int64(r.limits.partitionBytes) {
			records, isLarge = r.grouper.groups(part), false
		}
		for record := range records {
			var err error
			if record != "" {
				err = r.applyRecord(record, isLarge)
			} else if err = r.diskError(s); err == nil {
				err = r.endGroup(emit)
			}
			if err != nil {
				return err
			}
		}
	}
	return r.diskError(s)
}

func (r *replay) applyRecord(record record, isLarge bool) error {
	c := &r.call
	c.admit(4 * int64(len(record)+stringBytes))
	kind := record.number()
	if kind == 0 {
		c.loadKey(record)
		return nil
	}
	c.load(&rules[kind-1], record)
	for i := 1; isLarge && i < len(c.words); i++ {
		c.words[i] = strings.Clone(c.words[i]) // or one member that stays would keep its whole command in memory
	}
	c.now = 1000 * cmp.Or(c.stamp, r.clock.Unix())
	switch applied := c.run(); {
	case c.err != nil:
		return r.failure(c.err)
	case !applied && c.rule.isSupported(): // the survey has reported the others
		return r.tolerate(r.failure(c.unsupportedError()))
	}
	return context.Cause(r.ctx)
}

func (r *replay) endGroup(emit func(k *slot, value []byte)) error {
	defer r.call.reset()
	for _, s := range r.call.slots {
		if s.value != nil {
			if r.value = s.value.encode(r.value[:0], r.format); r.call.err != nil {
				return r.failure(r.call.err)
			}
			emit(s, r.value)
		}
		if err := r.flush(outputBytes); err != nil {
			return err
		}
	}
	return nil
}

// selectDB reports whether a space still belongs to a database, and if so selects that.
func (r *replay) selectDB(s space) bool {
	db, ok := r.databases.holder(s)
	if ok && db != r.db {
		r.out.MakeRoom()
		r.out.Buf, r.db = encode.SelectDB(r.out.Buf, db), db
	}
	return ok
}

func (r *replay) writeKey(s *slot, value []byte) {
	if !r.selectDB(s.space) {
		return
	}
	if len(value) == 0 {
		r.leftOut++
		return
	}
	r.out.MakeRoom()
	head := r.out.Buf
	if s.expiresAt != noExpiry {
		head = encode.Expiry(head, s.expiresAt)
	}
	r.out.Buf = encode.Value(append(append(head, s.metadata...), value[0]), s.name)
	r.out.Add(value[1:])
}
