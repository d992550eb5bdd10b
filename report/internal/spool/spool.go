package spool

import "io"

// A Spool is a buffer of any size. It holds its last bytes in memory, and those before them in a file.
type Spool struct {
	// Buf holds the last bytes. It may be appended to directly, a little after each call of MakeRoom.
	Buf []byte
	// Drain, if set, takes for good what would otherwise go to the file.
	Drain func([]byte)

	limit  int
	file   file
	onDisk int64
}

// New returns an empty spool that holds about limit bytes in memory.
func (s *Set) New(limit int) *Spool { return &Spool{limit: limit, file: file{set: s}} }

// Size returns how many bytes the spool holds.
func (s *Spool) Size() int64 { return s.onDisk + int64(len(s.Buf)) }

// InMemory reports whether Buf is all of the spool.
func (s *Spool) InMemory() bool { return s.onDisk == 0 }

// HasRoom reports whether n more bytes can be appended to Buf as it is.
func (s *Spool) HasRoom(n int) bool { return len(s.Buf)+n <= min(s.limit, cap(s.Buf)) }

// Add appends p.
func (s *Spool) Add(p []byte) {
	if !s.HasRoom(len(p)) {
		s.reserve(len(p))
	}
	s.Buf = append(s.Buf, p...)
}

// Write is Add for an [io.Writer]. It never fails.
func (s *Spool) Write(p []byte) (int, error) {
	s.Add(p)
	return len(p), nil
}

// MakeRoom readies Buf for direct appends of up to 16 KiB.
func (s *Spool) MakeRoom() {
	const room = 16 << 10
	if !s.HasRoom(room) {
		s.reserve(room)
	}
}

// reserve makes room for n bytes. A buffer that is not small goes straight to its
// full size, since append's steps would leave four times as much garbage.
func (s *Spool) reserve(n int) {
	const small = 64 << 10
	if len(s.Buf)+n > s.limit {
		s.flush()
	}
	if len(s.Buf)+n > small && cap(s.Buf) < s.limit {
		s.Buf = append(make([]byte, 0, s.limit+small), s.Buf...)
	}
}

func (s *Spool) flush() {
	if s.Drain != nil {
		s.Drain(s.Buf)
	} else if len(s.Buf) > 0 {
		s.file.writeAt(s.Buf, s.onDisk)
		s.onDisk += int64(len(s.Buf))
	}
	s.Buf = s.Buf[:0]
}

// Truncate drops all but the first size bytes.
func (s *Spool) Truncate(size int64) {
	if size < s.onDisk {
		s.file.truncate(size)
		s.onDisk = size
	}
	s.Buf = s.Buf[:min(size-s.onDisk, int64(len(s.Buf)))]
}

// Reset empties the spool.
func (s *Spool) Reset() { s.Truncate(0) }

// CopyTo passes all the bytes to write, in pieces. It must not be called from within write.
func (s *Spool) CopyTo(write func([]byte)) {
	const pieceBytes = 256 << 10
	set := s.file.set
	for at := int64(0); at < s.onDisk; at += pieceBytes {
		if set.readBuf == nil {
			set.readBuf = make([]byte, pieceBytes)
		}
		piece := set.readBuf[:min(pieceBytes, s.onDisk-at)]
		if s.file.readAt(piece, at); set.err != nil {
			return
		}
		write(piece)
	}
	write(s.Buf)
}

// Fill fills p with the bytes from the offset at on, which must exist.
func (s *Spool) Fill(p []byte, at int64) {
	if at < s.onDisk {
		n := min(int64(len(p)), s.onDisk-at)
		s.file.readAt(p[:n], at)
		p, at = p[n:], s.onDisk
	}
	copy(p, s.Buf[at-s.onDisk:])
}

// Reader returns all the bytes, as long as the spool is left alone. It fails once the set has an error.
func (s *Spool) Reader() *io.SectionReader { return io.NewSectionReader(readerAt{s}, 0, s.Size()) }

type readerAt struct{ spool *Spool }

func (r readerAt) ReadAt(p []byte, at int64) (int, error) {
	r.spool.Fill(p, at)
	if err := r.spool.file.set.err; err != nil {
		return 0, err
	}
	return len(p), nil
}
