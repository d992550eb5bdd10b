package dataset

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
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
	// The head that the listing of an archive has kept is enough, unless much precedes the first key.
	if head := s.Head(); head != nil && s.readDumpHead(bytes.NewReader(head), time.Time{}) == nil && !s.savedAt.IsZero() {
		return nil
	}
	file, err := s.Open(s.env.Stdin)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.readHead(file, file)
}

func (s *shard) peekStream() {
	file, err := s.OpenOrArchive(s.env.Stdin)
	switch {
	case err != nil:
		s.err = s.explain(err)
	case file.Kind() == input.Tar:
		s.openArchive(file)
	default:
		var head bytes.Buffer
		s.err = s.explain(s.readHead(file, io.TeeReader(file, &head)))
		s.held, s.heldHead = file, head.Bytes()
		if s.err != nil {
			_ = file.Close()
		}
	}
}

func (s *shard) readDumpHead(src io.Reader, modTime time.Time) error {
	reader, err := parser.NewReader(src, nil)
	if err == nil {
		s.savedAt, s.replicationID = cmp.Or(reader.Info().SavedAt, modTime), reader.Info().ReplicationID
	}
	return err
}

func (s *shard) readHead(file *input.File, src io.Reader) error {
	if file.Kind() != input.JSON {
		return s.readDumpHead(src, file.ModTime())
	}
	if s.Size > report.MaxSavedBytes {
		return &input.Error{Path: s.Name(), Err: report.ErrTooLarge}
	}
	saved, err := report.DecodeSums(src)
	if err != nil {
		return &input.Error{Path: s.Name(), Err: err}
	}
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
