package values

import (
	"bytes"
	"io"
	"iter"
	"unicode"
)

// base64Digits maps both alphabets to the standard one, and other bytes to 0.
var base64Digits = func() (digits [256]byte) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		digits[c] = c
	}
	digits['-'], digits['_'] = '+', '/'
	return digits
}()

// base64Runs yields where each long run of base64 starts and ends. Such a run holds
// a whole block at some multiple of the stride, so most bytes are not looked at.
func base64Runs(text []byte) iter.Seq2[int, int] {
	const shortest, block, stride = 40, 16, 24
	return func(yield func(start, end int) bool) {
		for at := 0; at+block <= len(text); at += stride {
			least := byte(0xFF)
			for _, c := range (*[block]byte)(text[at:]) {
				least = min(least, base64Digits[c])
			}
			if least == 0 {
				continue
			}
			start, end := at, at+block
			for start > 0 && base64Digits[text[start-1]] != 0 {
				start--
			}
			for end < len(text) && base64Digits[text[end]] != 0 {
				end++
			}
			if end-start >= shortest && looksLikeBase64(text[start:end]) && !yield(start, end) {
				return
			}
			at = end - end%stride
		}
	}
}

// looksLikeBase64 tells a run from hexadecimal and from a path, by its share of capitals.
func looksLikeBase64(run []byte) bool {
	run, capitals := run[:min(len(run), 200)], 0
	for _, c := range run {
		if 'A' <= c && c <= 'Z' {
			capitals++
		}
	}
	return 5*capitals >= len(run) && bytes.ContainsFunc(run, unicode.IsLower)
}

// A base64Text reads the digits that a text starts with, in the standard alphabet and without padding.
type base64Text struct {
	in    io.Reader
	ended bool
}

func (t *base64Text) Read(p []byte) (int, error) {
	if t.ended {
		return 0, io.EOF
	}
	n, err := t.in.Read(p)
	for i, c := range p[:n] {
		if c == '\r' || c == '\n' { // which the decoder skips
			continue
		}
		if p[i] = base64Digits[c]; p[i] == 0 {
			t.ended = true
			return i, io.EOF
		}
	}
	return n, err
}
