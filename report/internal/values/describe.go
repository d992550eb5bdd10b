package values

import (
	"compress/zlib"
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A Describer describes families. It serves one goroutine.
type Describer struct {
	foldName func(name []byte) []byte
	deflater *zlib.Writer
	deflated byteCount
}

// NewDescriber returns a Describer. foldName writes the identifiers in the name of a part as *.
func NewDescriber(foldName func(name []byte) []byte) *Describer {
	d := &Describer{foldName: foldName}
	d.deflater = zlib.NewWriter(&d.deflated)
	return d
}

// Describe returns nil if no value of the family was sampled.
func (d *Describer) Describe(f *Family) *report.Values {
	contents := f.Contents
	if len(contents) == 0 {
		contents = f.examples
	}
	if len(contents) == 0 {
		return nil
	}
	formats, parts := formatBytes{}, newPartTree(d.foldName)
	for _, m := range contents {
		parts.nextKey()
		for _, e := range m.Value.Elements {
			format, times := Format(e.Head, e.Length), m.StandsFor*e.StandsFor
			formats[format] += times * float64(e.Length+1)
			parts.add(m.Value.Type, &e, format, times)
		}
	}
	strings := f.Keys.Where(func(k *Key) bool { return k.Type == parser.String })
	valueBytes := func(k *Key) int64 { return k.ValueBytes }
	return &report.Values{
		Format:          formats.prevailing(),
		Parts:           parts.heaviest(),
		CompressedShare: share(float64(contents.Sum(d.DeflatedBytes)), float64(contents.Sum(func(c *Contents) int64 { return c.ValueBytes }))),
		DuplicateShare:  share(float64(strings.Where(func(k *Key) bool { return k.IsCopy }).Sum(valueBytes)), float64(strings.Sum(valueBytes))),
	}
}

// DeflatedBytes returns the size of a value in the zlib format, at the default level.
// The standard library's sizes are nearer to those of zlib itself than are those of faster deflaters.
func (d *Describer) DeflatedBytes(c *Contents) int64 {
	if c.deflatedBytes == 0 {
		d.deflated = 0
		d.deflater.Reset(&d.deflated)
		_, _ = d.deflater.Write(c.text) // a byteCount takes all that it is given
		_ = d.deflater.Close()
		c.deflatedBytes = int64(d.deflated) - finalBlockBytes
		if int64(len(c.text)) != c.ValueBytes && len(c.text) > 0 {
			c.deflatedBytes = int64(float64(c.deflatedBytes) / float64(len(c.text)) * float64(c.ValueBytes))
		}
	}
	return c.deflatedBytes
}

// finalBlockBytes is about the size of the empty block with which Go ends a stream, and zlib does not.
const finalBlockBytes = 5

type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// formatBytes sums the bytes of each format.
type formatBytes map[report.ValueFormat]float64

// prevailing returns the format that has four fifths of the bytes. Numbers among text count as text.
func (f formatBytes) prevailing() report.ValueFormat {
	const enough = 0.8
	var total float64
	for _, bytes := range f {
		total += math.Round(bytes) // whole numbers add up alike in any order
	}
	for format, bytes := range f {
		if bytes >= enough*total {
			return format
		}
	}
	if total == 0 || f[report.FormatText]+f[report.FormatInteger] >= enough*total {
		return report.FormatText
	}
	return report.FormatMixed
}

// share has three decimals, which is as many as a sample can justify.
func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(1000*part/whole) / 1000
}

// LongField returns the field that is most often the longest in the family's hashes, among those whose
// length is above low and up to high. Its identifiers are folded. It is empty unless many keys have it,
// since the report does not say how many do, which --redact would need to know.
func (d *Describer) LongField(f *Family, low, high int64) report.Part {
	const manyKeys = 20
	fields := newPartTree(d.foldName)
	for _, m := range f.Contents {
		var longest Element
		for _, e := range m.Value.Elements {
			if e.longestText() > longest.longestText() {
				longest = e
			}
		}
		if m.Value.Type == parser.Hash && low < longest.longestText() && longest.longestText() <= high {
			fields.nextKey()
			fields.add(parser.Hash, &longest, report.FormatText, m.StandsFor)
		}
	}
	if parts := fields.heaviest(); len(parts) > 0 && parts[0].SampledKeys >= manyKeys {
		return parts[0].Name
	}
	return ""
}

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

	parts := append([]report.ValuePart{}, a.Parts...)
	for i := range parts {
		parts[i].Share *= float64(aBytes) / float64(max(1, aBytes+bBytes))
	}
	for _, part := range b.Parts {
		part.Share *= float64(bBytes) / float64(max(1, aBytes+bBytes))
		parts = append(parts, part)
	}
	parts = report.SumAlike(parts, partName, func(into, from *report.ValuePart) {
		into.Share, into.SampledKeys = into.Share+from.Share, into.SampledKeys+from.SampledKeys
	})
	return &report.Values{
		Format: formats.prevailing(), Parts: heaviestFirst(parts),
		CompressedShare: mean(a.CompressedShare, b.CompressedShare), DuplicateShare: mean(a.DuplicateShare, b.DuplicateShare),
	}
}

// JoinParts sums the parts of one description whose names are hidden alike. They may be in the same keys.
func JoinParts(parts []report.ValuePart) []report.ValuePart {
	return heaviestFirst(report.SumAlike(parts, partName, func(into, from *report.ValuePart) { into.Share += from.Share }))
}

func partName(p *report.ValuePart) report.Part { return p.Name }
