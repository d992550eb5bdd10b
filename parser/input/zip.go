package input

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/flate"
)

// openZip reads the index at the end of a zip file. The caller closes the File.
func openZip(source Source) (*zip.Reader, *File, error) {
	file, err := source.openStored(nil)
	if err != nil {
		return nil, nil, err
	}
	index, err := zip.NewReader(file.file, source.Size)
	if err != nil {
		return nil, nil, errors.Join(archiveError(err), file.Close())
	}
	index.RegisterDecompressor(zip.Deflate, flate.NewReader) // it is faster than the standard library's
	return index, file, nil
}

func listZip(a *archive) error {
	a.openMember = openZipMember
	index, file, err := openZip(a.source)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, entry := range index.File {
		header := entry.FileHeader // a copy lets the index be freed
		// Windows PowerShell parts folders with backslashes.
		m, err := a.add(strings.ReplaceAll(header.Name, `\`, "/"), header.FileInfo())
		if err != nil {
			return err
		}
		if m != nil {
			examineZipEntry(m, entry)
		}
	}
	return nil
}

func examineZipEntry(m *member, entry *zip.File) {
	const maxLinkBytes = 4096
	stored, err := zipContent(entry)
	switch {
	case err != nil:
		m.identity = Identity{Kind: Empty, err: err}
	case entry.Mode()&fs.ModeSymlink != 0:
		target, _ := io.ReadAll(io.LimitReader(stored, maxLinkBytes)) // a damaged link leads nowhere
		m.link = filepath.Join(filepath.Dir(m.path), string(target))
	default:
		m.examine(stored)
	}
}

func openZipMember(m *member, f *File) error {
	index, file, err := openZip(m.archive.source)
	if err != nil {
		return err
	}
	if m.index >= len(index.File) {
		return errors.Join(fmt.Errorf("%w: it changed while it was read", ErrArchive), file.Close())
	}
	entry := index.File[m.index]
	f.stored.src, err = zipContent(entry)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	f.file, f.info, f.closer, f.isCompressed = file.file, file.info, file, entry.Method != zip.Store
	return nil
}

func zipContent(entry *zip.File) (io.Reader, error) {
	const encrypted = 0x1
	if entry.Flags&encrypted != 0 {
		return nil, &KindError{Kind: Encrypted}
	}
	stored, err := entry.Open() // closing it would only return a buffer to a pool
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("it is compressed by zip's method %d, and only deflate is supported; unpack the archive", entry.Method)
	}
	return memberReader{stored}, archiveError(err)
}
