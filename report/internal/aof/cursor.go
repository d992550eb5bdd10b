package aof

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A cursor goes through the writes in a log's files. It follows, and does not
// return, the commands that only say how to read the others, such as SELECT.
type cursor struct {
	ctx   context.Context
	files []File // the first is being read
	in    reader

	write
	position  int64 // how many writes have been read, those of a base included
	databases databases

	transaction int64 // the position at which the open one began, or noTransaction
	// whole is where the file's last command outside a transaction ends. A server cuts the file there.
	whole int64
}

const noTransaction = -1

// A write is a command that changes data.
type write struct {
	rule   *rule
	words  []string
	number int64 // from 1; 0 in a base, whose commands only state its keys
	stamp  int64 // the last timestamp before it, in Unix seconds, or 0
	bytes  int64 // in the log
	db     int
	// Its keys are in space, except that the second key of MOVE or COPY is in otherSpace.
	space, otherSpace space

	// Room for the result of keys.
	names []string
	named []key
}

func newCursor(ctx context.Context, files []File) *cursor {
	c := &cursor{ctx: ctx, files: files}
	c.beginFile()
	return c
}

func (c *cursor) beginFile() {
	file := c.files[0]
	c.in = reader{src: file.Content, offset: file.dumpBytes, buffer: c.in.buffer}
	c.db, c.transaction, c.whole = 0, noTransaction, file.dumpBytes
}

// next moves to the next write. It returns io.EOF after the last, and errCut if the last file ends early.
func (c *cursor) next() error {
	if c.position%4096 == 0 && c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	for {
		if c.transaction == noTransaction {
			c.whole = c.in.offset
		}
		start, isWrite := c.in.offset, false
		err := c.in.next()
		if err == nil {
			isWrite, err = c.follow()
		}
		if isWrite {
			c.bytes = c.in.offset - start
			return nil
		}
		if failure := c.files[0].Err; failure != nil && (err == io.EOF || errors.Is(err, errCut)) {
			err = failure
		} else if err == io.EOF && c.transaction != noTransaction {
			err = errCut
		}
		switch isLast := len(c.files) == 1; {
		case err == nil:
		case isLast && (err == io.EOF || errors.Is(err, errCut)):
			return err
		case err == io.EOF:
			c.files = c.files[1:]
			c.beginFile()
		case errors.Is(err, errCut):
			return c.files[0].errorAt(c.whole, fmt.Errorf("%w: the file is cut short, and it is not the last", ErrDamaged))
		default:
			return c.files[0].errorAt(start, err)
		}
	}
}

// follow takes in what the reader has read.
func (c *cursor) follow() (isWrite bool, err error) {
	words := c.in.words
	if len(words) == 0 {
		if text, isStamp := strings.CutPrefix(c.in.annotation, "#TS:"); isStamp {
			stamp, err := strconv.ParseUint(text, 10, 37) // which reaches the year 6000
			if err != nil {
				return false, fmt.Errorf("%w: a timestamp is not a time", ErrDamaged)
			}
			c.stamp = int64(stamp)
		}
		return false, nil
	}
	r := ruleOf(words)
	if !r.fits(words) {
		return false, fmt.Errorf("%w: %s has the wrong number of arguments", ErrDamaged, r.name)
	}
	if r.follow != nil && !r.follow(c, words) {
		return false, fmt.Errorf("%w: %s names no database", ErrDamaged, r.name)
	}
	if r.isNoWrite {
		return false, nil
	}
	c.rule, c.words, c.space = r, words, c.databases.space(c.db)
	c.otherSpace = c.space
	if r.otherDB != nil {
		if db, ok := parseDB(r.otherDB(words)); ok {
			c.otherSpace = c.databases.space(db)
		}
	}
	c.position++
	if !c.files[0].isRewritten {
		c.number++
	}
	return true, nil
}

// committed returns the position before the open transaction, if there is one, and otherwise the one given.
func (c *cursor) committed(position int64) int64 {
	if c.transaction != noTransaction {
		return c.transaction
	}
	return position
}

func (c *cursor) multi([]string) bool {
	c.transaction = c.committed(c.position)
	return true
}

func (c *cursor) exec([]string) bool {
	c.transaction = noTransaction
	return true
}

func (c *cursor) selectDB(words []string) (ok bool) {
	c.db, ok = parseDB(words[1])
	return ok
}

func (c *cursor) swapDB(words []string) bool {
	a, aOK := parseDB(words[1])
	b, bOK := parseDB(words[2])
	c.databases.swap(a, b)
	return aOK && bOK
}

func (c *cursor) flushDB([]string) bool {
	c.databases.flush(c.db)
	return true
}

func (c *cursor) flushAll([]string) bool {
	c.databases.flushAll()
	return true
}

func parseDB(word string) (int, bool) {
	db, err := strconv.ParseUint(word, 10, 31)
	return int(db), err == nil
}
