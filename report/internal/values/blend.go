package values

import (
	"slices"

	"github.com/rdblens/rdblens/report"
)

// Blend describes the values of two sets of keys together, given the value bytes of each. Either may be nil.
func Blend(a *report.Values, aBytes int64, b *report.Values, bBytes int64) *report.Values {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	mean := func(ofA, ofB float64) float64 {
		return share(ofA*float64(aBytes)+ofB*float64(bBytes), float64(aBytes+bBytes))
	}
	formats := formatBytes{a.Format: float64(aBytes)}
	formats[b.Format] += float64(bBytes)

	parts := []report.ValuePart{}
	for _, part := range slices.Concat(a.Parts, b.Parts) {
		if indexOfPart(parts, part.Name) < 0 {
			inA, inB := partNamed(a.Parts, part.Name), partNamed(b.Parts, part.Name)
			parts = append(parts, report.ValuePart{Name: part.Name, Share: mean(inA.Share, inB.Share), SampledKeys: inA.SampledKeys + inB.SampledKeys})
		}
	}
	return &report.Values{
		Format: formats.prevailing(), Parts: heaviestFirst(parts),
		CompressedShare: mean(a.CompressedShare, b.CompressedShare), DuplicateShare: mean(a.DuplicateShare, b.DuplicateShare),
	}
}

func indexOfPart(parts []report.ValuePart, name report.Part) int {
	return slices.IndexFunc(parts, func(p report.ValuePart) bool { return p.Name == name })
}

func partNamed(parts []report.ValuePart, name report.Part) report.ValuePart {
	if i := indexOfPart(parts, name); i >= 0 {
		return parts[i]
	}
	return report.ValuePart{}
}

// RenameParts returns a copy of v in which parts have other names. Those that then have the same name are one.
func RenameParts(v *report.Values, rename func(report.ValuePart) report.Part) *report.Values {
	if v == nil {
		return nil
	}
	renamed := *v
	renamed.Parts = []report.ValuePart{}
	for _, part := range v.Parts {
		part.Name = rename(part)
		if i := indexOfPart(renamed.Parts, part.Name); i >= 0 {
			renamed.Parts[i].Share = share(renamed.Parts[i].Share+part.Share, 1)
		} else {
			renamed.Parts = append(renamed.Parts, part)
		}
	}
	renamed.Parts = heaviestFirst(renamed.Parts)
	return &renamed
}
