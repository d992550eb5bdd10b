package input

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"

	"github.com/pierrec/lz4/v4"
)

// These precede the one frame of a dump that Valkey has compressed itself: "VCS" version codec 0 kind.
const (
	valkeyEnvelope     = "VCS\x01\x01\x00\x01" // of LZ4
	valkeyZstdEnvelope = "VCS\x01\x02\x00\x01"
)

// The flags of an LZ4 frame that add a field to it.
//
//	magic:u32 flags:u8 block_limit:u8 [size:u64] [dictionary:u32] check:u8  { length:u32 [length] [sum:u32] }...  0:u32 [sum:u32]
const (
	lz4HasDictionary = 0x01
	lz4HasContentSum = 0x04
	lz4HasSize       = 0x08
	lz4HasBlockSums  = 0x10
)

func openValkeyLZ4(r *bufio.Reader) (io.Reader, error) {
	const flagsAt, fixedHeader = len(valkeyEnvelope) + 4, 7
	head, err := r.Peek(flagsAt + 1)
	if err != nil {
		return nil, err
	}
	frame := &lz4Frame{src: r, flags: head[flagsAt]}
	frame.left = fixedHeader + frame.field(lz4HasSize, 8) + frame.field(lz4HasDictionary, 4)
	_, err = r.Discard(len(valkeyEnvelope))
	return lz4.NewReader(frame), err
}

// An lz4Frame ends where the first frame does. The library would take what follows, such as the end mark of a
// replication stream, for a damaged second frame.
type lz4Frame struct {
	src    *bufio.Reader
	flags  byte
	left   int // bytes before the next block
	isLast bool
}

func (f *lz4Frame) field(flag byte, size int) int {
	if f.flags&flag == 0 {
		return 0
	}
	return size
}

func (f *lz4Frame) Read(p []byte) (int, error) {
	if f.left == 0 {
		if err := f.nextBlock(); err != nil {
			return 0, err
		}
	}
	n, err := f.src.Read(p[:min(len(p), f.left)])
	f.left -= n
	return n, err
}

func (f *lz4Frame) nextBlock() error {
	const lengthBytes, lengthBits = 4, 1<<30 - 1 // the top bit marks a block that is stored as it is
	if f.isLast {
		// Reading on to the end lets the writer of a pipe finish.
		_, err := f.src.WriteTo(io.Discard)
		return cmp.Or(err, io.EOF)
	}
	head, err := f.src.Peek(lengthBytes)
	if err != nil {
		return err
	}
	length := binary.LittleEndian.Uint32(head)
	f.left, f.isLast = lengthBytes+int(length&lengthBits)+f.field(lz4HasBlockSums, 4), length == 0
	if f.isLast {
		f.left = lengthBytes + f.field(lz4HasContentSum, 4)
	}
	return nil
}
