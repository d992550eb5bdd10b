package formats

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Metrics write results in Prometheus's text format, with the same labels on
// every series, so that the files of two data sets do not collide. The zero value adds none.
type Metrics struct {
	labels []string // as name="value"
}

// ownLabels are those that our series use. A series with a label twice would spoil its whole file.
var ownLabels = strings.Fields("family type encoding db ttl size idle shard projected_shard rule level owner pattern kind group key library")

var labelName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

// AddLabel adds a label, or says why it cannot go on every series.
func (m *Metrics) AddLabel(name, value string) error {
	switch {
	case !labelName.MatchString(name):
		return errors.New("a label's name has only letters, digits and _, and does not start with a digit")
	case strings.HasPrefix(name, "__"):
		return errors.New("names that start with __ are Prometheus's own")
	case slices.Contains(ownLabels, name):
		return fmt.Errorf("some series have a label %s of their own; choose another name, such as dataset", name)
	case value == "":
		return errors.New("the value is empty, which Prometheus takes for no label at all")
	case !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
		return errors.New("the value is not plain text")
	case slices.ContainsFunc(m.labels, func(label string) bool { return strings.HasPrefix(label, name+"=") }):
		return fmt.Errorf("the label %s is given twice", name)
	}
	m.labels = append(m.labels, label(name, value))
	return nil
}

// gauges are the contents of a file of metrics.
type gauges struct {
	Metrics
	list []gauge
}

type gauge struct {
	name, help string
	series     []series
}

type series struct {
	labels string
	value  int64
}

// gauge starts the metric "rdblens_" + name. One that gets no sample is left out.
func (m *gauges) gauge(name, help string) {
	m.list = append(m.list, gauge{name: "rdblens_" + name, help: help})
}

// sample adds to a series of the current gauge. Labels alternate between name and value.
func (m *gauges) sample(value int64, labels ...string) {
	pairs, s := slices.Clone(m.labels), series{value: value}
	for pair := range slices.Chunk(labels, 2) {
		pairs = append(pairs, label(pair[0], pair[1]))
	}
	if len(pairs) > 0 {
		s.labels = "{" + strings.Join(pairs, ",") + "}"
	}
	g := &m.list[len(m.list)-1]
	g.series = append(g.series, s)
}

// single adds a gauge of one series.
func (m *gauges) single(name, help string, value int64) {
	m.gauge(name, help)
	m.sample(value)
}

// write sums the samples that have the same labels, since Prometheus rejects a file with a repeated series.
func (m *gauges) write(w io.Writer, opening string) error {
	file := []byte(opening)
	for _, g := range m.list {
		for i, s := range report.SumAlike(g.series, func(s *series) string { return s.labels }, func(into, from *series) { into.value += from.value }) {
			if i == 0 {
				file = fmt.Appendf(file, "# HELP %s %s\n# TYPE %[1]s gauge\n", g.name, g.help)
			}
			file = fmt.Appendf(file, "%s%s %d\n", g.name, s.labels, s.value)
		}
	}
	_, err := w.Write(file)
	return err
}

// label escapes its value. A long one is cut, and ends in a checksum that keeps its series distinct.
func label(name, s string) string {
	const longest = 200
	shown := text.Clip(s, longest)
	if shown != text.Printable(s) {
		shown += fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s)))
	}
	return name + `="` + labelEscaper.Replace(shown) + `"`
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// oneIf is the value of a gauge that says yes or no.
func oneIf(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}
