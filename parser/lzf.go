package parser

import "io"

// LZF is a run of operations, each told by its first byte:
//
//	000lllll                    l+1 literal bytes follow
//	lllddddd dddddddd           copy l+2 bytes from d+1 back in the output
//	111ddddd llllllll dddddddd  copy l+9 bytes likewise
const (
	lzfWindow    = 8192 // the farthest that a copy reaches back
	maxLZFOp     = 33   // the most input that one operation takes
	maxLZFCopy   = 264  // the most output that it gives
	maxExpansion = maxLZFCopy / 3

	// lzfSpill is how far past its limit expandLZF may write.
	lzfSpill = maxLZFCopy + slack
)

func mayExpand(packed, plain int64) bool {
	return plain <= packed*maxExpansion && packed <= 2*plain
}

// expandLZFGeneric decodes src onto dst[:at] until the output reaches limit or
// src holds no whole operation. It returns the output's length and the bytes of
// src used, or false if a copy reaches back before dst.
//
// Runs are short, so it copies them in fixed blocks and lets the next run
// overwrite the excess. For that, dst needs lzfSpill bytes past limit, and src a
// capacity of slack past its length.
func expandLZFGeneric(dst []byte, at, limit int, src []byte) (end, used int, ok bool) {
	// With every length and capacity spelt out, the compiler keeps few of them in registers, and masks no pointer.
	padded := src[: len(src)+slack : len(src)+slack]
	dst = dst[: limit+lzfSpill : limit+lzfSpill]
	for at < limit {
		// Whether a literal or a copy comes next is a coin toss, so each turn does both, and the literal may be empty.
		op := (*[maxLZFOp]byte)(padded[used : used+maxLZFOp : used+maxLZFOp])
		isLiteral := (int(op[0]) - 32) >> 63 // all ones, or 0
		size := (int(op[0]) + 2) & isLiteral
		if used+size > len(src) {
			break
		}
		out := (*[32]byte)(dst[at : at+32 : at+32])
		*(*[16]byte)(out[:]) = [16]byte(op[1:])
		*(*[16]byte)(out[16:]) = [16]byte(op[17:])
		at, used = at+size+isLiteral, used+size

		back := (*[3]byte)(padded[used : used+3 : used+3])
		if back[0] < 32 || at >= limit {
			continue
		}
		isLong := (0xDF - int(back[0])) >> 63
		if used+2-isLong > len(src) {
			break
		}
		length := int(back[0]>>5) + 2 + int(back[1])&isLong
		distance := int(back[0]&31)<<8 + int(back[1]^(back[1]^back[2])&byte(isLong)) + 1
		if distance > at {
			return at, used, false
		}
		*block(dst, at) = *block(dst, at-distance)
		if length > min(distance, 16) {
			copyBack(dst, at, distance, length)
		}
		at, used = at+length, used+2-isLong
	}
	return at, used, true
}

func block(p []byte, at int) *[16]byte { return (*[16]byte)(p[at : at+16 : at+16]) }

// copyBack finishes a copy that one block did not.
func copyBack(dst []byte, at, distance, length int) {
	if distance >= 16 {
		for i := at + 16; i < at+length; i += 16 {
			*block(dst, i) = *block(dst, i-distance)
		}
		return
	}
	// The copy overlaps its own output, and so repeats it.
	for i := at; i < at+length; i++ {
		dst[i] = dst[i-distance]
	}
}

const causeBadLZF = "an LZF string does not expand to its stated length"

// An lzfReader expands a string of any size through a fixed window.
// Its errors go to the cursor that it reads.
type lzfReader struct {
	in            *cursor
	packed, plain int64 // what remains to be read and to be expanded
	window        []byte
	next, end     int // window[next:end] is expanded but unread
}

const lzfChunk = 64 << 10

func (z *lzfReader) reset(in *cursor, s str) {
	if z.window == nil {
		z.window = make([]byte, lzfWindow+lzfChunk+lzfSpill)
	}
	*z = lzfReader{in: in, packed: s.stored, plain: s.size, window: z.window}
}

func (z *lzfReader) Read(p []byte) (int, error) {
	if z.next == z.end {
		if z.plain == 0 || !z.expand() {
			return 0, io.EOF
		}
	}
	n := copy(p, z.window[z.next:z.end])
	z.next += n
	return n, nil
}

func (z *lzfReader) expand() bool {
	c := z.in
	if !c.need(int(min(z.packed, maxLZFOp))) {
		return false
	}
	z.next = copy(z.window, z.window[max(z.end-lzfWindow, 0):z.end])
	src := c.buf[c.pos:]
	end, used, ok := expandLZF(z.window, z.next, lzfWindow+lzfChunk, src[:min(int64(len(src)), z.packed)])
	c.pos += used
	z.packed, z.plain, z.end = z.packed-int64(used), z.plain-int64(end-z.next), end
	if !ok || used == 0 || z.plain < 0 || (z.plain == 0) != (z.packed == 0) {
		c.corrupt(causeBadLZF)
		z.end = z.next
	}
	return c.err == nil
}
