package values

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy/xerial"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/rdblens/rdblens/report"
)

const (
	// MaxHeldBytes is the longest text that is held whole. The block forms of snappy and LZ4 unpack only then.
	MaxHeldBytes = 1 << 20
	// maxBlockBytes bounds what such a block expands to, and zstd's window.
	maxBlockBytes = 8 << 20

	celeryOpening = `{"body": "`
)

var (
	errTooLarge  = errors.New("it expands too far")
	errNoDecoder = errors.New("there is no decoder for it")
)

// An unpacker undoes one packing at a time. It keeps its decoders, which cost far more to make than to reset.
type unpacker struct {
	whole []byte // the packed text, unless it streams
	src   bytes.Reader
	in    *bufio.Reader
	out   []byte // a block
	piece []byte

	gzip    gzip.Reader
	zlib    io.ReadCloser
	deflate io.ReadCloser
	zstd    *zstd.Decoder
	lz4     *lz4.Reader
	snappy  *s2.Reader
	escapes unescaper
}

// An opener returns the text that the unpacker's input holds.
type opener func(*unpacker) (io.Reader, error)

// unpack writes to dst what a text holds, or as much as can be read before an error. The text is read from stream, or else it is whole.
func (u *unpacker) unpack(dst io.Writer, p *packing, stream io.Reader, whole []byte) error {
	if p.open == nil {
		return errNoDecoder
	}
	if u.in == nil {
		u.in, u.piece = bufio.NewReader(nil), make([]byte, 32<<10)
	}
	if u.whole = whole; stream == nil {
		u.src.Reset(whole)
		stream = &u.src
	}
	u.in.Reset(stream)
	text, err := p.open(u)
	if err != nil {
		return err
	}
	// Hiding WriteTo keeps the decoders from allocating buffers of their own.
	n, err := io.CopyBuffer(dst, struct{ io.Reader }{text}, u.piece)
	switch {
	case n > 0 && (errors.Is(err, gzip.ErrHeader) || errors.Is(err, zstd.ErrMagicMismatch)):
		return nil // a framework has put bytes of its own after the end
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errTooLarge
	}
	return err
}

func (u *unpacker) openGzip() (io.Reader, error) { return &u.gzip, u.gzip.Reset(u.in) }

func (u *unpacker) openZlib() (_ io.Reader, err error) {
	if resetter, ok := u.zlib.(zlib.Resetter); ok {
		return u.zlib, resetter.Reset(u.in, nil)
	}
	u.zlib, err = zlib.NewReader(u.in)
	return u.zlib, err
}

// openDeflate gives all or nothing, since the start of much other data inflates too.
func (u *unpacker) openDeflate() (io.Reader, error) {
	if resetter, ok := u.deflate.(flate.Resetter); !ok {
		u.deflate = flate.NewReader(u.in)
	} else if err := resetter.Reset(u.in, nil); err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(u.room(bytes.MinRead)[:0])
	_, err := text.ReadFrom(u.deflate)
	if err == nil && u.in.Buffered() > 0 {
		err = errNoDecoder
	}
	return u.openBlock(text.Bytes(), err)
}

func (u *unpacker) openZstd() (_ io.Reader, err error) {
	if u.zstd == nil { // with a concurrency of 1, it starts no goroutine and needs no Close
		if u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBlockBytes)); err != nil {
			return nil, err
		}
	}
	return u.zstd, u.zstd.Reset(u.in)
}

func (u *unpacker) openLZ4() (io.Reader, error) {
	if u.lz4 == nil {
		u.lz4 = lz4.NewReader(nil)
	}
	u.lz4.Reset(u.in)
	return u.lz4, nil
}

func (u *unpacker) openSnappy() (io.Reader, error) {
	if u.snappy == nil {
		u.snappy = s2.NewReader(nil, s2.ReaderAllocBlock(64<<10))
	}
	u.snappy.Reset(u.in)
	return u.snappy, nil
}

func (u *unpacker) openSnappyBlock() (io.Reader, error) {
	size, err := s2.DecodedLen(u.whole)
	if err != nil || size > maxBlockBytes { // the size is well formed, so only a text that streams gives an error
		return nil, errTooLarge
	}
	return u.openBlock(s2.Decode(u.room(size), u.whole))
}

func (u *unpacker) openXerial() (io.Reader, error) {
	if u.whole == nil {
		return nil, errTooLarge
	}
	text, err := xerial.DecodeCapped(u.room(maxBlockBytes)[:0], u.whole)
	if errors.Is(err, xerial.ErrDstTooSmall) {
		return nil, errTooLarge
	}
	return u.openBlock(text, err)
}

func (u *unpacker) openLZ4Block() (io.Reader, error) {
	const mostExpansion = 255
	most := mostExpansion * len(u.whole)
	room := u.room(min(most, maxBlockBytes))
	n, err := lz4.UncompressBlock(u.whole, room)
	if u.whole == nil || err != nil && most > maxBlockBytes { // the error does not tell a lack of room from damage
		return nil, errTooLarge
	}
	return u.openBlock(room[:n], err)
}

func (u *unpacker) room(size int) []byte {
	u.out = slices.Grow(u.out[:0], size)
	return u.out[:size]
}

func (u *unpacker) openBlock(text []byte, err error) (io.Reader, error) {
	u.src.Reset(text)
	return &u.src, err
}

func (u *unpacker) openBase64() (io.Reader, error) {
	return base64.NewDecoder(base64.RawStdEncoding, &base64Text{in: u.in}), nil
}

// openCeleryBody reads a task's arguments, however short they are.
func (u *unpacker) openCeleryBody() (io.Reader, error) {
	if _, err := u.in.Discard(len(celeryOpening)); err != nil {
		return nil, err
	}
	return u.openBase64()
}

func (u *unpacker) openEscapes() (io.Reader, error) {
	u.escapes = unescaper{in: u.in}
	return &u.escapes, nil
}

// Uncompress returns how a text is compressed, and the first bytes of what it holds. It returns
// no format if the text is not compressed. The text may be cut short, at [MaxHeldBytes].
func Uncompress(text []byte, length int) (report.ValueFormat, []byte) {
	if len(text) < minPackedBytes {
		return "", nil
	}
	for p, start := range packingsOf(text, utf8.Valid(text)) {
		if p.format == "" {
			continue
		}
		head := make(headWriter, 0, length)
		if err := new(unpacker).unpack(&head, p, nil, text[start:]); err == nil || errors.Is(err, errTooLarge) && len(head) == length {
			return p.format, head
		}
	}
	return "", nil
}

// A headWriter fills its capacity, and then fails.
type headWriter []byte

func (w *headWriter) Write(p []byte) (int, error) {
	n := min(len(p), cap(*w)-len(*w))
	if *w = append(*w, p[:n]...); n < len(p) {
		return n, errTooLarge
	}
	return n, nil
}
