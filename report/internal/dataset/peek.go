package dataset

import (
	"bytes"
	"io"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/memory"
)

// peek reads as much of the input as says what it is and when it was saved.
func (s *shard) peek() error {
	if s.peeked {
		return s.err
	}
	s.peeked = true
	if s.Size < 0 {
		s.peekStream()
	} else {
		s.err = s.explain(s.peekFile())
	}
	return s.err
}

func (s *shard) peekFile() error {
	id, err := s.Identify()
	if err != nil {
		return err
	} else if id.Kind != input.JSON {
		s.know(id)
		return nil
	}
	file, err := s.Open(nil)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.readSums(file)
}

func (s *shard) know(id input.Identity) {
	s.isLog, s.savedAt, s.replicationID = id.IsLog, id.SavedAt, id.ReplicationID
	s.mayBeDebian = memory.HasDebianVersion(id.Server, id.ServerVersion)
}

func (s *shard) peekStream() {
	file, err := s.OpenOrArchive(s.env.Stdin)
	switch {
	case err != nil:
		s.err = s.explain(err)
	case file.Kind() == input.Tar:
		s.openArchive(file)
	case file.Kind() == input.JSON:
		var head bytes.Buffer
		s.err = s.explain(s.readSums(io.TeeReader(file, &head)))
		s.held, s.heldHead = file, head.Bytes()
	default:
		s.held = file
		s.know(file.Identity())
	}
}

// readSums reads a saved report.
func (s *shard) readSums(src io.Reader) error {
	if s.Size > report.MaxSavedBytes {
		return &input.Error{Path: s.Name(), Err: report.ErrTooLarge}
	}
	saved, err := report.DecodeSums(src)
	if err != nil {
		return &input.Error{Path: s.Name(), Err: err}
	}
	saved = s.figuresOf(saved)
	s.settings = new(saved.Settings) // a copy, which lets go of the report
	for _, source := range saved.Sources {
		if source.SavedAt != nil && source.SavedAt.After(s.savedAt) {
			s.savedAt = *source.SavedAt
		}
	}
	if s.onSaved != nil {
		s.onSaved(saved)
	}
	return nil
}
