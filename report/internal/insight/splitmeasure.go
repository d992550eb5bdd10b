package insight

import "github.com/rdblens/rdblens/report"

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
