package export

import (
	"fmt"
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A respEncoder turns each value into plain commands, which a [loader] wraps.
type respEncoder struct {
	parser.NopVisitor
	*worker
	loader loader

	typ         parser.Type  // Module for any value that goes by RESTORE
	name, value *spool.Spool // of the current element
	opaqueValue

	// The command that is being gathered, without its name and key.
	words     *spool.Spool
	wordCount int
	fieldTTLs *spool.Spool // the commands that follow it

	stream streamState
	number [3]numberText
}

const (
	// largeCommand is the size from which a command that cannot be split is reported.
	largeCommand = 1 << 20
	// longestString is the default of proto-max-bulk-len.
	longestString = 512 << 20
)

var addCommands = [parser.TypeCount]string{
	parser.List: "RPUSH", parser.Set: "SADD", parser.ZSet: "ZADD", parser.Hash: "HSET", parser.Stream: "XADD", parser.Array: "ARMSET",
}

func newRESPEncoder(w *worker) encoder {
	newSpool := func() *spool.Spool { return w.spools.New(smallSpool) }
	return &respEncoder{
		worker: w, loader: loader{out: w.out, options: &w.output.options},
		name: newSpool(), value: newSpool(), opaqueValue: opaqueValue{payload: newSpool()}, words: newSpool(), fieldTTLs: newSpool(),
		stream: streamState{entries: newIDTable(&w.spools, 0), deliveries: newIDTable(&w.spools, 2)},
	}
}

func (r *respEncoder) Begin(e *parser.Entry) parser.Detail {
	if !r.admit(e) {
		return parser.Skip
	}
	r.loader.begin(e, r.db)
	// The last key may have been left half-way, if it turned out not to be selected.
	r.typ, r.wordCount = e.Type, 0
	r.beginKey(e, r.value)
	r.words.Reset()
	r.fieldTTLs.Reset()
	if e.Type == parser.Stream {
		r.stream.reset()
	}

	if e.NoEvict {
		r.keyCounts[blessedKeys] = 1
	}
	return parser.Contents
}

func (r *respEncoder) BeginRecord(e *parser.Entry, head *parser.RecordHead) bool {
	if !r.admitted || !r.beginPayload(e, head) {
		return false
	}
	r.typ, r.isDocument = parser.Module, r.isDocument && len(head.Metadata) == 0
	return true
}

func (r *respEncoder) Bytes(part parser.Part, piece []byte) {
	switch {
	case r.isDocument:
		r.document.Bytes(piece)
	case r.typ == parser.Module:
	case r.typ == parser.String:
		r.stringBytes(piece)
	case part == parser.Name:
		r.name.Add(piece)
	default:
		r.value.Add(piece)
	}
}

// stringBytes sends a long string a step at a time.
func (r *respEncoder) stringBytes(piece []byte) {
	for len(r.value.Buf)+len(piece) > stepBytes {
		room := stepBytes - len(r.value.Buf)
		r.value.Add(piece[:room])
		r.loader.appendString(r.value, false)
		r.value.Reset()
		piece = piece[room:]
	}
	r.value.Add(piece)
}

func (r *respEncoder) Element(e *parser.Element) {
	switch r.typ {
	case parser.Module:
		return
	case parser.String:
		r.endString()
	case parser.Stream:
		r.streamField(e.ID)
	default:
		r.collectionElement(e)
	}
	r.name.Reset()
	r.value.Reset()
}

func (r *respEncoder) endString() {
	if r.loader.started() {
		r.loader.appendString(r.value, true)
	} else {
		r.loader.setString(r.value)
	}
}

func (r *respEncoder) collectionElement(e *parser.Element) {
	expires := e.ExpiresAt != 0 && !r.output.options.Persist
	if expires && e.ExpiresAt <= r.dump.nowMs {
		r.keyCounts[expiredFields]++
		return
	}
	r.endStepIfFull()
	switch r.typ {
	case parser.Hash:
		r.addText(r.name)
	case parser.ZSet:
		if math.IsNaN(e.Score) {
			r.spools.Fail(fmt.Errorf("%s has a score that is not a number, which no server accepts", text.Quote(r.loader.name)))
		}
		r.addWord(r.number[0].score(e.Score))
	case parser.Array:
		r.addWord(r.number[0].uint(e.Index))
	}
	r.addText(r.value)
	r.loader.count(1, r.name.Size()+r.value.Size())
	if expires {
		r.keyCounts[expiringHashes] = 1
		r.fieldTTLs.Buf = appendCommand(r.fieldTTLs.Buf, 1, "HPEXPIREAT", r.loader.key(), r.number[0].int(e.ExpiresAt), []byte("FIELDS"), []byte("1"))
		writeWord(r.fieldTTLs, r.name)
	}
}

func (r *respEncoder) addWord(word []byte) {
	r.words.Buf = appendWord(r.words.Buf, word)
	r.wordCount++
}

func (r *respEncoder) addText(text *spool.Spool) {
	writeWord(r.words, text)
	r.wordCount++
}

func (r *respEncoder) endStepIfFull() {
	if r.loader.stepIsFull() {
		r.sendWords()
		r.loader.endStep()
	}
}

// sendWords sends the command that has been gathered, if there is one.
func (r *respEncoder) sendWords() {
	if r.wordCount == 0 {
		return
	}
	r.noteIfLarge(r.words)
	r.loader.doWith(addCommands[r.typ], r.words, r.wordCount)
	r.fieldTTLs.CopyTo(r.loader.add)
	r.words.Reset()
	r.fieldTTLs.Reset()
	r.wordCount = 0
}

func (r *respEncoder) noteIfLarge(words *spool.Spool) {
	if words.Size() > largeCommand {
		r.keyCounts[largeCommands] = 1
	}
}

func (r *respEncoder) end(e *parser.Entry) {
	if r.typ == parser.Module {
		r.endModuleValue()
		return
	}
	r.sendWords()
	switch {
	case e.Type == parser.Stream:
		r.endStream(e)
	case e.Type == parser.String && e.ValueBytes > longestString:
		r.keyCounts[overlongStrings] = 1
	case e.NextIndex != 0 && r.loader.started():
		r.loader.do("ARSEEK", r.loader.key(), r.number[0].uint(e.NextIndex))
	case e.Type != parser.String && !r.loader.started():
		r.keyCounts[exportedKeys], r.keyCounts[expiredKeys] = 0, 1 // with its last field
	}
	if r.loader.started() {
		r.loader.finish()
	}
}

// endModuleValue sends JSON as its text, which the modules of both brands take. Neither restores the other's payload.
func (r *respEncoder) endModuleValue() {
	if r.isDocument && r.document.Whole() {
		r.keyCounts[documents] = 1
		r.noteIfLarge(r.value)
		r.loader.setDocument(r.value)
		return
	}
	r.keyCounts[restoredKeys] = 1
	r.noteIfLarge(r.endPayload(r.dump.info.Version))
	r.loader.restore(r.payload)
}
