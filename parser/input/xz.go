package input

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

func openXZ(r *bufio.Reader) (io.Reader, error) {
	// DictCap is a minimum: each block gets what its header asks for.
	guard := &xzGuard{src: r}
	plain, err := xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(guard)
	return xzReader{plain, guard}, err
}

// An xzReader insists on the footer, since the library takes a cut between blocks for the end.
type xzReader struct {
	plain io.Reader
	guard *xzGuard
}

func (r xzReader) Read(p []byte) (int, error) {
	n, err := r.plain.Read(p)
	if err == io.EOF && !r.guard.pastFooter {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// An xzGuard checks the header of each block on its way to the library, which
// would allocate any dictionary that a header asks for, up to 4 GiB.
//
//	size:u8 flags:u8 [packed:uvarint] [plain:uvarint] filter:uvarint length:uvarint dictionary:u8 padding crc:u32
//
// The library reads the size, then all the rest at once. That and the CRC tell a header from other data.
type xzGuard struct {
	src        *bufio.Reader
	last       byte
	pastFooter bool // nothing but padding has followed a footer, which is also read at once
}

func (g *xzGuard) Read(p []byte) (int, error) {
	if len(p) == xzHeaderRest(g.last) {
		rest, _ := g.src.Peek(len(p)) // the library reports a cut header
		dictionary, err := xzDictionary(g.last, rest)
		if err != nil {
			return 0, err
		} else if dictionary > MaxWindow {
			return 0, ErrWindow
		}
		freeOldWindows(dictionary) // each block gets a new one
	}
	n, err := fill(g.src, p) // the library asks only for what it needs
	if n > 0 {
		g.last = p[n-1]
		g.pastFooter = bytes.HasSuffix(p[:n], []byte("YZ")) || g.pastFooter && len(bytes.Trim(p[:n], "\x00")) == 0
	}
	return n, err
}

// xzHeaderRest returns how many bytes of a block header follow the one that gives its size.
func xzHeaderRest(size byte) int { return 4*int(size) + 3 }

// xzDictionary returns the size that a block header asks for, or 0 if the bytes are no header.
func xzDictionary(size byte, rest []byte) (int64, error) {
	const moreFilters, hasPacked, hasPlain = 0x03, 0x40, 0x80
	if size == 0 || len(rest) < xzHeaderRest(size) {
		return 0, nil
	}
	body, sum := rest[:len(rest)-4], binary.LittleEndian.Uint32(rest[len(rest)-4:])
	if crc32.Update(crc32.ChecksumIEEE([]byte{size}), crc32.IEEETable, body) != sum {
		return 0, nil
	}
	flags, fields := body[0], body[1:]
	if flags&moreFilters != 0 { // the library knows only LZMA2, which is the last
		return 0, ErrFilter
	}
	for _, present := range []bool{flags&hasPacked != 0, flags&hasPlain != 0, true, true} {
		if _, n := binary.Uvarint(fields); present && n > 0 {
			fields = fields[n:]
		}
	}
	if len(fields) == 0 {
		return 0, nil
	}
	dictionary, _ := lzma.DecodeDictCap(fields[0]) // the library reports a bad one
	return dictionary, nil
}
