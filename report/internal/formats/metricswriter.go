package formats

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// A metricsWriter writes gauges in Prometheus's text format. A failed write is reported by Flush.
type metricsWriter struct {
	out        *bufio.Writer
	labels     []string // of every series, alternating between name and value
	name, help string   // of the current gauge; help is cleared once it is written
}

// newMetricsWriter returns a Writer that puts labels, which alternate between name and value, on every series.
func newMetricsWriter(w io.Writer, labels ...string) *metricsWriter {
	return &metricsWriter{out: bufio.NewWriter(w), labels: labels}
}

// Flush writes what is buffered, and returns the first error in writing.
func (m *metricsWriter) Flush() error { return m.out.Flush() }

// gauge starts the metric "rdblens_" + name. One that gets no sample is left out.
func (m *metricsWriter) gauge(name, help string) {
	m.name, m.help = "rdblens_"+name, help
}

// sample adds a series to the current gauge. Labels alternate between name and value.
func (m *metricsWriter) sample(value int64, labels ...string) {
	if m.help != "" {
		fmt.Fprintf(m.out, "# HELP %s %s\n# TYPE %[1]s gauge\n", m.name, m.help)
		m.help = ""
	}
	labels = slices.Concat(m.labels, labels)
	var pairs []string
	for i := 0; i < len(labels); i += 2 {
		pairs = append(pairs, labels[i]+`="`+labelValue(labels[i+1])+`"`)
	}
	if len(pairs) == 0 {
		fmt.Fprintf(m.out, "%s %d\n", m.name, value)
	} else {
		fmt.Fprintf(m.out, "%s{%s} %d\n", m.name, strings.Join(pairs, ","), value)
	}
}

// single writes a gauge of one series.
func (m *metricsWriter) single(name, help string, value int64) {
	m.gauge(name, help)
	m.sample(value)
}

// labelValue escapes text. A long one is cut, and ends in a checksum that keeps its series distinct.
func labelValue(s string) string {
	const longest = 200
	shown := text.Clip(s, longest)
	if shown != text.Printable(s) {
		shown += fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s)))
	}
	return labelEscaper.Replace(shown)
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// oneIf is the value of a gauge that says yes or no.
func oneIf(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}
