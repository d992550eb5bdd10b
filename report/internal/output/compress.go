package output

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// compressors are by the extension that asks for them.
var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz": func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, gzip.DefaultCompression) },
	".zst": func(w io.Writer) (io.WriteCloser, error) {
		return zstd.NewWriter(w, zstd.WithWindowSize(1<<20)) // the default would take 16 MiB
	},
}

// splitCompression returns path without the extension of a compressor, and that extension.
func splitCompression(path string) (plain, extension string) {
	extension = strings.ToLower(filepath.Ext(path))
	if compressors[extension] == nil {
		return path, ""
	}
	return path[:len(path)-len(extension)], extension
}
