package output

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a form that a result can take.
type Format struct {
	Name       string
	Extensions []string // of its files, the usual one first
	Binary     bool     // it would garble a terminal
	PassedOn   bool     // it is made to be shared, so names in it are masked by default
}

// The formats that several commands have. A command defines any of its own beside its table.
var (
	Table      = &Format{Name: "table"}
	JSON       = &Format{Name: "json", Extensions: []string{".json"}}
	JSONLines  = &Format{Name: "jsonl", Extensions: []string{".jsonl", ".ndjson"}}
	HTML       = &Format{Name: "html", Extensions: []string{".html", ".htm"}, PassedOn: true}
	Markdown   = &Format{Name: "markdown", Extensions: []string{".md", ".markdown"}, PassedOn: true}
	Prometheus = &Format{Name: "prometheus", Extensions: []string{".prom"}, PassedOn: true}
	RESP       = &Format{Name: "resp", Extensions: []string{".resp"}, Binary: true}
	RDB        = &Format{Name: "rdb", Extensions: []string{".rdb"}, Binary: true}
)

// FormatOf returns the first of formats that has the extension of path, or nil.
func FormatOf(path string, formats []*Format) *Format {
	for _, format := range formats {
		if slices.Contains(format.Extensions, strings.ToLower(filepath.Ext(path))) {
			return format
		}
	}
	return nil
}
