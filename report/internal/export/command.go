package export

import (
	"math"
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// The server's protocol. A command is *COUNT, then $LENGTH and the bytes of each word, every part ended by CRLF.

func appendCount(dst []byte, mark byte, n int64) []byte {
	switch {
	case n < 10:
		return append(dst, mark, '0'+byte(n), '\r', '\n')
	case n < 100:
		return append(dst, mark, '0'+byte(n/10), '0'+byte(n%10), '\r', '\n')
	}
	return append(strconv.AppendInt(append(dst, mark), n, 10), '\r', '\n')
}

func appendWord[T string | []byte](dst []byte, word T) []byte {
	return append(append(appendCount(dst, '$', int64(len(word))), word...), '\r', '\n')
}

// appendCommand appends a command, of which the caller will add moreWords at the end.
func appendCommand(dst []byte, moreWords int, name string, words ...[]byte) []byte {
	dst = appendWord(appendCount(dst, '*', int64(1+len(words)+moreWords)), name)
	for _, word := range words {
		dst = appendWord(dst, word)
	}
	return dst
}

// writeWord writes all of text as one word.
func writeWord(dst, text *spool.Spool) {
	if text.InMemory() && dst.HasRoom(len(text.Buf)) {
		dst.Buf = appendWord(dst.Buf, text.Buf)
		return
	}
	dst.Buf = appendCount(dst.Buf, '$', text.Size())
	text.CopyTo(dst.Add)
	dst.Buf = append(dst.Buf, '\r', '\n')
}

// A numberText has room for the text of a number or a stream ID. Each text overwrites the one before.
type numberText [48]byte

func (t *numberText) int(n int64) []byte { return strconv.AppendInt(t[:0], n, 10) }

func (t *numberText) uint(n uint64) []byte { return strconv.AppendUint(t[:0], n, 10) }

func (t *numberText) id(id parser.StreamID) []byte { return appendID(t[:0], id) }

func (t *numberText) score(score float64) []byte { return appendScore(t[:0], score) }

func appendID(dst []byte, id parser.StreamID) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(dst, id.Ms, 10), '-'), id.Seq, 10)
}

// appendScore gives the shortest text that reads back to the same bits.
func appendScore(dst []byte, score float64) []byte {
	switch {
	case math.IsInf(score, 1):
		return append(dst, "inf"...)
	case math.IsInf(score, -1):
		return append(dst, "-inf"...)
	case score != 0 && math.Abs(score) < 1<<53 && score == math.Trunc(score): // 0 may be negative
		return strconv.AppendInt(dst, int64(score), 10)
	}
	return strconv.AppendFloat(dst, score, 'g', -1, 64)
}
