package input

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
)

// AfterDamage ends the name of the input that stands for the unreadable part of an archive.
const AfterDamage = " (after the damage)"

// The limits that keep the listing of an archive small.
const (
	maxListingBytes  = 16 << 20
	maxManifestBytes = 64 << 10
)

var errListingSize = errors.New("the archive has too many files to list; unpack it, and name the folder with the dumps")

// An archive is the listing of a tar or zip file. As a [fileTree], it is a folder at the path of that file.
type archive struct {
	source  Source
	members map[string]*member
	folders map[string][]string // the names in each
	added   int
	bytes   int // about how much memory the listing takes

	isSequential bool // it is a compressed tar, which can be read only from its start
	openMember   func(*member, *File) error
	lastInput    *member // after which nothing more will be read
}

// A member is a file or link in an archive.
type member struct {
	archive *archive
	index   int // among all entries of the archive
	path    string
	info    fs.FileInfo
	link    string // the path that it leads to, if it is a link

	identity Identity
	window   int64
	head     []byte // the whole of a manifest

	kept *io.SectionReader // its content, if a [Stream] has kept that
}

func newArchive(source Source) *archive {
	return &archive{source: source, members: map[string]*member{}, folders: map[string][]string{filepath.Clean(source.Name()): nil}}
}

// pathOf keeps every name inside the archive, even one that starts with a slash or with two dots.
func (a *archive) pathOf(name string) string {
	return filepath.Join(a.source.Name(), filepath.Clean("/"+name))
}

// add lists the next entry of the archive. It returns nil for a folder.
func (a *archive) add(name string, info fs.FileInfo) (*member, error) {
	const entryBytes = 400
	m := &member{archive: a, index: a.added, path: a.pathOf(name), info: info}
	a.added++
	a.bytes += entryBytes + len(m.path)
	if a.bytes > maxListingBytes {
		return nil, errListingSize
	}
	if m.path == filepath.Clean(a.source.Name()) {
		return nil, nil
	}
	a.enter(m.path)
	if info.IsDir() {
		if a.folders[m.path] == nil {
			a.folders[m.path] = []string{}
		}
		return nil, nil
	}
	if earlier := a.members[m.path]; earlier != nil && earlier.mayBeInput() {
		return nil, failure(m.path, ErrSameName)
	}
	a.members[m.path] = m
	return m, nil
}

func (m *member) mayBeInput() bool {
	_, reason := rankFile(m.source(m.path))
	return reason == "" || isManifestName(m.path)
}

// enter adds a path to its folder. An archive need not have entries for the folders themselves.
func (a *archive) enter(path string) {
	if _, isFolder := a.folders[path]; isFolder || a.members[path] != nil {
		return
	}
	folder := filepath.Dir(path)
	a.enter(folder)
	a.folders[folder] = append(a.folders[folder], filepath.Base(path))
	a.bytes += len(path)
}

// examine notes what the start of a member's content shows, so that choosing the inputs takes no second look.
// It returns the member as an open file.
func (m *member) examine(stored io.Reader) *File {
	f := &File{source: new(m.source(m.path))}
	f.stored.src = stored
	f.readHead()
	m.identity, m.window = f.identify(), f.window
	if isManifestName(m.path) {
		m.head, m.identity.err = io.ReadAll(io.LimitReader(f, maxManifestBytes))
	}
	m.archive.bytes += len(m.head)
	return f
}

func (m *member) source(path string) Source {
	source := newSource(path, m.info)
	source.member = m
	return source
}

func (m *member) open(f *File) error {
	return m.archive.openMember(m, f)
}

func (a *archive) names(folder string) ([]string, error) {
	return slices.Clone(a.folders[filepath.Clean(folder)]), nil
}

func (a *archive) stat(path string) (Source, error) {
	const maxLinks = 8
	if _, isFolder := a.folders[path]; isFolder {
		return newSource(path, (&tar.Header{Typeflag: tar.TypeDir}).FileInfo()), nil
	}
	m := a.members[path]
	for links := 0; m != nil && m.link != "" && links < maxLinks; links++ {
		m = a.members[m.link]
	}
	if m == nil {
		return Source{}, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	}
	return m.source(path), nil
}

func (a *archive) openManifest(path string) (io.ReadCloser, error) {
	source, err := a.stat(path)
	if err != nil || source.member == nil {
		return nil, cmp.Or(err, errNotManifest)
	}
	return io.NopCloser(bytes.NewReader(source.member.head)), source.member.identity.err
}

// maxDepth allows for the whole path of a folder, such as var/lib/redis/7000/appendonlydir.
func (*archive) maxDepth() int { return 32 }

// archiveAround returns the file that a path leads through as if it were a folder. Without one, the identity is zero.
func archiveAround(path string) (Source, Identity) {
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if file, err := (disk{}).stat(path); err == nil && file.Size >= 0 {
			return file, file.identify()
		}
	}
	return Source{}, Identity{}
}

// findInArchive returns the inputs at a path in a tar or zip file, which may be that of the file itself.
// Those of a tar are in the order in which a pipe would give them.
func (f *finder) findInArchive(source Source, kind Kind, path string) ([]Source, error) {
	a, list := newArchive(source), listTar
	if kind == Zip {
		list = listZip
	}
	damage := list(a)
	sources, err := f.findInListing(a, path)
	if err != nil || errors.Is(damage, errListingSize) || errors.Is(damage, ErrSameName) {
		return nil, cmp.Or(damage, err)
	}
	if kind == Tar {
		slices.SortStableFunc(sources, func(x, y Source) int { return cmp.Compare(x.member.index, y.member.index) })
	}
	last := sources[len(sources)-1]
	a.lastInput = slices.Concat([]Source{last}, last.Increments)[len(last.Increments)].member
	if damage != nil {
		// The members before the damage are sound, and the rest of the archive is an input that cannot be read.
		sources = append(sources, Source{Path: source.Path + AfterDamage, err: failure(source.Path, damage)})
	}
	return sources, nil
}

func (f *finder) findInListing(a *archive, path string) ([]Source, error) {
	source, err := a.stat(path)
	switch {
	case err != nil:
		return nil, err
	case source.info.IsDir():
		return f.findInFolder(a, path)
	}
	return findFile(a, source)
}

// archiveError classes the errors of archive/tar and archive/zip.
func archiveError(err error) error {
	_, isSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || err == io.EOF || isSystem || errors.Is(err, ErrCompression) || errors.Is(err, ErrWindow) || errors.Is(err, ErrFilter):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: it ends early", ErrArchive)
	}
	return fmt.Errorf("%w: %w", ErrArchive, err)
}

// A memberReader classes the errors in reading a member's stored bytes.
type memberReader struct{ src io.Reader }

func (r memberReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	return n, archiveError(err)
}
