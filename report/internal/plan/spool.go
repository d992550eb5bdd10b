package plan

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// spoolWindow is how many bytes of lines are sorted at a time.
const spoolWindow = 4 << 20

// A spool keeps the lines of a plan on disk until its header is known.
//
// It sorts each window of lines by slot. Keys of one slot can share a call even
// in a cluster, and neighboring slots share a node, so few calls are redirected.
type spool struct {
	file     *os.File
	window   []byte
	unsorted []line // those in window
	db       int    // of those lines
	sorted   []byte
}

// A line describes the text for one key.
type line struct {
	slot, length uint32
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "rdblens-plan-")
	if err != nil {
		return nil, spoolError(err)
	}
	// With no name, the file goes however the process ends. Windows refuses, and waits for close.
	_ = os.Remove(file.Name())
	return &spool{file: file}, nil
}

// add takes lines of one database from the start of text, and returns how many bytes they are.
func (s *spool) add(db int, lines []line, text []byte) (taken int, err error) {
	if db != s.db || len(s.window)+len(text) > spoolWindow {
		if err := s.flush(); err != nil {
			return 0, err
		}
	}
	for _, l := range lines {
		taken += int(l.length)
	}
	if taken > spoolWindow { // a huge name, which sorting would copy twice
		return taken, s.write(text[:taken])
	}
	s.db, s.window, s.unsorted = db, append(s.window, text[:taken]...), append(s.unsorted, lines...)
	return taken, nil
}

// flush writes the window in the order of slots. There are few enough of those for a counting sort.
func (s *spool) flush() error {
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
	return s.write(s.sorted)
}

func (s *spool) write(text []byte) error {
	if _, err := s.file.Write(text); err != nil {
		return spoolError(err)
	}
	return nil
}

// lines returns all that was added.
func (s *spool) lines() (io.Reader, error) {
	if err := s.flush(); err != nil {
		return nil, err
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return s.file, err
}

func (s *spool) close() error {
	err := s.file.Close()
	if removeErr := os.Remove(s.file.Name()); !errors.Is(removeErr, os.ErrNotExist) {
		return errors.Join(err, removeErr)
	}
	return err
}

func spoolError(err error) error {
	return fmt.Errorf("keeping the list of keys in a temporary file (TMPDIR sets where): %w", err)
}
