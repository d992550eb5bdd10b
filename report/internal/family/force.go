package family

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// foldToFit folds the widest positions, against the evidence, until there are at most so many entries.
func foldToFit(entries []*entry, most int) []*entry {
	for len(entries) > most {
		// To fold a position whose values each go on differently would lose their names and free nothing.
		widest := widestPositions(entries, true)
		if len(widest) == 0 {
			widest = widestPositions(entries, false)
		}
		if len(widest) == 0 {
			break
		}
		for _, p := range widest {
			p.force()
		}
		entries = compact(entries)
	}
	return entries
}

// A widePosition is the values at one position that could be folded by force.
type widePosition struct {
	depth  int
	values []*value
}

// widestPositions returns the positions that have about the most values, none of them below another.
func widestPositions(entries []*entry, mustMerge bool) []widePosition {
	var all []widePosition
	most := 0
	var visit func(entries []*entry, depth, widthAbove int)
	visit = func(entries []*entry, depth, widthAbove int) {
		values := valuesAt(entries, depth)
		light := slices.DeleteFunc(slices.Clone(values), isHeavyAmong(values))
		if width := len(light); width > max(widthAbove, 1) && canMerge(light) && (!mustMerge || sharesTails(light, depth)) {
			all, most = append(all, widePosition{depth, light}), max(most, width)
			widthAbove = width * 9 / 8
		}
		for _, v := range values {
			visit(v.entries, depth+1, widthAbove)
		}
	}
	visit(entries, 0, 0)
	return slices.DeleteFunc(all, func(p widePosition) bool { return len(p.values)*9/8 < most })
}

// canMerge reports whether force would leave fewer values: ** and * do not merge.
func canMerge(values []*value) bool {
	return len(values) > 2 || keyname.EndsInRest(values[0].text) == keyname.EndsInRest(values[1].text)
}

// sharesTails reports whether to fold the values would merge a good part of their entries.
func sharesTails(values []*value, depth int) bool {
	tails, count := map[keyname.Shape]bool{}, 0
	for _, v := range values {
		for _, e := range v.entries {
			tails[keyname.JoinSegments(e.segments[depth+1:])] = true
			count++
		}
	}
	return len(tails) <= count*3/4
}

func (p widePosition) force() {
	for _, v := range p.values {
		for _, e := range v.entries {
			e.segments[p.depth] = string(keyname.MarkAny)
			if keyname.EndsInRest(v.text) {
				e.segments[p.depth] += keyname.Rest
			}
		}
	}
}
