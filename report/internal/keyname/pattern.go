package keyname

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
)

// A Pattern is a compiled family pattern. It is safe for concurrent use.
type Pattern struct {
	separator []byte
	segments  []SegmentPattern
	remainder bool       // it ends in **
	spanning  SegmentSet // the segments that have [*]
}

// A SegmentPattern lists the literal runs around a segment's stars: one more run than stars.
type SegmentPattern [][]byte

// ErrNoSeparator is the error for an empty separator.
var ErrNoSeparator = errors.New("the separator must not be empty")

// CompilePattern parses a family pattern. In it, * stands for any bytes but the
// separator, a final ** for any rest of a name, and \xHH for one byte. [*] is
// a * that also spans the colons inside an address or a time. A backslash makes
// any punctuation literal, and must do so for *?[\.
func CompilePattern(pattern report.Pattern, separator string) (*Pattern, error) {
	if separator == "" {
		return nil, ErrNoSeparator
	}
	p := &Pattern{separator: []byte(separator), segments: []SegmentPattern{nil}}
	if err := p.parse(string(pattern)); err != nil {
		return nil, fmt.Errorf("family pattern %#q: %w", pattern, err)
	}
	return p, nil
}

// parse reads the literal runs around the stars, counting a final ** as one star.
func (p *Pattern) parse(text string) (err error) {
	var run []byte
	for text != "" {
		c, after := text[0], text[1:]
		switch {
		case strings.HasPrefix(text, spanningStar):
			p.addRun(run)
			p.spanning |= 1 << min(len(p.segments)-1, MaxSegments)
			run, text = nil, text[len(spanningStar):]
			continue
		case c == '*':
			if after == "*" {
				p.remainder, after = true, ""
			} else if strings.HasPrefix(after, "*") {
				return errors.New("** stands for the rest of a name, so nothing can follow it")
			}
			p.addRun(run)
			run, text = nil, after
			continue
		case c == '?', c == '[':
			return fmt.Errorf(`the only wildcards are *, ** and [*]; write \%c for a literal %[1]c`, c)
		case c == '\\':
			c, after, err = cutEscape(after)
			if err != nil {
				return err
			}
		}
		run, text = append(run, c), after
	}
	p.addRun(run)
	return nil
}

// addRun adds the text between two stars, which may hold separators.
func (p *Pattern) addRun(run []byte) {
	for i, part := range bytes.Split(run, p.separator) {
		if i > 0 {
			p.segments = append(p.segments, nil)
		}
		last := &p.segments[len(p.segments)-1]
		*last = append(*last, part)
	}
}

// cutEscape reads what follows a backslash.
func cutEscape(text string) (c byte, after string, err error) {
	if len(text) >= 3 && text[0] == 'x' {
		if decoded, err := hex.DecodeString(text[1:3]); err == nil {
			return decoded[0], text[3:], nil
		}
	}
	if text == "" || Classes[text[0]]&InToken != 0 {
		return 0, "", errors.New(`a backslash must come before punctuation or xHH; write \\ for a literal backslash`)
	}
	return text[0], text[1:], nil
}

// Match reports whether name belongs to the pattern. It never backtracks.
func (p *Pattern) Match(name []byte) bool {
	return p.matchSegments(name) || p.spanning != 0 && p.matchSegments(joinAddresses(name))
}

func (p *Pattern) matchSegments(name []byte) bool {
	if !bytes.HasPrefix(name, p.segments[0][0]) {
		return false
	}
	last := len(p.segments) - 1
	for _, want := range p.segments[:last] {
		segment, after, found := bytes.Cut(name, p.separator)
		if !found || !want.Match(segment) {
			return false
		}
		name = after
	}
	segment, _, more := bytes.Cut(name, p.separator)
	if p.remainder {
		return p.segments[last].Match(lastSegment(name, len(segment), p.separator))
	}
	return !more && p.segments[last].Match(segment)
}

// lastSegment returns what a segment that ends in ** is held against, where the first
// segment of name has the given length. "a:**" must select "a::b" even if the separator is "::".
func lastSegment(name []byte, length int, separator []byte) []byte {
	return name[:min(length+len(separator)-1, len(name))]
}

// Match reports whether a whole segment fits.
func (runs SegmentPattern) Match(segment []byte) bool {
	if len(runs) == 1 {
		return bytes.Equal(segment, runs[0])
	}
	segment, hasFirst := bytes.CutPrefix(segment, runs[0])
	segment, hasLast := bytes.CutSuffix(segment, runs[len(runs)-1])
	if !hasFirst || !hasLast {
		return false
	}
	// A run's leftmost place leaves the most room for the others.
	for _, run := range runs[1 : len(runs)-1] {
		_, after, found := bytes.Cut(segment, run)
		if !found {
			return false
		}
		segment = after
	}
	return true
}

// Shape returns p as a shape. The first star of a folded segment stands for any value, and the others for identifiers.
func (p *Pattern) Shape(folded []int) Shape {
	segments := make([]string, len(p.segments))
	for i, runs := range p.segments {
		var segment []byte
		for j, run := range runs {
			if j > 0 {
				segment = AppendWildcard(segment)
			}
			segment = appendUnmarked(segment, run)
		}
		if p.remainder && i == len(segments)-1 {
			segment[len(segment)-1] = MarkRest
		}
		segments[i] = string(segment)
		if slices.Contains(folded, i) {
			segments[i] = strings.Replace(segments[i], Identifier, string(MarkAny), 1)
		}
	}
	return JoinSegments(segments)
}

// Spanning returns the segments that have [*].
func (p *Pattern) Spanning() SegmentSet { return p.spanning }

// Start returns the text before the first wildcard or separator.
func (p *Pattern) Start() []byte { return p.segments[0][0] }
