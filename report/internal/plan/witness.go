package plan

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // it is the one hash that a server's Lua has, and guards no secret
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A witness is a key of the dump that the script looks for, to tell the dump's server from others.
// Of its value, the script holds only a length and 16 bits of a digest. script/witness.lua has the tests.
type witness struct {
	hash    uint64
	stratum *stratum

	db        int
	name      string
	kind      parser.Type
	typeWord  string
	expiresAt string
	selected  bool
	lastUsed  string // known only if it is selected

	length, bytes    int64
	sum, first, last uint16 // of the digests of its texts
	lastID           parser.StreamID
}

const (
	witnessesPerStratum = 32
	longestWitnessName  = 1 << 10

	// The limits on what the server reads of one witness.
	digestedBytes = 4096 // of each text; witness.lua has the same number
	readElements  = 512
	readBytes     = 32 << 10
)

// witnesses are sampled apart by whether they may be selected, and whether they expire.
// So some of them outlive both the plan and their TTLs, however few such keys there are.
type witnesses [2][2]stratum

// A stratum keeps the witnesses whose names hash lowest, which does not depend on the order in which workers add them.
type stratum struct {
	adding sync.Mutex
	kept   []*witness
	// Only a hash below the complement of this can be kept.
	notLimit atomic.Uint64
}

func (s *stratum) add(w *witness) {
	s.adding.Lock()
	defer s.adding.Unlock()
	at, isKnown := slices.BinarySearchFunc(s.kept, w, func(a, b *witness) int { return cmp.Compare(a.hash, b.hash) })
	if isKnown {
		return
	}
	if s.kept = slices.Insert(s.kept, at, w); len(s.kept) > witnessesPerStratum {
		s.kept = s.kept[:witnessesPerStratum]
		s.notLimit.Store(math.MaxUint64 - s.kept[witnessesPerStratum-1].hash)
	}
}

// lines returns the witnesses as the script lists them. Reading a key may reset its idle time, so one that mayRead refuses is only looked at.
func (all *witnesses) lines(mayRead func(*witness) bool) string {
	kept := slices.Concat(all[0][0].kept, all[0][1].kept, all[1][0].kept, all[1][1].kept)
	ends, alike := map[uint16]int{}, map[string]int{}
	for _, w := range kept {
		if w.hasEnds() {
			ends[w.first]++
			ends[w.last] += int(scan.OneIf(w.last != w.first))
		}
	}
	for _, w := range kept {
		alike[w.test(mayRead(w), ends)]++
	}
	var lines strings.Builder
	for _, w := range kept {
		var name strings.Builder
		for _, c := range []byte(w.name) {
			fmt.Fprintf(&name, `\x%02x`, c)
		}
		role, test := "other", w.test(mayRead(w), ends)
		if w.selected && alike[test] > 1 {
			role = "common"
		} else if w.selected {
			role = "key"
		}
		fmt.Fprintf(&lines, "#has %d \"%s\" %s %s %s %s\n", w.db, &name, w.expiresAt, role, w.typeWord, test)
	}
	return lines.String()
}

// test returns the name of a test, and the two words that it expects. ends counts the witnesses that have each digest at an end.
func (w *witness) test(mayRead bool, ends map[uint16]int) string {
	isSmall := w.length <= readElements && w.bytes <= readBytes
	own := func(end uint16) string {
		if ends[end] > 1 { // so another server of the application would have it too
			return "-"
		}
		return fmt.Sprint(end)
	}
	switch {
	case !mayRead && w.lastUsed != "":
		return "last_used " + w.lastUsed + " -"
	case !mayRead || w.length == 0:
		return "type - -"
	case w.kind == parser.String:
		return fmt.Sprintf("contents %d %d", w.bytes, w.sum)
	case w.hasEnds() && isSmall:
		return fmt.Sprintf("ends %d,%d %s,%s", w.length, w.sum, own(w.first), own(w.last))
	case w.hasEnds() && min(ends[w.first], ends[w.last]) == 1:
		return fmt.Sprintf("ends -,- %s,%s", own(w.first), own(w.last))
	case w.kind == parser.Stream:
		return fmt.Sprintf("entry %s %d", w.lastID, w.last)
	case w.kind != parser.Array && isSmall:
		return fmt.Sprintf("contents %d %d", w.length, w.sum)
	}
	return fmt.Sprintf("length %d -", w.length)
}

func (w *witness) hasEnds() bool { return w.kind == parser.List || w.kind == parser.ZSet }

// A witnessReader sees every key of a worker's batches, and reads those that may become witnesses.
type witnessReader struct {
	parser.NopVisitor
	all           *witnesses
	mayBeSelected func() bool

	current *witness  // nil unless the key that is being read may become one
	texts   [2][]byte // the start of each part of the current element
	value   []byte    // that of the last element
}

func (r *witnessReader) Begin(e *parser.Entry) parser.Detail {
	r.endKey()
	hash, s := xxhash.Sum64(e.Key)+uint64(e.DB), &r.all[scan.OneIf(r.mayBeSelected())][scan.OneIf(e.Expires)]
	if hash > math.MaxUint64-s.notLimit.Load() || len(e.Key) > longestWitnessName {
		return parser.Skip
	}
	k := &scan.Key{Entry: e}
	r.current = &witness{
		hash: hash, stratum: s, db: e.DB, name: string(e.Key), kind: e.Type,
		typeWord: string(appendType(nil, k)), expiresAt: string(appendExpiry(nil, k)),
	}
	return parser.Contents
}

func (r *witnessReader) Bytes(part parser.Part, piece []byte) {
	text := r.texts[part]
	r.texts[part] = append(text, piece[:min(len(piece), digestedBytes-len(text))]...)
}

func (r *witnessReader) Element(e *parser.Element) {
	w, name, value := r.current, r.texts[parser.Name], r.texts[parser.Value]
	r.texts, r.value = [2][]byte{name[:0], r.value[:0]}, value
	w.length++
	w.bytes += e.Name.Len + e.Value.Len
	w.lastID = e.ID
	if w.length > readElements {
		return
	}
	w.sum += digest(value)
	if w.length == 1 {
		w.first = w.sum
	}
	if w.kind == parser.Hash {
		w.sum += digest(name)
	} else if math.Abs(e.Score) < 1<<53 {
		w.sum += uint16(int64(math.Floor(e.Score)))
	}
}

func (r *witnessReader) endKey() {
	if r.current != nil {
		r.current.last = digest(r.value)
		r.current.stratum.add(r.current)
		r.current = nil
	}
}

func digest(text []byte) uint16 {
	sum := sha1.Sum(text) //nolint:gosec // as above
	return binary.BigEndian.Uint16(sum[:])
}

// noteSelected says that the key which has just been read is in the plan.
func (r *witnessReader) noteSelected(k *scan.Key) {
	if r.current == nil {
		return
	}
	r.current.selected = true
	if k.Idle >= 0 {
		r.current.lastUsed = string(appendLastUsed(nil, k))
	}
}
