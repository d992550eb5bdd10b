package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// HoldsData reports whether the file at path holds a server's data, so that a program can refuse to replace it.
//
// That is a dump, an append-only file or its manifest, whole or damaged, compressed or not, or an archive with one of
// these in it. A file that may be one but cannot be seen into, as when it is encrypted, counts too.
// A path that leads to no regular file holds none. The error is an [*Error].
func HoldsData(path string) (bool, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, failure(path, err)
	}
	defer file.Close()
	if info.Size() == 0 {
		return isListedIncrement(path), nil
	}
	if archive, err := zip.NewReader(file, info.Size()); err == nil {
		return slices.ContainsFunc(archive.File, zipMemberHoldsData), nil
	}
	return streamHoldsData(file, 0), nil
}

// isListedIncrement reports whether a manifest lists the file. A server appends to it even while it is empty.
func isListedIncrement(path string) bool {
	_, names, _ := readManifest(disk{}, manifestOf(path)) // a bad manifest lists nothing
	return slices.Contains(names, filepath.Base(path))
}

func zipMemberHoldsData(member *zip.File) bool {
	content, err := member.Open()
	if err != nil {
		return true
	}
	defer content.Close()
	return streamHoldsData(content, 1)
}

// dataStart matches a header, even a cut one, and the first line of a manifest.
var dataStart = regexp.MustCompile(`^(REDIS|VALKEY)(\d|$)|(?m:^\x{feff}?file .+ seq \d+ type [bhi]\b)`)

// streamHoldsData looks through the compression and the tar archives of src, of which it is inside so many layers already.
func streamHoldsData(src io.Reader, layers int) bool {
	const maxLayers = 4
	content := peek(src)
	if layers > maxLayers || content.err != nil && content.err != io.EOF {
		return true
	}
	switch kindOf(content.head) {
	case Dump, Commands, UTF16, Encrypted, Zip:
		return true
	case Compressed:
		return streamHoldsData(newDecompressor(content), layers+1)
	case Tar:
		return tarHoldsData(tar.NewReader(content), layers+1)
	}
	// The first field of a dump shows it when its header is damaged, or when something precedes the header.
	// The magic of tar shows an archive that is too damaged to see into.
	return dataStart.Match(content.head) || bytes.Contains(content.head, []byte("\x00ustar")) ||
		bytes.Contains(content.head, []byte("\xfa\x09redis-ver")) || bytes.Contains(content.head, []byte("\xfa\x0avalkey-ver"))
}

func tarHoldsData(archive *tar.Reader, layers int) bool {
	for {
		_, err := archive.Next()
		if err != nil {
			return err != io.EOF
		}
		if streamHoldsData(archive, layers) {
			return true
		}
	}
}
