package values

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Search says what to look for inside values. It is safe for concurrent use.
type Search struct {
	patterns []pattern
	all      conditions
	// The lengths of the patterns' literals.
	shortest, longest int
}

// conditions has a bit for each flag. A value meets a flag if any of its texts has any of that flag's patterns.
type conditions uint8

const (
	hasText conditions = 1 << iota
	hasRegexp
)

// A pattern is one argument of --contains or --contains-regex.
type pattern struct {
	meets conditions
	// literal is in every match, and is much faster to look for than a regexp.
	literal  []byte
	foldCase bool           // literal is in lower case, and stands for ASCII letters of either case
	regexp   *regexp.Regexp // nil if literal is all there is to find
}

// NewSearch returns a search for any of the texts together with any of the regexps, or nil if
// there are neither. An error names the flag at fault.
func NewSearch(texts, regexps []string, ignoreCase bool) (*Search, error) {
	switch {
	case slices.Contains(texts, "") || slices.Contains(regexps, ""):
		return nil, errors.New("the text to search for is empty, and every value holds that")
	case len(texts)+len(regexps) == 0 && ignoreCase:
		return nil, errors.New("--ignore-case needs --contains or --contains-regex; in --regex, write (?i)")
	case len(texts)+len(regexps) == 0:
		return nil, nil
	}
	s := &Search{shortest: math.MaxInt}
	for _, text := range texts {
		p := pattern{literal: []byte(text), foldCase: ignoreCase}
		if ignoreCase && utf8.ValidString(text) && !isASCII(text) {
			var err error
			if p, err = compilePattern(regexp.QuoteMeta(text), true); err != nil {
				return nil, fmt.Errorf("--contains: %w", err)
			}
		}
		s.add(p, hasText)
	}
	for _, expr := range regexps {
		p, err := compilePattern(expr, ignoreCase)
		if err != nil {
			return nil, fmt.Errorf("--contains-regex: %w", err)
		}
		s.add(p, hasRegexp)
	}
	return s, nil
}

func (s *Search) add(p pattern, meets conditions) {
	if p.meets = meets; p.foldCase {
		p.literal = appendLower(nil, p.literal)
	}
	s.patterns, s.all = append(s.patterns, p), s.all|meets
	s.shortest, s.longest = min(s.shortest, len(p.literal)), max(s.longest, len(p.literal))
}

func compilePattern(expr string, ignoreCase bool) (p pattern, err error) {
	flags, prefix := syntax.Perl, ""
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	tree, err := syntax.Parse(expr, flags)
	if err != nil {
		return p, err
	}
	p.findLiteral(tree)
	p.regexp, err = regexp.Compile(prefix + expr)
	return p, err
}

// findLiteral keeps the longest literal that every match of tree must have.
func (p *pattern) findLiteral(tree *syntax.Regexp) {
	switch tree.Op {
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			p.findLiteral(part)
		}
	case syntax.OpLiteral:
		foldCase := tree.Flags&syntax.FoldCase != 0
		// A regexp reads a stray byte as U+FFFD, and folds k and s with letters outside ASCII.
		unsure := func(r rune) bool {
			return r == utf8.RuneError || foldCase && (r >= utf8.RuneSelf || strings.ContainsRune("kKsS", r))
		}
		for run := range strings.FieldsFuncSeq(string(tree.Rune), unsure) {
			if len(run) > len(p.literal) {
				p.literal, p.foldCase = []byte(run), foldCase
			}
		}
	default:
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// appendLower lowers only ASCII letters, so that every byte keeps its place, which [bytes.ToLower] would not.
func appendLower(dst, text []byte) []byte {
	const each = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word & (0x7f * each)
		capitals := (low + (0x80-'A')*each) &^ (low + (0x7f-'Z')*each) &^ word & (0x80 * each)
		dst = binary.LittleEndian.AppendUint64(dst, word|capitals>>2)
	}
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}
