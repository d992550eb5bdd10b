package export

import (
	"strconv"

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
