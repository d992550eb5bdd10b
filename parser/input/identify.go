package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/rdblens/rdblens/parser"
)

// An Identity is what the head of a file shows.
type Identity struct {
	Kind  Kind
	IsLog bool // it is an append-only file, which may start with a dump
	// SavedAt is when a dump was saved, or else when the file was last written. It is zero if neither is known.
	SavedAt               time.Time
	ReplicationID         string
	Server, ServerVersion string

	badDump     error // what the parser finds wrong with the head
	mayBeReport bool
	isArchive   bool  // its members can be read, which those of a compressed zip cannot
	err         error // what kept the head from being read whole
}

// Identity tells what the file is.
func (f *File) Identity() Identity { return f.source.dated(f.identify()) }

// Identify tells what a stored source is. It fails where [Source.Open] would, and on a dump whose head is wrong.
// It costs nothing for the member of an archive, whereas Open may have to decompress all the members before it.
func (s Source) Identify() (Identity, error) {
	id := s.dated(s.identify())
	err := id.refusal(s.alsoAccepted(JSON))
	if err == nil && id.Kind != JSON && !id.IsLog && id.badDump != nil {
		err = cmp.Or(id.err, id.badDump)
	}
	if err != nil {
		return id, failure(s.Name(), err)
	}
	return id, nil
}

// dated adds what depends on the source's other files.
func (s Source) dated(id Identity) Identity {
	id.IsLog = id.IsLog || s.isListed
	if modified := s.ModTime(); id.SavedAt.IsZero() || id.IsLog && modified.After(id.SavedAt) && (s.Manifest.Path != "" || isLogName(s.Path) && manifestOf(s.Path) == "") {
		id.SavedAt = modified
	}
	return id
}

func (f *File) identify() Identity {
	id, head := Identity{Kind: f.Kind()}, f.content.head
	if f.content.err != io.EOF {
		id.err = f.content.err
	}
	// Old releases of Dragonfly write nothing into a summary file that an empty dump would not have.
	if id.Kind == Dump && filepath.Ext(plainName(f.source.Path)) == ".dfs" {
		id.Kind = DragonflySnapshot
	}
	switch id.Kind {
	case Dump, Unknown:
		info, err := parser.ReadInfo(head)
		if !errors.Is(err, parser.ErrTruncated) || len(head) < headBytes {
			id.badDump = err
		}
		id.SavedAt, id.ReplicationID = info.SavedAt, info.ReplicationID
		id.Server, id.ServerVersion = info.Server, info.ServerVersion
		// A server also loads a dump that was copied to the name of its log, and then appends to it.
		id.IsLog = info.AOFBase || id.Kind == Dump && isLogName(f.source.Path)
	case Commands:
		id.IsLog = true
	case JSON:
		id.mayBeReport = mayBeReport(head)
	}
	id.isArchive = id.Kind == Tar || id.Kind == Zip && !f.isCompressed
	return id
}

func (s Source) identify() Identity {
	if s.member != nil {
		return s.member.identity
	}
	f, err := s.open(nil)
	if err != nil {
		return Identity{Kind: Empty, err: err}
	}
	defer f.Close()
	return f.identify()
}

// alsoAccepted returns the kind that a source may have beside those that any may.
func (s Source) alsoAccepted(kind Kind) Kind {
	if s.isListed && !dumpName.MatchString(plainName(s.Path)) {
		return Empty
	}
	return kind
}

// refusal returns why the file cannot be read as a dump, as JSON or as the other kind given, or nil if it can.
func (id Identity) refusal(also Kind) error {
	switch {
	case id.Kind == Empty && id.err != nil:
		return id.err
	case id.Kind > JSON && id.Kind != also:
		return &KindError{Kind: id.Kind}
	}
	return nil
}

// mayBeReport reports whether the start of a JSON document could be that of a saved report, whole or cut.
func mayBeReport(head []byte) bool {
	text := bytes.ReplaceAll(head, []byte{0}, nil) // as if UTF-16 were decoded
	if bytes.Contains(text, []byte(`"passed"`)) {  // the result of a check
		return false
	}
	return bytes.Contains(text, []byte(`"complete"`)) || len(head) < headBytes && !json.Valid(head)
}
