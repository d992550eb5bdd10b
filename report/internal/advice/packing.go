package advice

import (
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/memory"
)

// A packedForm is an encoding that a value has while it is within some limits.
type packedForm int

const (
	packedHash packedForm = iota
	packedSet
	packedZSet
	intset
	packedForms // their number
)

// limits are those of one form: on the length of an element, and on the number of elements.
type limits [2]int64

const onLength, onCount = 0, 1

// steps are the values that may be advised for each limit.
// A command on a packed value takes time in proportion to its size, which sets the last.
var (
	lengthSteps = []int64{32, 64, 96, 128, 192, 256}
	steps       = [packedForms][2][]int64{
		packedHash: {lengthSteps, {128, 256, 512, 640, 768, 1024}},
		packedSet:  {lengthSteps, {128, 192, 256, 384, 512}},
		packedZSet: {lengthSteps, {128, 192, 256, 384, 512}},
		intset:     {{0}, {512, 1024, 2048, 4096}},
	}
)

func limitsByForm(l memory.Limits) [packedForms]limits {
	return [...]limits{{l.HashValue, l.HashEntries}, {l.SetValue, l.SetEntries}, {l.ZSetValue, l.ZSetEntries}, {0, l.IntsetEntries}}
}

func serverLimits(l [packedForms]limits) memory.Limits {
	return memory.Limits{
		HashValue: l[packedHash][onLength], HashEntries: l[packedHash][onCount],
		SetValue: l[packedSet][onLength], SetEntries: l[packedSet][onCount],
		ZSetValue: l[packedZSet][onLength], ZSetEntries: l[packedZSet][onCount], IntsetEntries: l[intset][onCount],
	}
}

// A raise is new limits for one form. A limit that is high enough already is 0.
type raise struct {
	form packedForm
	to   limits
}

func (r raise) meets(needs raise) bool {
	return r.form == needs.form && needs.to != limits{} && r.to[onLength] >= needs.to[onLength] && r.to[onCount] >= needs.to[onCount]
}

// A packer finds the collections that higher limits would pack. It measures
// each under the highest limits, since a packed value costs the same under any that admit it.
type packer struct {
	parser.NopVisitor
	meter        *memory.Meter
	present      [packedForms]limits
	mostElements int64
	active       bool
	longest      int64
}

func newPacker(model *memory.Model) *packer {
	p := &packer{present: limitsByForm(model.Limits())}
	highest := p.present
	for form := range steps {
		for i, choices := range steps[form] {
			highest[form][i] = max(highest[form][i], slices.Max(choices))
		}
		p.mostElements = max(p.mostElements, highest[form][onCount])
	}
	p.meter = model.WithLimits(serverLimits(highest)).NewMeter()
	return p
}

func (p *packer) Begin(e *parser.Entry) (detail parser.Detail) {
	if (e.Type == parser.Hash || e.Type == parser.Set || e.Type == parser.ZSet) && e.Elements <= p.mostElements {
		detail = p.meter.Begin(e)
	}
	p.active, p.longest = detail != parser.Skip, 0
	return detail
}

func (p *packer) Element(e *parser.Element) {
	p.meter.Element(e)
	p.longest = max(p.longest, e.Name.Len, e.Value.Len)
}

// measure returns the limits that would pack the key, and what that saves. It returns 0 if none would.
func (p *packer) measure(e *parser.Entry, now memory.Cost) (needs raise, saves int64) {
	if !p.active {
		return needs, 0
	}
	switch packed := p.meter.Measure(e); {
	case packed.Encoding == now.Encoding || packed.Bytes >= now.Bytes:
		return needs, 0
	case packed.Encoding.String() == "intset":
		needs.form, saves = intset, now.Bytes-packed.Bytes
	default:
		needs.form, saves = formOfType[e.Type], now.Bytes-packed.Bytes
	}
	for i, n := range (limits{p.longest, e.Elements}) {
		choices := steps[needs.form][i]
		if at, _ := slices.BinarySearch(choices, n); n > p.present[needs.form][i] && at < len(choices) {
			needs.to[i] = choices[at]
		}
	}
	return needs, saves
}

var formOfType = [parser.TypeCount]packedForm{parser.Hash: packedHash, parser.Set: packedSet, parser.ZSet: packedZSet}
