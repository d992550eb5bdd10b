package compare

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A keyWorker turns a lane's keys into items.
type keyWorker struct {
	digester
	comparison  *Keys
	side        KeySide
	totals      *report.Stats // of the dump
	waitForTurn func() error

	id    digest // of the current key
	stats report.Stats
	batch report.Stats
	label []byte // has room for two digests
	// The batch's items, encoded.
	keys, fieldTTLs, elements []byte
}

func (w *keyWorker) Begin(e *parser.Entry) parser.Detail {
	w.name.add(e.Key)
	w.name.addNumber(uint64(e.DB))
	w.id = w.name.end()
	taken := &w.comparison.tookElements[w.side]
	w.allElements = !taken.Load() && !taken.Swap(true)
	return w.digester.Begin(e)
}

// addElement names the item of a field's TTL by the id of its key, and that of an element by its position and label.
func (w *keyWorker) addElement(e *element) {
	it := item{side: w.side, contents: contents{e.digest, 1, uint64(e.kind), e.expiresAt}}
	if e.expiresAt != never {
		it.name = w.id.append(w.label[:0])
		it.id = digestOf(e.name.append(it.name))
		w.fieldTTLs = it.append(w.fieldTTLs)
	}
	if w.allElements {
		w.label = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(w.label[:0], e.position.Ms), e.position.Seq)
		it.id = digestOf(append(e.name.append(w.label), byte(e.kind)))
		w.label = append(w.label, e.label...)
		it.name = w.label
		w.elements = it.append(w.elements)
		w.allElements = w.comparison.elementRoom[w.side].Add(-1) >= 0
	}
	const mostHeld = 1 << 20
	if len(w.fieldTTLs)+len(w.elements) > mostHeld { // one key may have any number
		if w.waitForTurn() == nil { // or else the scan has failed
			w.commitElements()
		}
		w.fieldTTLs, w.elements = w.fieldTTLs[:0], w.elements[:0]
	}
}

func (w *keyWorker) Add(k *scan.Key) {
	it := item{id: w.id, side: w.side, db: k.DB, name: k.Key,
		contents: contents{w.end(k.Entry), k.Elements, uint64(k.Type), expiryOf(k.Expires, k.ExpiresAt)}}
	if k.Type == parser.Module {
		it.kind |= digestOf([]byte(k.Module)).lo << 8
	}
	if k.Type == parser.Stream || k.Type == parser.Module { // they exist even when empty
		it.elements = 1
	}
	if k.Selected {
		it.marks = isSelected
		k.SetStats(&w.stats)
		w.batch.Add(&w.stats)
	}
	w.keys = it.append(w.keys)
}

func (w *keyWorker) commitElements() {
	addItems(w.comparison.fieldTTLs, w.fieldTTLs)
	addItems(w.comparison.elements, w.elements)
}

func (w *keyWorker) Commit() error {
	w.commitElements()
	addItems(w.comparison.keys, w.keys)
	w.totals.Add(&w.batch)
	w.keys, w.fieldTTLs, w.elements, w.batch = w.keys[:0], w.fieldTTLs[:0], w.elements[:0], report.Stats{}
	return w.comparison.files.Err()
}
