package export

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A loader writes the commands that make one key appear on a live server, whole or not at all.
//
// The value is built under a temporary name, which is then renamed. A small value takes one
// transaction. A large one takes several, called steps, and has a short TTL between them.
//
// redis-cli --pipe goes on after an error, and a server may evict the temporary key, so a step
// can be lost. To notice that without a script, each step renames a marker key to its own
// number. Once a step is lost, the later ones find no marker, and the last discards the value.
type loader struct {
	out     *spool
	options *Options

	name      []byte // the real one
	temporary []byte
	expires   bool
	expiresAt int64

	steps   int // that have ended
	inStep  bool
	items   int // in this step
	bytes   int64
	markers [2][]byte
	number  numberText

	// needsField is set for a hash whose fields may expire. It gets one that
	// does not, since the temporary key would go with its last field.
	needsField bool
}

const (
	temporaryPrefix = "rdblens:tmp:"
	temporaryTTL    = "600000" // milliseconds

	// A step ends once it has this much, which keeps a server busy for about a millisecond.
	stepItems = 1000
	stepBytes = 256 << 10
)

func (l *loader) begin(e *parser.Entry) {
	l.name = append(append(l.name[:0], l.options.Prefix...), e.Key...)
	l.temporary = l.temporary[:0]
	l.expires, l.expiresAt = e.Expires && !l.options.Persist, e.ExpiresAt
	l.needsField = e.FieldTTLs && !l.options.Persist
	l.steps, l.inStep, l.items, l.bytes = 0, false, 0, 0
}

// key returns the temporary name. It depends on the real one, so that several exports can load at once.
func (l *loader) key() []byte {
	if len(l.temporary) == 0 {
		var hash [8]byte
		binary.BigEndian.PutUint64(hash[:], xxhash.Sum64(l.name))
		l.temporary = append(l.temporary, temporaryPrefix+"{"...)
		l.temporary = strconv.AppendInt(l.temporary, int64(keyname.TagForSlot(l.name)), 10)
		l.temporary = hex.AppendEncode(append(l.temporary, '}'), hash[:])
	}
	return l.temporary
}

// marker returns the name of the marker that the given step leaves. Two in a row can be held at once.
func (l *loader) marker(step int) []byte {
	marker := &l.markers[step%2]
	*marker = strconv.AppendInt(append(append((*marker)[:0], l.key()...), ':'), int64(step), 10)
	return *marker
}

func (l *loader) send(name string, words ...[]byte) {
	l.out.buf = appendCommand(l.out.buf, 0, name, words...)
	l.out.makeRoom()
}

// sendValue sends a command with a key and a string's value.
func (l *loader) sendValue(name string, key []byte, value *spool, after ...string) {
	l.out.buf = appendCommand(l.out.buf, 1+len(after), name, key)
	writeWord(l.out, value)
	for _, word := range after {
		l.out.buf = appendWord(l.out.buf, word)
	}
}

// started reports whether any of the value has been written.
func (l *loader) started() bool { return l.inStep || l.steps > 0 }

// do adds a command to the current step.
func (l *loader) do(name string, words ...[]byte) {
	l.beginStep()
	l.send(name, words...)
	l.count(1, 0)
}

// doWith adds a command on the temporary key, with count words that are encoded already.
func (l *loader) doWith(name string, words *spool, count int) {
	l.beginStep()
	l.out.buf = appendCommand(l.out.buf, count, name, l.key())
	l.out.writeAll(words)
}

// count charges the current step for work that is in it, or will be before it ends.
func (l *loader) count(items int, bytes int64) {
	l.items += items
	l.bytes += bytes
}

func (l *loader) stepIsFull() bool { return l.items >= stepItems || l.bytes >= stepBytes }

// doAlone sends a command between steps. One that an older server does not know would fail its whole step.
func (l *loader) doAlone(name string, words ...[]byte) {
	l.endStep()
	l.send(name, words...)
}

func (l *loader) beginStep() {
	if l.inStep {
		return
	}
	l.inStep = true
	l.send("MULTI")
	if l.steps == 0 {
		l.send("UNLINK", l.key()) // left by a load that was cut short
		return
	}
	// If the value has been evicted, this takes the marker out of the next command's way.
	l.send("RENAMENX", l.marker(l.steps), l.key())
	l.send("RENAME", l.marker(l.steps), l.marker(l.steps+1))
}

func (l *loader) endStep() {
	l.items, l.bytes = 0, 0
	if !l.inStep {
		return
	}
	l.steps++
	if l.steps == 1 {
		l.send("SET", l.marker(1), nil)
		if l.needsField {
			l.send("HSET", l.key(), l.key(), nil)
		}
	}
	l.send("PEXPIRE", l.marker(l.steps), []byte(temporaryTTL))
	l.send("PEXPIRE", l.key(), []byte(temporaryTTL))
	l.send("EXEC")
	l.inStep = false
}

// finish gives the value its real name.
func (l *loader) finish() {
	if l.steps > 0 {
		l.discardIfIncomplete()
	}
	l.publish()
}

// discardIfIncomplete begins the last transaction of a value that took several steps.
func (l *loader) discardIfIncomplete() {
	l.endStep()
	marker := l.marker(l.steps)
	// These change nothing, but fail if a key is missing. redis-cli --pipe shows no error from inside a transaction.
	l.send("RENAME", marker, marker)
	l.send("RENAME", l.key(), l.key())

	l.send("MULTI")
	l.send("RENAMENX", l.key(), marker) // succeeds only if the marker is missing
	l.send("UNLINK", marker)
	if l.needsField {
		l.send("HDEL", l.key(), l.key())
	}
	l.send("PERSIST", l.key())
}

// publish ends the last transaction.
func (l *loader) publish() {
	if l.expires {
		l.send("PEXPIREAT", l.key(), l.number.int(l.expiresAt))
	}
	switch {
	case !l.options.Replace:
		l.send("RENAMENX", l.key(), l.name)
		l.send("UNLINK", l.key())
	case l.steps == 0:
		l.send("RENAME", l.key(), l.name)
	default:
		// The old value is likely to be large too, and RENAME would block while it freed it.
		old := l.marker(0)
		l.send("RENAME", l.name, old)
		l.send("RENAMENX", l.key(), l.name)
		l.send("RENAMENX", old, l.name) // back, if the new value was discarded
		l.send("UNLINK", old)
	}
	l.send("EXEC")
}

// setString loads a string that fits one step.
func (l *loader) setString(value *spool) {
	if !l.expires && !l.options.Replace {
		// A word must follow the value. At the end of its input, redis-cli adds bytes that could complete a cut one.
		l.sendValue("SET", l.name, value, "NX")
		return
	}
	l.send("MULTI")
	l.sendValue("SET", l.key(), value)
	l.publish()
}

// appendString loads a part of a longer one.
func (l *loader) appendString(part *spool) {
	l.beginStep()
	l.sendValue("APPEND", l.key(), part)
	l.endStep()
}

// restore loads a payload. RESTORE stands outside the transaction, so that its error is shown.
func (l *loader) restore(payload *spool) {
	l.send("UNLINK", l.key())
	l.out.buf = appendCommand(l.out.buf, 1, "RESTORE", l.key(), []byte(temporaryTTL))
	writeWord(l.out, payload)
	l.send("MULTI")
	l.send("PERSIST", l.key())
	l.publish()
}
