// Package formats writes the results of an analysis in each output format.
//
// It reads only the plain values of package report, so the formats cannot
// disagree, and a saved report renders as the dump did. The same value always
// gives the same bytes.
//
// Names are arbitrary bytes, and a saved report may come from anywhere. Every
// format keeps them as text: none can steer a terminal, run in a page, mention
// a user or start a new metric.
package formats
