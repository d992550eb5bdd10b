package plan

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// sortWindow is how many bytes of lines are sorted at a time.
const sortWindow = 4 << 20

// A lineSorter sorts each window of a plan's lines by slot. Keys of one slot can share a
// call even in a cluster, and neighboring slots share a node, so few calls are redirected.
type lineSorter struct {
	out      *spool.Spool
	window   []byte
	unsorted []line // those in window
	db       int    // of those lines
	sorted   []byte
}

// A line describes the text for one key.
type line struct {
	slot, length uint32
}

// add takes lines of one database from the start of text, and returns how many bytes they are.
func (s *lineSorter) add(db int, lines []line, text []byte) (taken int) {
	if db != s.db || len(s.window)+len(text) > sortWindow {
		s.flush()
	}
	for _, l := range lines {
		taken += int(l.length)
	}
	if taken > sortWindow { // a huge name, which sorting would copy twice
		s.write(text[:taken])
		return taken
	}
	s.db, s.window, s.unsorted = db, append(s.window, text[:taken]...), append(s.unsorted, lines...)
	return taken
}

// flush writes the window in the order of slots. There are few enough of those for a counting sort.
func (s *lineSorter) flush() {
	var offsets [keyname.Slots + 1]uint32
	for _, l := range s.unsorted {
		offsets[l.slot+1] += l.length
	}
	for slot := range keyname.Slots {
		offsets[slot+1] += offsets[slot]
	}
	s.sorted = slices.Grow(s.sorted[:0], len(s.window))[:len(s.window)]
	text := s.window
	for _, l := range s.unsorted {
		copy(s.sorted[offsets[l.slot]:], text[:l.length])
		offsets[l.slot] += l.length
		text = text[l.length:]
	}
	s.window, s.unsorted = s.window[:0], s.unsorted[:0]
	s.write(s.sorted)
}

// write goes in pieces, since a spool would grow to hold a larger one.
func (s *lineSorter) write(lines []byte) {
	for piece := range slices.Chunk(lines, 64<<10) {
		s.out.Add(piece)
	}
}
