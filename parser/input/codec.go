package input

import (
	"bufio"
	"cmp"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A codec is one kind of compression.
type codec struct {
	name   string
	magics []string
	open   func(*bufio.Reader) (io.Reader, error)
	// window returns how much history the data asks its reader to keep. It is nil if that is always little.
	window func(*bufio.Reader) int64
	// noFrame is the library's error when something other than another frame follows the first.
	noFrame error
}

var codecs = []codec{
	{name: "gzip", magics: []string{"\x1f\x8b"}, open: openGzip},
	{name: "zstd", magics: []string{zstdMagic}, open: openZstd, window: zstdWindow, noFrame: zstd.ErrMagicMismatch},
	{name: "lz4", magics: []string{"\x04\x22\x4d\x18", "\x02\x21\x4c\x18"}, open: openLZ4, noFrame: lz4.ErrInvalidFrame},
	{name: "lz4", magics: []string{valkeyEnvelope}, open: openValkeyLZ4},
	{name: "xz", magics: []string{"\xfd7zXZ\x00"}, open: openXZ, window: xzWindow},
	{name: "bzip2", magics: []string{"BZh"}, open: openBzip2, noFrame: bzip2.StructuralError("bad magic value in continuation file")},
	{name: "s2", magics: []string{"\xff\x06\x00\x00S2sTwO", "\xff\x06\x00\x00sNaPpY"}, open: openS2},
}

const zstdMagic = "\x28\xb5\x2f\xfd"

func openZstd(r *bufio.Reader) (io.Reader, error) {
	freeOldWindows(zstdWindow(r))
	// With a concurrency of 1 the decoder starts no goroutine, and so needs no Close.
	return zstd.NewReader(r, zstd.WithDecoderMaxWindow(MaxWindow), zstd.WithDecoderLowmem(false), zstd.WithDecoderConcurrency(1))
}

func openLZ4(r *bufio.Reader) (io.Reader, error)   { return lz4.NewReader(r), nil }
func openBzip2(r *bufio.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }
func openS2(r *bufio.Reader) (io.Reader, error)    { return s2.NewReader(r), nil }

// codecOf returns nil if head does not start with the magic of a codec.
func codecOf(head []byte) *codec {
	for i := range codecs {
		if hasPrefix(string(head), codecs[i].magics...) {
			return &codecs[i]
		}
	}
	return nil
}

func isCompressed(head []byte) bool {
	return codecOf(head) != nil || preambleBytes(head) > 0
}

// preambleBytes returns the length of what comes before a frame, or 0. That is Valkey's envelope around zstd,
// or a frame that holds a tool's own notes. zstd and LZ4 share those, so only what follows tells the codec.
//
//	5x 2A 4D 18  size:u32 [size]
func preambleBytes(head []byte) int64 {
	const skippableHeader = 8
	switch {
	case hasPrefix(string(head), valkeyZstdEnvelope):
		return int64(len(valkeyZstdEnvelope))
	case len(head) < 4 || binary.LittleEndian.Uint32(head)&^0xf != 0x184d2a50:
		return 0
	case len(head) < skippableHeader:
		return skippableHeader
	}
	return skippableHeader + int64(binary.LittleEndian.Uint32(head[4:]))
}

// A decompressor gives the errors of every library the same classes.
type decompressor struct {
	codec  *codec
	stored *bufio.Reader
	plain  io.Reader // nil until the first Read
	err    error
}

// newDecompressor reads up to the first frame of compressed data. It allocates no window yet.
func newDecompressor(src io.Reader) *decompressor {
	const longestMagic = 10
	d := &decompressor{codec: &codec{name: "zstd or lz4"}, stored: bufio.NewReaderSize(src, 64<<10)}
	head, err := d.stored.Peek(longestMagic)
	for err == nil && preambleBytes(head) > 0 {
		_, err = io.CopyN(io.Discard, d.stored, preambleBytes(head))
		head = nil
		if err == nil {
			head, err = d.stored.Peek(longestMagic)
		}
	}
	d.codec = cmp.Or(codecOf(head), d.codec)
	if d.codec.open == nil || err != nil {
		d.err = d.classify(cmp.Or(err, errors.New("no compressed frame follows a skippable one")))
	}
	return d
}

func (d *decompressor) window() int64 {
	if d.codec.window == nil {
		return 0
	}
	return d.codec.window(d.stored)
}

func (d *decompressor) Read(p []byte) (int, error) {
	if d.plain == nil && d.err == nil {
		plain, err := d.codec.open(d.stored)
		d.plain, d.err = plain, d.classify(err)
	}
	if d.err != nil {
		return 0, d.err
	}
	n, err := d.plain.Read(p)
	// A tape or a block device pads the last frame with zeros.
	if err == io.EOF || err != nil && errors.Is(err, d.codec.noFrame) && skipZeros(d.stored) == io.EOF {
		d.err = io.EOF
	} else {
		d.err = d.classify(err)
	}
	return n, d.err
}

func (d *decompressor) classify(err error) error {
	_, isSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || isSystem || errors.Is(err, ErrArchive) || errors.Is(err, ErrCompression) || errors.Is(err, ErrFilter):
		return err
	case errors.Is(err, ErrWindow) || errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%s: %w", d.codec.name, ErrWindow)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return cutStreamError(d.codec.name)
	}
	return fmt.Errorf("%w (%s): %w", ErrCompression, d.codec.name, err)
}

// skipZeros reads up to the next byte that is not zero. It returns io.EOF if there is none.
func skipZeros(r *bufio.Reader) error {
	for {
		b, err := r.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return r.UnreadByte()
		}
	}
}

// A cutStreamError is the error for data of the named codec that ends early.
type cutStreamError string

func (c cutStreamError) Error() string { return "the " + string(c) + " stream ends early" }
func (cutStreamError) Unwrap() []error { return []error{ErrCompression, io.ErrUnexpectedEOF} }
