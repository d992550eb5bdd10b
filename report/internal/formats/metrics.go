package formats

import (
	"fmt"
	"io"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// Metrics write results in Prometheus's text format, with the same labels on
// every series, so that the files of two data sets do not collide. The zero value adds none.
type Metrics struct {
	names, labels []string // labels alternate between name and value
}

// AddLabel adds a label, or says why it cannot go on every series.
func (m *Metrics) AddLabel(name, value string) error {
	if err := checkLabel(name, value); err != nil {
		return err
	}
	if slices.Contains(m.names, name) {
		return fmt.Errorf("the label %s is given twice", name)
	}
	m.names, m.labels = append(m.names, name), append(m.labels, name, value)
	return nil
}

// Report writes what [Prometheus] does.
func (m Metrics) Report(w io.Writer, r *report.Report) error {
	out := m.writer(w)
	out.Report(r)
	return out.Flush()
}

// Check writes what [CheckPrometheus] does.
func (m Metrics) Check(w io.Writer, f *report.Findings) error {
	out := m.writer(w)
	out.Check(f)
	return out.Flush()
}

// Trend writes the growth and the days until a server is full.
func (m Metrics) Trend(w io.Writer, t *report.Trend) error {
	out := m.writer(w)
	out.Trend(t)
	return out.Flush()
}

func (m Metrics) writer(w io.Writer) *metricsWriter {
	return newMetricsWriter(w, m.labels...)
}
