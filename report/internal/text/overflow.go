package text

import (
	"encoding/base64"
	"io"
	"unicode/utf8"
)

// pieceBytes is a multiple of three, so that base64 pads only the last piece.
const pieceBytes = 48 << 10

// An Overflow empties a buffer into a stream between the pieces of a text. A nil
// Writer leaves everything in the buffer, so one encoder serves short texts and long.
type Overflow struct {
	out io.Writer
	err error
}

// OverflowTo returns a Writer that spills into out.
func OverflowTo(out io.Writer) *Overflow {
	return &Overflow{out: out}
}

// Text appends what encode makes of text. No piece ends inside a UTF-8 character.
func (w *Overflow) Text(dst, text []byte, encode func(dst, piece []byte) []byte) []byte {
	for w != nil && len(text) > pieceBytes {
		end := pieceBytes
		for back := range utf8.UTFMax {
			if utf8.RuneStart(text[pieceBytes-back]) {
				end -= back
				break
			}
		}
		dst, text = w.empty(encode(dst, text[:end])), text[end:]
	}
	return encode(dst, text)
}

// Base64 appends data in standard base64.
func (w *Overflow) Base64(dst, data []byte) []byte {
	for w != nil && len(data) > pieceBytes {
		dst, data = w.empty(base64.StdEncoding.AppendEncode(dst, data[:pieceBytes])), data[pieceBytes:]
	}
	return base64.StdEncoding.AppendEncode(dst, data)
}

// Verbatim is the encoding that changes nothing.
func Verbatim(dst, piece []byte) []byte {
	return append(dst, piece...)
}

// Finish writes what is left in the buffer, and returns the first error of any write.
func (w *Overflow) Finish(rest []byte) error {
	w.empty(rest)
	return w.err
}

func (w *Overflow) empty(buffer []byte) []byte {
	if w.err == nil {
		_, w.err = w.out.Write(buffer)
	}
	return buffer[:0]
}
