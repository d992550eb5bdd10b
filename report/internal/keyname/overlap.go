package keyname

import "bytes"

// Overlaps reports whether a name may match both patterns, which have the same separator.
// It errs only towards yes.
func (p *Pattern) Overlaps(q *Pattern) bool {
	if len(p.segments) > len(q.segments) {
		p, q = q, p
	}
	spanning := p.spanning | q.spanning
	if len(p.segments) < len(q.segments) && !p.remainder && spanning == 0 {
		return false
	}
	for i, runs := range p.segments {
		if spanning.Has(i) {
			break // from here on, the segments may be out of step
		}
		if p.remainder && i == len(p.segments)-1 && len(p.separator) > 1 {
			break // its text may end inside a separator
		}
		if !runs.overlaps(q.segments[i]) {
			return false
		}
	}
	return true
}

func (runs SegmentPattern) overlaps(other SegmentPattern) bool {
	switch {
	case len(runs) == 1:
		return other.Match(runs[0])
	case len(other) == 1:
		return runs.Match(other[0])
	}
	// With a star on each side, only the ends can disagree.
	first, otherFirst, last, otherLast := runs[0], other[0], runs[len(runs)-1], other[len(other)-1]
	return (bytes.HasPrefix(first, otherFirst) || bytes.HasPrefix(otherFirst, first)) &&
		(bytes.HasSuffix(last, otherLast) || bytes.HasSuffix(otherLast, last))
}
