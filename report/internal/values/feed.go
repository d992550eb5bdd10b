package values

import (
	"io"
	"iter"
)

// A Feed passes a text that arrives in pieces to code that wants an [io.Reader], such as a decompressor.
// That code runs as a coroutine: only during Add or Close, and never beside its caller.
type Feed struct {
	piece  []byte
	resume func() (struct{}, bool)
	stop   func()
}

// NewFeed returns a Feed whose pieces go to read. Those that come after read has returned are dropped.
func NewFeed(read func(io.Reader)) *Feed {
	f := new(Feed)
	f.resume, f.stop = iter.Pull(func(wait func(struct{}) bool) { read(feedReader{f, wait}) })
	return f
}

// Add returns when all of piece has been read.
func (f *Feed) Add(piece []byte) {
	f.piece = piece
	f.resume()
	f.piece = nil
}

// Close ends the text, and returns when read has.
func (f *Feed) Close() { f.stop() }

type feedReader struct {
	feed *Feed
	wait func(struct{}) bool
}

func (r feedReader) Read(p []byte) (int, error) {
	for len(r.feed.piece) == 0 {
		if !r.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(p, r.feed.piece)
	r.feed.piece = r.feed.piece[n:]
	return n, nil
}
