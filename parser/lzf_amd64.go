//go:build !purego

package parser

// expandLZFPairs is expandLZFGeneric without its checks of bounds.
//
//go:noescape
func expandLZFPairs(dst []byte, at, limit int, src []byte) (end, used int, ok bool)

func expandLZF(dst []byte, at, limit int, src []byte) (end, used int, ok bool) {
	_, _ = dst[at:limit+lzfSpill], src[:len(src)+slack] // all that the assembly touches
	return expandLZFPairs(dst, at, limit, src)
}
