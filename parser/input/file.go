package input

import (
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"time"
)

// A File is an open [Source]. It reads as its decompressed content.
type File struct {
	source  *Source
	content *peeked
	stored  countingReader
	window  int64 // what its decompression needs

	file     *os.File    // what it is read from, or nil if that is no regular file
	info     fs.FileInfo // of file, as it was opened
	closer   io.Closer   // nil if there is nothing to close
	isClosed bool

	isCompressed bool       // by itself, or as a part of its archive
	ahead        *readAhead // nil for a plain file
}

// Open opens the source, which is stdin if its path is [Stdin]. It refuses
// content that it knows to be neither a dump, nor commands, nor JSON. The error is an [*Error].
func (s Source) Open(stdin io.Reader) (*File, error) {
	return s.openAs(stdin, JSON)
}

// OpenOrArchive is like [Source.Open], but also accepts a tar archive, for [NewStream].
// It is for a stream, which [Search.Find] cannot look into.
func (s Source) OpenOrArchive(stdin io.Reader) (*File, error) {
	return s.openAs(stdin, Tar)
}

// openAs accepts one more kind than those that Open always does.
func (s Source) openAs(stdin io.Reader, also Kind) (*File, error) {
	f, err := s.open(stdin)
	if err != nil {
		return nil, failure(s.Name(), err)
	}
	if err := f.identify().refusal(s.alsoAccepted(also)); err != nil {
		_ = f.Close()
		return nil, failure(s.Name(), err)
	}
	if f.isCompressed || s.arrived != nil { // a Stream must know when its member is no longer read
		f.ahead = newReadAhead(f.content.src, f.file == nil)
		f.content.src = f.ahead
	}
	return f, nil
}

// open reads as far as the head of the content.
func (s Source) open(stdin io.Reader) (*File, error) {
	if s.arrived != nil {
		return s.arrived, nil
	}
	f, err := s.openStored(stdin)
	if err != nil {
		return nil, err
	}
	f.readHead()
	return f, nil
}

func (s Source) openStored(stdin io.Reader) (*File, error) {
	f := &File{source: &s}
	switch {
	case s.err != nil:
		return nil, s.err
	case s.member != nil:
		return f, s.member.open(f)
	case s.Path == Stdin:
		f.readFrom(stdin)
		return f, nil
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	f.readFrom(file)
	f.closer = file
	return f, nil
}

func (f *File) readFrom(src io.Reader) {
	f.stored.src = src
	if file, ok := src.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			f.file, f.info = file, info
		}
	}
}

func (f *File) readHead() {
	f.content = peek(&f.stored)
	if f.Kind() == Compressed {
		plain := newDecompressor(f.content)
		f.isCompressed, f.window = true, plain.window()
		f.content = peek(plain)
	}
}

// Read reads a file that is not compressed straight into p.
func (f *File) Read(p []byte) (int, error) {
	return f.content.Read(p)
}

// Close closes the file, but never standard input. A second call does nothing.
func (f *File) Close() error {
	if f.isClosed {
		return nil
	}
	f.isClosed = true
	if f.ahead != nil {
		f.ahead.close()
	}
	if f.ahead != nil && f.file != nil {
		f.ahead.wait() // for its window to be free; on a pipe, that could take for ever
	}
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// Kind returns [Dump], [Commands], [JSON] or [Unknown], or after [Source.OpenOrArchive] also [Tar].
func (f *File) Kind() Kind {
	return kindOf(f.content.head)
}

// IsStored reports whether the content comes from a regular file, and so never keeps a Read waiting as a pipe can.
func (f *File) IsStored() bool { return f.file != nil }

// Position returns how many stored bytes have been read. It is safe to call during a Read.
func (f *File) Position() int64 {
	return f.stored.count.Load()
}

// ModTime returns when the file was last written. It is zero for a pipe.
func (f *File) ModTime() time.Time {
	switch {
	case f.source.member != nil:
		return f.source.info.ModTime()
	case f.info != nil:
		return f.info.ModTime()
	}
	return time.Time{}
}

// Section returns the content as it is now, if that can be read at any offset until the file is closed, and otherwise nil.
func (f *File) Section() *io.SectionReader {
	switch m := f.source.member; {
	case m != nil:
		return m.kept
	case f.file == nil || f.isCompressed || f.source.Path == Stdin:
		return nil
	}
	return io.NewSectionReader(f.file, 0, f.info.Size())
}

// Modified reports whether the open file has been written to or cut since it was opened.
func (f *File) Modified() bool {
	if f.file == nil {
		return false
	}
	now, err := f.file.Stat()
	return err == nil && (now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()))
}

// Replaced reports whether the path now leads to another file, or to none, as it does after a server's next save.
// That does no harm to a read that is under way.
func (f *File) Replaced() bool {
	if f.file == nil || f.source.Path == Stdin {
		return false
	}
	now, err := os.Stat(f.file.Name())
	return err != nil || !os.SameFile(now, f.info)
}

// A peeked reader has read its head already, and gives it out again.
type peeked struct {
	head   []byte
	err    error // what followed a short head
	offset int
	src    io.Reader
}

func peek(src io.Reader) *peeked {
	head := make([]byte, headBytes)
	n, err := fill(src, head)
	return &peeked{head: head[:n], err: err, src: src}
}

func (r *peeked) Read(p []byte) (int, error) {
	if r.offset < len(r.head) {
		n := copy(p, r.head[r.offset:])
		r.offset += n
		return n, nil
	}
	if r.err != nil {
		return 0, r.err
	}
	return r.src.Read(p)
}

type countingReader struct {
	src   io.Reader
	count atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	r.count.Add(int64(n))
	return n, err
}
