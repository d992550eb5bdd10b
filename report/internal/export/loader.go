package export

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A loader writes the commands that make one key appear on a live server, whole or not at all.
//
// redis-cli --pipe goes on after an error, and shows none from inside a transaction. So no command may
// rely on the one before. No script is used: RENAME and RENAMENX, which test for keys, are the only conditions.
//
// A value is built in a working key, which lasts for one transaction, and is then renamed. A large value takes several
// transactions, called steps. Between them it is kept as a part: a key with a short TTL, named by a hash of all
// that has gone into it. A step that finds no part discards its work. So whichever load wrote a part, and whatever
// has been refused, evicted or cut short, a part that exists holds what its name says.
//
// All this happens in database 0. A key of another database is moved there, which fails wherever SELECT would.
type loader struct {
	out     *spool.Spool
	options *Options

	name      []byte // the real one
	db        int
	expires   bool
	expiresAt int64

	working, flag, part []byte // the temporary names
	contents            xxhash.Digest

	steps  int // that have ended
	inStep bool
	items  int // in this step
	bytes  int64
	number numberText

	length     int64 // of a string, with this step's piece
	endsString bool  // that piece is its last

	// needsField is set for a hash whose fields may expire. It gets one that
	// does not, since the working key would go with its last field.
	needsField bool
}

const (
	temporaryPrefix = "rdblens:tmp:"
	partTTL         = "600000" // milliseconds

	// A step ends once it has this much, which keeps a server busy for about a millisecond.
	stepItems = 1000
	stepBytes = 256 << 10
)

func (l *loader) begin(e *parser.Entry, db int) {
	l.name, l.db = append(append(l.name[:0], l.options.Prefix...), e.Key...), db
	l.working = l.working[:0]
	l.expires, l.expiresAt = e.Expires && !l.options.Persist, e.ExpiresAt
	l.needsField = e.FieldTTLs && !l.options.Persist
	l.steps, l.inStep, l.items, l.bytes = 0, false, 0, 0
	l.length, l.endsString = 0, false
	l.contents.Reset()
}

// key returns the name of the working key, which is in the slot of the real one.
func (l *loader) key() []byte {
	if len(l.working) == 0 {
		l.working = strconv.AppendInt(append(l.working, temporaryPrefix+"{"...), int64(keyname.TagForSlot(l.name)), 10)
		l.working = appendHash(append(l.working, "}:"...), xxhash.Sum64(l.name))
		l.flag = append(append(l.flag[:0], l.working...), ":flag"...)
	}
	return l.working
}

// namePart names the part that holds all that has been added.
func (l *loader) namePart() {
	l.part = appendHash(append(append(l.part[:0], l.key()...), ':'), l.contents.Sum64())
}

func appendHash(dst []byte, hash uint64) []byte {
	var bytes [8]byte
	return hex.AppendEncode(dst, binary.BigEndian.AppendUint64(bytes[:0], hash))
}

func (l *loader) send(name string, words ...[]byte) {
	l.out.Buf = appendCommand(l.out.Buf, 0, name, words...)
	l.out.MakeRoom()
}

// started reports whether any of the value has been written.
func (l *loader) started() bool { return l.inStep || l.steps > 0 }

// do adds a command to the current step.
func (l *loader) do(name string, words ...[]byte) {
	l.doStart(0, name, words...)
	l.count(1, 0)
}

// doWith adds a command on the working key, with count words that are encoded already.
func (l *loader) doWith(name string, words *spool.Spool, count int) {
	l.doStart(count, name, l.key())
	words.CopyTo(l.add)
}

// doStart adds a command to the current step, all but its last moreWords.
func (l *loader) doStart(moreWords int, name string, words ...[]byte) {
	l.beginStep()
	start := len(l.out.Buf)
	l.out.Buf = appendCommand(l.out.Buf, moreWords, name, words...)
	l.hash(l.out.Buf[start:])
	l.out.MakeRoom()
}

// add adds commands, or the rest of one, to a step that has begun.
func (l *loader) add(encoded []byte) {
	l.hash(encoded)
	l.out.Add(encoded)
}

func (l *loader) hash(p []byte) { _, _ = l.contents.Write(p) } // it never fails

// count charges the current step for work that is in it, or will be before it ends.
func (l *loader) count(items int, bytes int64) {
	l.items += items
	l.bytes += bytes
}

func (l *loader) stepIsFull() bool { return l.items >= stepItems || l.bytes >= stepBytes }

// doAlone sends a command on the part, between steps. One that an older server does not know would fail its whole step.
func (l *loader) doAlone(name string, words ...[]byte) {
	l.endStep()
	l.send(name, append([][]byte{l.part}, words...)...)
}

func (l *loader) beginStep() {
	if l.inStep {
		return
	}
	l.inStep = true
	l.send("MULTI")
	if l.steps == 0 {
		return
	}
	// The flag is set for as long as the step is sound.
	if l.endsString {
		// APPEND refuses to make a string longer than proto-max-bulk-len. This fails if one has.
		l.send("SETRANGE", l.flag, l.number.int(l.length-1), []byte("x"))
	} else {
		l.send("SET", l.flag, nil)
	}
	l.send("RENAMENX", l.flag, l.part) // succeeds only if the part is missing
	l.send("RENAME", l.part, l.key())
}

func (l *loader) endStep() {
	l.items, l.bytes = 0, 0
	if !l.inStep {
		return
	}
	if l.steps > 0 {
		l.send("RENAMENX", l.key(), l.flag) // succeeds only if the flag is missing
		l.send("UNLINK", l.flag)
	} else if l.needsField {
		l.do("HSET", l.key(), l.key(), nil)
	}
	l.namePart()
	l.send("RENAMENX", l.key(), l.part)
	l.send("UNLINK", l.key()) // if another load had made the same part
	l.send("PEXPIRE", l.part, []byte(partTTL))
	l.send("EXEC")
	l.steps, l.inStep, l.items = l.steps+1, false, 0
}

// finish gives the value its real name.
func (l *loader) finish() {
	if l.steps > 0 {
		l.endStep()
		l.send("RENAME", l.part, l.part) // only to show an error if the value was discarded
		l.takePart()
		if l.needsField {
			l.send("HDEL", l.key(), l.key())
		}
	}
	l.publish()
}

// takePart begins the last transaction of a value that is in a part.
func (l *loader) takePart() {
	l.send("MULTI")
	l.send("RENAME", l.part, l.key())
	l.send("PERSIST", l.key())
}

// publish ends the last transaction. It does nothing if there is no working key.
func (l *loader) publish() {
	if l.expires {
		l.send("PEXPIREAT", l.key(), l.number.int(l.expiresAt))
	}
	if l.db != 0 {
		l.send("MOVE", l.key(), l.number.int(int64(l.db)))
		l.send("UNLINK", l.key())
		l.send("SELECT", l.number.int(int64(l.db)))
	}
	switch {
	case !l.options.Replace:
		l.send("RENAMENX", l.key(), l.name)
		l.send("UNLINK", l.key())
	case l.steps == 0:
		l.send("RENAME", l.key(), l.name)
	default:
		// The old value is likely to be large too, and RENAME would block while it freed it.
		old := l.flag
		l.send("RENAME", l.name, old)
		l.send("RENAMENX", l.key(), l.name)
		l.send("RENAMENX", old, l.name) // back, if the new value was discarded
		l.send("UNLINK", old)
	}
	if l.db != 0 {
		l.send("SELECT", []byte("0"))
	}
	l.send("EXEC")
}

// appendTrySelect appends a SELECT that is there to show its error, and goes back to database 0.
func appendTrySelect(dst []byte, db int) []byte {
	if db != 0 {
		dst = appendCommand(dst, 0, "SELECT", strconv.AppendInt(nil, int64(db), 10))
	}
	return appendCommand(dst, 0, "SELECT", []byte("0"))
}

// setString loads a string that fits one step.
func (l *loader) setString(value *spool.Spool) {
	if !l.expires && !l.options.Replace && l.db == 0 {
		l.out.Buf = appendCommand(l.out.Buf, 2, "SET", l.name)
		writeWord(l.out, value)
		// A word must follow the value. At the end of its input, redis-cli adds bytes that could complete a cut one.
		l.out.Buf = appendWord(l.out.Buf, "NX")
		return
	}
	l.send("MULTI")
	l.out.Buf = appendCommand(l.out.Buf, 1, "SET", l.key())
	writeWord(l.out, value)
	l.publish()
}

// appendString loads a piece of a longer one.
func (l *loader) appendString(piece *spool.Spool, isLast bool) {
	l.length, l.endsString = l.length+piece.Size(), isLast
	l.doStart(1, "APPEND", l.key())
	piece.CopyTo(l.hash)
	writeWord(l.out, piece)
	l.endStep()
}

// restore loads a payload. RESTORE stands outside the transaction, so that its error is shown.
func (l *loader) restore(payload *spool.Spool) {
	payload.CopyTo(l.hash)
	l.namePart()
	l.out.Buf = appendCommand(l.out.Buf, 2, "RESTORE", l.part, []byte(partTTL))
	writeWord(l.out, payload)
	l.out.Buf = appendWord(l.out.Buf, "REPLACE")
	l.takePart()
	l.publish()
}

// setDocument loads JSON as restore loads a payload. The root is ".", which RedisJSON 1.0 knows too.
func (l *loader) setDocument(text *spool.Spool) {
	text.CopyTo(l.hash)
	l.namePart()
	l.out.Buf = appendCommand(l.out.Buf, 2, "JSON.SET", l.part, []byte("."))
	writeWord(l.out, text)
	l.out.Buf = appendWord(l.out.Buf, "NX")
	l.send("PEXPIRE", l.part, []byte(partTTL))
	l.takePart()
	l.publish()
}
