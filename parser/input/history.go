package input

import (
	"errors"
	"os"
	"slices"
)

// FindHistory is [Search.Find] for the backups of many times. A folder stands for all
// the dumps, saved reports and archives in it, and for what each of its subfolders stands for.
func (s Search) FindHistory(path string) ([]Source, []Skip, error) {
	if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
		return s.Find(path)
	}
	f := finder{Search: s}
	if err := f.addHistory(path); err != nil {
		return nil, f.skipped, failure(path, err)
	}
	return f.sources, f.skipped, nil
}

func (f *finder) addHistory(folder string) error {
	files, containers, err := f.list(disk{}, folder)
	if err != nil {
		return err
	}
	var plain []Source
	for _, file := range files {
		if file.identify().isArchive {
			containers = append(containers, file.Path)
		} else {
			plain = append(plain, file)
		}
	}
	candidates, err := f.sift(disk{}, plain)
	if err != nil {
		return err
	}
	hasDumps := slices.ContainsFunc(candidates, func(c candidate) bool { return c.rank == rankDump })
	for _, c := range candidates {
		if c.rank == rankOldCopy || c.rank == rankAppendOnly && hasDumps {
			f.skip(c.Path, outrankedReasons[c.rank])
		} else {
			f.add(c.Source)
		}
	}
	for _, path := range containers {
		if hasDumps && isLogFolder(path) {
			f.skip(path, outrankedReasons[rankAppendOnly])
		} else if err := f.addContents(path); err != nil {
			return err
		}
	}
	switch {
	case len(f.sources) == 0:
		return ErrNoDumps
	case len(f.sources) > MaxSources:
		return ErrTooMany
	}
	return nil
}

// addContents adds the sources in a subfolder or an archive.
func (f *finder) addContents(path string) error {
	found, err := f.find(path)
	if errors.Is(err, ErrNoDumps) {
		f.skip(path, noDumpInside)
	} else if err != nil {
		return failure(path, err)
	}
	for _, source := range found {
		f.add(source)
	}
	return nil
}
