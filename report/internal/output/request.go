package output

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Request is what -f and -o ask for.
type Request struct {
	Formats []*Format // the command's; the first is its default
	Format  *Format   // nil unless -f was given
	Paths   []string
	Replace Replace
	// Compress lets a further .gz or .zst at the end of a path compress that file.
	Compress bool
	// Private keeps the files from other users.
	Private bool
}

// A Target is one result that a [Request] asks for.
type Target struct {
	Path   string
	Format *Format
}

// Targets gives each path its format. A file's extension decides, and -f does where that
// says too little. If no file then has the format of -f, standard output gets it.
func (r *Request) Targets() ([]Target, error) {
	var targets []Target
	for _, path := range r.Paths {
		format, err := r.formatOf(path)
		if err != nil {
			return nil, err
		}
		targets = append(targets, Target{path, format})
	}
	switch {
	case r.Format == nil && len(targets) == 0:
		return []Target{{stdoutPath, r.Formats[0]}}, nil
	case r.Format != nil && !slices.ContainsFunc(targets, func(t Target) bool { return t.Format == r.Format }):
		return append(targets, Target{stdoutPath, r.Format}), nil
	}
	return targets, nil
}

func (r *Request) formatOf(path string) (*Format, error) {
	candidates := r.Formats
	if r.Format != nil { // several formats may share an extension
		candidates = append([]*Format{r.Format}, r.Formats...)
	}
	plain := path[:len(path)-len(r.compressionOf(path))]
	switch format := FormatOf(plain, candidates); {
	case path == "":
		return nil, console.Usagef("-o needs a file name")
	case format != nil:
		return format, nil
	case r.Format != nil || len(r.Formats) == 1 || strings.EqualFold(filepath.Ext(path), ".txt") || isStream(path):
		return candidates[0], nil
	}
	return nil, console.Advise(console.Usagef("-o %s: the name does not tell the format", path), "End it with %s, or add -f.", text.Alternatives(r.extensions()))
}

// compressionOf returns the extension that asks for the file at path to be compressed, or "".
func (r *Request) compressionOf(path string) string {
	if !r.Compress {
		return ""
	}
	_, extension := splitCompression(path)
	return extension
}

// extensions returns the usual extension of each of the command's formats.
func (r *Request) extensions() []string {
	known := []string{".txt"}
	for _, format := range r.Formats {
		if format.Extensions != nil && !slices.Contains(known, format.Extensions[0]) {
			known = append(known, format.Extensions[0])
		}
	}
	return known
}
