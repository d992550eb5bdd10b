package input

import (
	"bufio"
	"runtime/debug"

	"github.com/klauspost/compress/zstd"
)

// smallWindow is the most history that several decompressors may each keep at once.
// It is enough for gzip, LZ4, bzip2, and zstd up to level 16.
const smallWindow = 4 << 20

// NeedsSerialRead reports whether the source should be read while no other is, and in the order that [Search.Find] gave.
// That holds if it needs a large decompression window, or if it lies in a compressed tar archive, which has no index.
// Otherwise reading it is still correct, but takes more memory or time.
func (s Source) NeedsSerialRead() bool {
	if s.member != nil {
		return s.member.archive.isSequential || s.member.window > smallWindow
	}
	if s.Size < 0 {
		return false // a stream cannot be looked into twice
	}
	f, err := s.openStored(nil)
	if err != nil {
		return false // Open reports it
	}
	defer f.Close()
	stored := peek(&f.stored)
	return kindOf(stored.head) == Compressed && newDecompressor(stored).window() > smallWindow
}

// freeOldWindows is called before a window is allocated. Neither library can be handed an old one to reuse,
// and the collector on its own lets several pile up.
func freeOldWindows(nextWindow int64) {
	if nextWindow > smallWindow {
		debug.FreeOSMemory()
	}
}

func zstdWindow(r *bufio.Reader) int64 {
	head, _ := r.Peek(zstd.HeaderMaxSize) // the decoder reports a cut or damaged header
	var header zstd.Header
	if header.Decode(head) != nil {
		return 0
	}
	if header.SingleSegment {
		return int64(min(header.FrameContentSize, MaxWindow))
	}
	return int64(min(header.WindowSize, MaxWindow))
}

// xzWindow returns the dictionary of the first block.
func xzWindow(r *bufio.Reader) int64 {
	const streamHeader = 12
	head, err := r.Peek(streamHeader + 1)
	if err != nil {
		return 0
	}
	size := head[streamHeader]
	head, _ = r.Peek(streamHeader + 1 + xzHeaderRest(size))    // the library reports a cut header
	dictionary, _ := xzDictionary(size, head[streamHeader+1:]) // reading reports it
	return dictionary
}
