package input

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"sync/atomic"
)

// A tarReader goes through a tar archive once, from its start.
type tarReader struct {
	file    *File
	src     *tarSource
	entries *tar.Reader
	passed  int // how many headers it has read
}

// A tarSource notes whether the archive has run out. The library takes a cut between two members for the end.
type tarSource struct {
	io.Reader
	ranOut bool
}

func (s *tarSource) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	s.ranOut = n == 0 && err == io.EOF
	return n, err
}

// Seek lets the library skip a member of a plain file without reading it.
func (s *tarSource) Seek(offset int64, whence int) (int64, error) {
	if file, ok := s.Reader.(io.Seeker); ok {
		return file.Seek(offset, whence)
	}
	return -1, errors.ErrUnsupported
}

func newTarReader(file *File, content io.Reader) *tarReader {
	src := &tarSource{Reader: content}
	return &tarReader{file: file, src: src, entries: tar.NewReader(src)}
}

func openTar(source Source) (*tarReader, error) {
	file, err := source.open(nil)
	switch {
	case err != nil:
		return nil, err
	case file.isCompressed || file.file == nil:
		return newTarReader(file, file), nil
	}
	return newTarReader(file, io.NewSectionReader(file.file, 0, file.info.Size())), nil
}

// next returns io.EOF once the archive has ended properly, and the checksum of its compression has matched.
func (r *tarReader) next() (*tar.Header, error) {
	header, err := r.entries.Next()
	r.passed++
	if err == io.EOF && r.src.ranOut {
		err = io.ErrUnexpectedEOF
	} else if err == io.EOF {
		err = cmp.Or(skipZeros(bufio.NewReader(r.src)), errors.New("more data follows its end"))
	}
	return header, archiveError(err)
}

// nextFile lists the entries up to the next regular file, and returns that file, open.
func (r *tarReader) nextFile(a *archive) (*File, error) {
	for {
		header, err := r.next()
		if err != nil {
			return nil, err
		}
		// These are no files: git archive's comment, and the link to itself that tar stores for a file that it is given twice.
		if header.Typeflag == tar.TypeXGlobalHeader || header.Typeflag == tar.TypeLink && a.pathOf(header.Linkname) == a.pathOf(header.Name) {
			header = &tar.Header{Typeflag: tar.TypeDir}
		}
		// The header itself may hold megabytes of attributes.
		brief := tar.Header{Typeflag: header.Typeflag, Size: header.Size, ModTime: header.ModTime}
		m, err := a.add(header.Name, brief.FileInfo())
		switch {
		case err != nil:
			return nil, err
		case m == nil:
		case header.Typeflag == tar.TypeLink:
			m.link = a.pathOf(header.Linkname)
		case header.Typeflag == tar.TypeSymlink:
			m.link = filepath.Join(filepath.Dir(m.path), header.Linkname)
		default:
			return m.examine(memberReader{r.entries}), nil
		}
	}
}

// listTar reads every header of a tar file, which takes a pass over the whole of a compressed one.
func listTar(a *archive) error {
	a.openMember = new(tarOpener).open
	r, err := openTar(a.source)
	if err != nil {
		return err
	}
	defer r.file.Close()
	a.isSequential = r.file.isCompressed
	for err == nil {
		_, err = r.nextFile(a)
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// A tarOpener opens the members of one tar file. It keeps the reader of a member that is closed for the next,
// so that reading them in order takes one pass.
type tarOpener struct {
	idle atomic.Pointer[tarReader]
}

func (o *tarOpener) open(m *member, f *File) error {
	r, err := o.readerBefore(m)
	if err != nil {
		return err
	}
	for r.passed <= m.index && err == nil {
		_, err = r.next()
	}
	if err != nil {
		return errors.Join(err, r.file.Close())
	}
	f.stored.src, f.file, f.info, f.isCompressed = memberReader{r.entries}, r.file.file, r.file.info, r.file.isCompressed
	f.closer = closerFunc(func() error {
		if r.file.isCompressed && m != m.archive.lastInput && o.idle.CompareAndSwap(nil, r) {
			return nil
		}
		return r.file.Close()
	})
	return nil
}

func (o *tarOpener) readerBefore(m *member) (*tarReader, error) {
	r := o.idle.Swap(nil)
	if r != nil && r.passed <= m.index {
		return r, nil
	}
	if r != nil {
		_ = r.file.Close() // it was only read
	}
	return openTar(m.archive.source)
}

type closerFunc func() error

func (f closerFunc) Close() error { return f() }
