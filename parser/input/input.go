// Package input turns what a user names into streams of bytes: files,
// standard input, folders of dumps, append-only directories, and tar and zip archives.
//
// [Search.Find] lists the sources, and [Source.Open] reads one. Compression is told by
// content, and undone on another goroutine.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// The limits on what is read.
const (
	// MaxSources bounds the result of [Search.Find].
	MaxSources = 4096
	// MaxWindow bounds the history that a zstd or xz stream may ask its reader to keep.
	// It admits every level of both tools, and zstd --long.
	MaxWindow = 128 << 20
)

// The classes of failure, for errors.Is. Content of the wrong kind is a [*KindError].
var (
	ErrCompression = errors.New("the compressed data is damaged")
	ErrWindow      = fmt.Errorf("it needs a decompression window of more than %d MiB, which is the limit", MaxWindow>>20)
	ErrFilter      = errors.New("it was compressed with a filter such as xz --x86 or --delta, which is not supported")
	ErrArchive     = errors.New("the archive is damaged")
	ErrOrder       = errors.New("the order of the archive does not suit a pipe")
	ErrSameName    = errors.New("the archive has two members of this name; pack them under different names, or unpack the one that you mean")
	ErrNoDumps     = errors.New("the folder holds no dump")
	ErrManifest    = errors.New("bad manifest")
	ErrNoManifest  = errors.New("this is one file of an append-only directory, and its manifest is missing")
	ErrTooMany     = fmt.Errorf("more than %d inputs, which is the limit", MaxSources)
)

// An Error ties a failure to the file or folder at fault.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// failure drops the name of the system call from err, and states the path once.
func failure(path string, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = system.Err
	}
	return &Error{Path: path, Err: err}
}

// A Source is one dump, append-only file or JSON document, yet to be opened.
type Source struct {
	Path string
	// Size is the stored length. It is -1 for a stream, such as standard input or a pipe, which can be opened only once.
	Size int64
	// Manifest is zero unless the source is an append-only directory. Path is then its first file, and Increments are the others.
	Manifest   Manifest
	Increments []Source

	info     fs.FileInfo // nil for standard input
	member   *member     // nil unless it lies in an archive
	arrived  *File       // the member of a Stream, which is open already
	isListed bool        // by a manifest, so it may be empty
	err      error       // why it cannot be opened
}

// Name is what to call the source in messages and reports.
func (s Source) Name() string {
	if s.Path == Stdin {
		return "stdin"
	}
	return cmp.Or(s.Manifest.Path, s.Path)
}

// Paths lists every file that the source is read from.
func (s Source) Paths() []string {
	paths := []string{s.Path}
	if s.Manifest.Path != "" {
		paths = append(paths, s.Manifest.Path)
	}
	for _, increment := range s.Increments {
		paths = append(paths, increment.Path)
	}
	if s.member != nil {
		paths = append(paths, s.member.archive.source.Path)
	}
	return paths
}

// ModTime returns when the last of the source's files was written. It is zero for a pipe.
func (s Source) ModTime() (last time.Time) {
	for _, file := range append([]Source{s}, s.Increments...) {
		if file.info != nil && file.Size >= 0 && file.info.ModTime().After(last) {
			last = file.info.ModTime()
		}
	}
	return last
}

// IsSameFile reports whether both sources start with one file, under any name.
func (s Source) IsSameFile(other Source) bool {
	return s.Path == other.Path || os.SameFile(s.info, other.info) || s.member != nil && s.member == other.member
}

func newSource(path string, info fs.FileInfo) Source {
	if !info.Mode().IsRegular() {
		return Source{Path: path, Size: -1, info: info}
	}
	return Source{Path: path, Size: info.Size(), info: info}
}

// A Skip is a file that [Search.Find] left out.
type Skip struct {
	Path   string
	Reason Reason
	// LikeShard says that it is named like the shards beside it, and so may be one whose backup failed.
	LikeShard bool
}

// A Reason says why a file was skipped, in words that can follow its name.
type Reason string

// NotADump is the reason for a file that has nothing to do with a server's data.
const NotADump Reason = "not a dump"

const anArchive Reason = "an archive"

// A Search says what to look for.
type Search struct {
	// Logs prefers an append-only file to the dump beside it.
	Logs bool
}

// Find lists the sources that paths name, in order, and each only once.
//
// A folder stands for its dumps, in natural order. If it has none, it stands for
// those of its subfolders, or failing that for its saved reports. An append-only
// directory, its manifest or any of its files is one source. A tar or zip file is a folder, and a path may lead
// into it, though the inputs in a tar come in the order in which they are stored. For an archive on a pipe, see [Stream].
//
// What was skipped is returned even with an error, which it may explain.
func (s Search) Find(paths ...string) ([]Source, []Skip, error) {
	f := finder{Search: s}
	for _, path := range paths {
		found, err := f.find(path)
		if err != nil {
			return nil, f.skipped, failure(path, err)
		}
		for _, source := range found {
			f.add(source)
			if len(f.sources) > MaxSources {
				return nil, f.skipped, failure(path, ErrTooMany)
			}
		}
	}
	return f.sources, f.skipped, nil
}

type finder struct {
	Search
	sources []Source
	skipped []Skip
	// isListingPartial says that the files which a manifest or a link names may be yet to come.
	isListingPartial bool
}

func (f *finder) skip(path string, reason Reason) {
	f.skipped = append(f.skipped, Skip{Path: path, Reason: reason})
}

func (f *finder) add(source Source) {
	i := slices.IndexFunc(f.sources, source.IsSameFile)
	if i >= 0 {
		f.skip(source.Name(), Reason("the same file as "+f.sources[i].Name()))
		return
	}
	f.sources = append(f.sources, source)
}

func (f *finder) find(path string) ([]Source, error) {
	if path == Stdin {
		return []Source{{Path: Stdin, Size: -1}}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if archive, id := archiveAround(path); id.isArchive {
			return f.findInArchive(archive, id.Kind, filepath.Clean(path))
		}
		return nil, err
	case info.IsDir():
		return f.findOnDisk(path)
	}
	source := newSource(path, info)
	if source.Size < 0 { // a stream cannot be looked into twice
		return findFile(disk{}, source)
	}
	if id := source.identify(); id.isArchive {
		return f.findInArchive(source, id.Kind, filepath.Clean(path))
	}
	return findFile(disk{}, source)
}

// findFile returns the one input that a file stands for, when it is named by itself.
func findFile(tree fileTree, file Source) ([]Source, error) {
	if isManifestName(file.Path) {
		log, err := listedBy(tree, file.Path)
		return []Source{log}, err
	}
	log, err := withManifest(tree, file)
	return []Source{log}, err
}
