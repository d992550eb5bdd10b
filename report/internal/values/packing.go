package values

import (
	"bytes"
	"encoding/binary"
	"iter"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
)

// A packing is a way in which applications compress or encode a text before they store it.
type packing struct {
	format report.ValueFormat // empty unless it compresses
	magic  string
	// guess says that other data may start alike, so a failure to unpack it is not damage.
	guess bool
	// afterHeader says that frameworks may put some bytes of their own before the magic.
	afterHeader bool
	open        opener // nil if we cannot unpack it
}

var (
	packings = []packing{
		{format: report.FormatGzip, magic: "\x1f\x8b\x08", afterHeader: true, open: (*unpacker).openGzip},
		{format: report.FormatZlib, magic: "\x78\x9c", afterHeader: true, open: (*unpacker).openZlib},
		{format: report.FormatZlib, magic: "\x78\xda", afterHeader: true, open: (*unpacker).openZlib},
		{format: report.FormatZlib, magic: "\x78\x01", afterHeader: true, open: (*unpacker).openZlib},
		{format: report.FormatZstd, magic: "\x28\xb5\x2f\xfd", afterHeader: true, open: (*unpacker).openZstd},
		{format: report.FormatLZ4, magic: "\x04\x22\x4d\x18", afterHeader: true, open: (*unpacker).openLZ4},
		{format: report.FormatSnappy, magic: "\xff\x06\x00\x00", afterHeader: true, open: (*unpacker).openSnappy},
		{format: report.FormatSnappy, magic: "\x82SNAPPY\x00", open: (*unpacker).openXerial},
		{magic: "\xfd7zXZ\x00"},
		{magic: "BZh91AY&SY"},
		{magic: "LZ4Block"},
		{magic: "PK\x03\x04"},
		{magic: celeryOpening, guess: true, open: (*unpacker).openCeleryBody},
	}

	// These have no magic.
	otherZlib   = packing{format: report.FormatZlib, guess: true, open: (*unpacker).openZlib}
	snappyBlock = packing{format: report.FormatSnappy, guess: true, open: (*unpacker).openSnappyBlock}
	lz4Block    = packing{format: report.FormatLZ4, guess: true, open: (*unpacker).openLZ4Block}
	rawDeflate  = packing{guess: true, open: (*unpacker).openDeflate}
	anyBase64   = packing{guess: true, open: (*unpacker).openBase64}
	jsonEscapes = packing{guess: true, open: (*unpacker).openEscapes}
)

// magicStarts marks the pairs of bytes that a magic starts with, by their sum.
var magicStarts = func() (marks [256]bool) {
	for _, p := range packings {
		marks[p.magic[0]+p.magic[1]] = true
	}
	return marks
}()

const (
	minPackedBytes  = 10
	minGuessedBytes = 16 // the encoders of blocks leave a shorter text as it is
	maxHeaderBytes  = 64
)

// mayBePacked rules out most short texts at little cost.
func mayBePacked(text []byte) bool {
	return len(text) >= minGuessedBytes || len(text) >= minPackedBytes && magicStarts[text[0]+text[1]]
}

// packingsOf yields each way in which a text may be packed, the likeliest first, and where the packed part starts.
// The head has at least minPackedBytes.
func packingsOf(head []byte, isText bool) iter.Seq2[*packing, int] {
	return func(yield func(*packing, int) bool) {
		for i := 0; magicStarts[head[0]+head[1]] && i < len(packings); i++ {
			if p := &packings[i]; p.magic[0] == head[0] && bytes.HasPrefix(head, []byte(p.magic)) && !yield(p, 0) {
				return
			}
		}
		if len(head) < minGuessedBytes {
			return
		}
		if !isText && startsZlib(head) && !yield(&otherZlib, 0) {
			return
		}
		if (!isText || head[0] < utf8.RuneSelf) && startsSnappyBlock(head) && !yield(&snappyBlock, 0) {
			return
		}
		// An LZ4 block may follow its size, of which one byte is 0. In phpredis, a check byte comes first.
		if (head[0] == 0 || head[3] == 0) && startsLZ4Block(head[4:]) && !yield(&lz4Block, 4) ||
			head[4] == 0 && startsLZ4Block(head[5:]) && !yield(&lz4Block, 5) ||
			startsLZ4Block(head) && !yield(&lz4Block, 0) {
			return
		}
		for i := 0; !isText && packings[i].afterHeader; i++ {
			at := bytes.Index(head[:min(len(head), maxHeaderBytes)], []byte(packings[i].magic))
			if at > 0 && !yield(&packings[i], at) {
				return
			}
		}
	}
}

// seemsText reports whether a text is UTF-8, going by its start and its middle.
func seemsText(text []byte) bool {
	const middleBytes = 16
	if len(text) <= maxHeaderBytes {
		return startsASCII(text, len(text)) || utf8.Valid(text)
	}
	if startsASCII(text, maxHeaderBytes) && startsASCII(text[len(text)/2:], middleBytes) {
		return true
	}
	return utf8.Valid(wholeRunes(text, 0, maxHeaderBytes)) && utf8.Valid(wholeRunes(text, len(text)/2, len(text)/2+middleBytes))
}

// startsASCII tests n bytes, a word at a time. It is false for fewer than a word.
func startsASCII(text []byte, n int) bool {
	var bits uint64
	for i := 0; i < n && n >= 8; i += 8 {
		bits |= binary.LittleEndian.Uint64(text[min(i, n-8):])
	}
	return n >= 8 && bits&0x8080808080808080 == 0
}

// wholeRunes returns text[start:end], with both ends moved back to the start of a character.
func wholeRunes(text []byte, start, end int) []byte {
	for least := max(start-utf8.UTFMax, 0); start > least && !utf8.RuneStart(text[start]); {
		start--
	}
	for least := end - utf8.UTFMax; end > least && !utf8.RuneStart(text[end]); {
		end--
	}
	return text[start:end]
}

// startsZlib checks a header of any level and window (RFC 1950).
func startsZlib(head []byte) bool {
	return head[0]&0x8f == 8 && binary.BigEndian.Uint16(head)%31 == 0
}

// mayBeShortDeflate reports whether a text is too short for looksRandom to be sure of, and starts a block of Huffman codes (RFC 1951).
func mayBeShortDeflate(text []byte) bool {
	const longest = 256
	if !mayBePacked(text) || len(text) > longest {
		return false
	}
	blockType := text[0] >> 1 & 3
	return blockType == 1 || blockType == 2
}

// startsSnappyBlock checks: size:uvarint, then a literal that fits, since there is nothing to copy yet.
func startsSnappyBlock(head []byte) bool {
	const mostExpansion = 64
	size, n := binary.Uvarint(head[:4])
	length := uint64(len(head))
	return n > 0 && head[n]&3 == 0 && int(head[n]>>2)+n+2 <= len(head) && length <= size+size/6+8 && size <= mostExpansion*length
}

// startsLZ4Block checks that the first copy reaches no further back than the literal before it.
func startsLZ4Block(head []byte) bool {
	literal, at := int(head[0]>>4), 1
	for more := literal == 15; more && at < len(head); at++ {
		literal, more = literal+int(head[at]), head[at] == 255
	}
	if at += literal; at+2 > len(head) {
		return false
	}
	back := int(binary.LittleEndian.Uint16(head[at:]))
	return 0 < back && back <= literal
}

// looksRandom reports whether a text has as many different bytes as compressed or encrypted data has.
// Text, serialized objects and vectors of floats have fewer. Under 64 bytes there is no telling.
func looksRandom(text []byte) bool {
	for _, sample := range [...]struct{ length, fewest int }{{256, 146}, {128, 89}, {64, 48}} {
		if len(text) < sample.length {
			continue
		}
		var seen [256]byte
		for _, c := range text[(len(text)-sample.length)/2:][:sample.length] {
			seen[c] = 1
		}
		return bytes.Count(seen[:], []byte{1}) >= sample.fewest
	}
	return false
}
