package input

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A fileTree is where folders are searched: the disk, or an [archive].
type fileTree interface {
	names(folder string) ([]string, error)
	// stat follows links. Its error is an *fs.PathError.
	stat(path string) (Source, error)
	openManifest(path string) (io.ReadCloser, error)
	// maxDepth is how many levels of subfolders are searched.
	maxDepth() int
}

type disk struct{}

func (disk) names(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (disk) stat(path string) (Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Source{}, err
	}
	return newSource(path, info), nil
}

func (disk) openManifest(path string) (io.ReadCloser, error) { return Source{Path: path}.open(nil) }

// maxDepth reaches cluster/7000/data/appendonlydir, and keeps a wrong argument from walking a whole disk.
func (disk) maxDepth() int { return 3 }

// findOnDisk turns to the archives in a folder only if it has nothing else, since they are often copies.
func (f *finder) findOnDisk(folder string) ([]Source, error) {
	earlier := len(f.skipped)
	sources, err := f.findInFolder(disk{}, folder)
	if !errors.Is(err, ErrNoDumps) {
		return sources, err
	}
	skipped := slices.Clone(f.skipped[earlier:])
	f.skipped = f.skipped[:earlier]
	for _, skip := range skipped {
		if skip.Reason != anArchive {
			f.skipped = append(f.skipped, skip)
			continue
		}
		found, err := f.find(skip.Path)
		if errors.Is(err, ErrNoDumps) {
			f.skip(skip.Path, "an archive with no dump")
		} else if err != nil {
			return nil, failure(skip.Path, err)
		}
		sources = append(sources, found...)
	}
	if len(sources) == 0 {
		return nil, ErrNoDumps
	}
	f.skipped = slices.DeleteFunc(f.skipped, func(skip Skip) bool { return skip.Reason == noDumpInside && holdsAny(skip.Path, sources) })
	markMissingShards(sources, f.skipped[earlier:])
	return sources, nil
}

func holdsAny(folder string, sources []Source) bool {
	return slices.ContainsFunc(sources, func(s Source) bool { return strings.HasPrefix(s.Path, folder+string(filepath.Separator)) })
}
