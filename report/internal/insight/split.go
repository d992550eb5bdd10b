package insight

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// SplitSizes describe some of a collection's elements, in value bytes.
type SplitSizes struct {
	Elements, Bytes, Largest int64
	// Run is the most elements in a row that are always under the limits together, or 0 if that is not known.
	Run int64
}

// guessSizes returns the elements of key that are under the byte limit, as far as its
// row tells: if the largest is over, the others are taken to be of one size.
func guessSizes(key *report.Key, limits report.BigLimits) SplitSizes {
	if key.LargestElementBytes <= limits.CollectionBytes {
		return SplitSizes{Elements: key.Elements, Bytes: key.ValueBytes, Largest: key.LargestElementBytes}
	}
	rest := SplitSizes{Elements: key.Elements - 1, Bytes: key.ValueBytes - key.LargestElementBytes}
	rest.Largest = divideUp(rest.Bytes, rest.Elements)
	if rest.Largest > limits.CollectionBytes {
		return SplitSizes{}
	}
	return rest
}

// PlanSplit splits key, of whose elements those in fitting are under the byte limit.
func PlanSplit(key *report.Key, fitting SplitSizes, limits report.BigLimits, separator string) report.Split {
	if key.Library != "" {
		return report.Split{Method: report.SplitNone}
	}
	plan := report.Split{Method: report.SplitSlices, OversizedElements: key.Elements - fitting.Elements}
	switch key.Type {
	case "string":
		plan.OversizedElements, plan.PerSlice = 0, max(1, limits.StringBytes)
		plan.Parts = divideUp(key.ValueBytes, plan.PerSlice)
	case "list", "stream", "array":
		plan.PerSlice = cmp.Or(fitting.Run, sliceLength(fitting, limits))
		plan.Parts = max(1, divideUp(fitting.Elements, plan.PerSlice))
	case "hash", "set", "zset":
		plan.Method, plan.Parts = report.SplitBuckets, bucketCount(fitting, limits)
	default:
		return report.Split{Method: report.SplitNone}
	}
	if plan.Parts > 1 {
		plan.FirstName = partName(key, separator, 0)
		plan.LastName = partName(key, separator, plan.Parts-1)
	}
	return plan
}

func partName(key *report.Key, separator string, part int64) string {
	return text.Quote(strconv.AppendInt(slices.Concat(key.Name(), []byte(separator)), part, 10))
}

// sliceLength is the longer of two: a slice that fits even if every element is
// the largest, and one that fits with headroom if large elements are spread out.
func sliceLength(s SplitSizes, limits report.BigLimits) int64 {
	length := limits.Elements
	if s.Bytes > limits.CollectionBytes {
		likely := safeMean(limits.CollectionBytes, s.Largest) * float64(s.Elements) / float64(s.Bytes)
		length = min(length, max(limits.CollectionBytes/max(1, s.Largest), int64(likely)))
	}
	return max(1, length)
}

func bucketCount(s SplitSizes, limits report.BigLimits) int64 {
	buckets := 1.0
	if s.Elements > limits.Elements {
		buckets = float64(s.Elements) / safeMean(limits.Elements, 1)
	}
	if s.Bytes > limits.CollectionBytes {
		buckets = max(buckets, float64(s.Bytes)/safeMean(limits.CollectionBytes, s.Largest))
	}
	return max(1, int64(math.Ceil(min(buckets, float64(s.Elements)))))
}

// safeMean returns the mean load at which parts filled at random stay under
// limit. A part's variance is at most mean × largest, so this solves
// mean + deviations × √(mean × largest) = limit. It also leaves room to grow.
func safeMean(limit, largest int64) float64 {
	const deviations, fullest = 5, 0.8
	room, half := float64(max(1, limit)), deviations*math.Sqrt(float64(largest))/2
	root := math.Sqrt(half*half+room) - half
	return min(root*root, fullest*room)
}

func divideUp(n, by int64) int64 {
	if n <= 0 || by <= 0 {
		return 0
	}
	return (n-1)/by + 1
}

// longestRun bounds a Measurer's memory however high the limits are set.
const longestRun = 1 << 18

// A SplitMeasurer sums the sizes of a collection's elements as they go by, and leaves out those over the byte limit.
type SplitMeasurer struct {
	maxBytes int64
	sizes    SplitSizes
	// window holds the sizes of the latest elements: as many as fit one slice.
	window      []int64
	windowBytes int64
}

// NewSplitMeasurer returns an empty Measurer.
func NewSplitMeasurer(limits report.BigLimits) *SplitMeasurer {
	return &SplitMeasurer{maxBytes: limits.CollectionBytes, sizes: SplitSizes{Run: min(max(1, limits.Elements), longestRun)}}
}

// Add counts the next element.
func (m *SplitMeasurer) Add(size int64) {
	if size > m.maxBytes {
		return
	}
	s := &m.sizes
	s.Elements++
	s.Bytes += size
	s.Largest = max(s.Largest, size)

	if int64(len(m.window)) == s.Run {
		m.dropOldest()
	}
	m.window, m.windowBytes = append(m.window, size), m.windowBytes+size
	for m.windowBytes > m.maxBytes {
		m.dropOldest()
		s.Run = int64(len(m.window))
	}
}

func (m *SplitMeasurer) dropOldest() {
	m.window, m.windowBytes = m.window[1:], m.windowBytes-m.window[0]
}

// Sizes returns the measure of the elements so far.
func (m *SplitMeasurer) Sizes() SplitSizes { return m.sizes }
