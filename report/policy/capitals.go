package policy

import (
	"bytes"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// hasCapitalInRest looks for a word with a capital in what a final ** stands for.
// Whatever a single * stands for is an identifier, by the policy's own word.
func (w *worker) hasCapitalInRest(name []byte, restSegment int) bool {
	if restSegment < 0 {
		return false
	}
	for range restSegment {
		_, name, _ = bytes.Cut(name, w.separator)
	}
	for segment := range bytes.SplitSeq(name, w.separator) {
		if bytes.ContainsFunc(segment, isCapital) && !redact.LooksRandom(segment) && bytes.ContainsFunc(w.shaper.Shape(segment), isCapital) {
			return true
		}
	}
	return false
}

// hasCapitalInWord reports whether a pattern has a capital outside its wildcards, tokens and addresses.
func hasCapitalInWord(pattern report.Pattern) bool {
	return strings.ContainsFunc(string(pattern), isCapital) && strings.ContainsFunc(redact.MaskPattern(string(pattern)), isCapital)
}

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' }
