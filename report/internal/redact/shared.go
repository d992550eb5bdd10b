package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A segmentTree holds the segments that may be shown, each under those that come before it.
type segmentTree struct {
	next map[string]*segmentTree
}

// A tail is the end of a family's pattern.
type tail struct {
	*report.Family
	segments []string
}

func sharedSegments(families []report.Family, separator string) *segmentTree {
	tails := make([]tail, len(families))
	for i := range families {
		tails[i] = tail{&families[i], keyname.Segments(MaskPattern(families[i].Pattern), separator)}
	}
	return newSegmentTree(tails, 0)
}

// newSegmentTree takes the families that are shown alike up to the segment numbered depth.
func newSegmentTree(tails []tail, depth int) *segmentTree {
	bySegment := map[string][]tail{}
	afterWords := map[string]bool{} // what follows a * that stands for many plain words
	for _, t := range tails {
		if len(t.segments) == 0 {
			continue
		}
		rest := tail{t.Family, t.segments[1:]}
		bySegment[t.segments[0]] = append(bySegment[t.segments[0]], rest)
		// Names with no structure at all say nothing about the first words of other names.
		if t.segments[0] == "*" && slices.Contains(t.FoldedSegments, depth) && (depth > 0 || rest.hasWord()) {
			afterWords[rest.text()] = true
		}
	}
	shown := map[string][]tail{}
	for segment, rests := range bySegment {
		// One word among many is someone's name, even if it has enough keys for a row of its own.
		isOneOfMany := slices.ContainsFunc(rests, func(rest tail) bool { return afterWords[rest.text()] })
		if countKeys(rests) < minShared || isOneOfMany {
			segment = wildcardFor(segment)
		}
		shown[segment] = append(shown[segment], rests...)
	}
	tree := &segmentTree{next: map[string]*segmentTree{}}
	for segment, rests := range shown {
		tree.next[segment] = newSegmentTree(rests, depth+1)
	}
	return tree
}

func (t tail) text() string { return strings.Join(t.segments, "\n") }

func (t tail) hasWord() bool { return strings.ContainsFunc(t.text(), unicode.IsLetter) }

func countKeys(tails []tail) (keys int64) {
	for _, t := range tails {
		keys += t.Keys
	}
	return keys
}

func wildcardFor(segment string) string {
	if strings.HasSuffix(segment, "**") {
		return "**"
	}
	return "*"
}

// hide replaces the segments that are not in the tree.
func (t *segmentTree) hide(segments []string) []string {
	for i, segment := range segments {
		if t.next[segment] == nil {
			segments[i] = wildcardFor(segment)
		}
		t = t.next[segments[i]]
		if t == nil {
			t = new(segmentTree)
		}
	}
	return segments
}
