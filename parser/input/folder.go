package input

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A rank orders the kinds of file that a folder may stand for. Only those of the best rank are read,
// since the others are most likely the same data again.
type rank uint8

const (
	rankDump rank = iota
	rankAppendOnly
	rankSnapshot // a dump, in a search for logs
	rankOldCopy
	rankReport
)

var outrankedReasons = [...]Reason{
	rankSnapshot:   "a dump beside append-only data",
	rankAppendOnly: "append-only data, which may be newer than the dump; name it to read it",
	rankOldCopy:    "an old copy",
	rankReport:     "a saved report beside a dump",
}

type candidate struct {
	Source
	rank rank
}

var (
	compressedSuffixes = []string{".gz", ".gzip", ".zst", ".zstd", ".lz4", ".xz", ".bz2", ".s2", ".sz", ".snappy"}
	compressedName     = regexp.MustCompile(`(?i)(\` + strings.Join(compressedSuffixes, `|\`) + `)$`)
	// The rest are matched against a name without that ending.
	dumpName       = regexp.MustCompile(`(?i)\.rdb([._-]\d[\dTZ:._-]*)?$`)
	unfinishedName = regexp.MustCompile(`(?i)^temp-(\d+(\.\d+)*\.rdb|.*\.(aof|incr|manifest))$|\.(tmp|temp|part|partial|filepart|crdownload)$`)
	oldCopyName    = regexp.MustCompile(`(?i)(\.(bak|old|orig|prev)|~)$`)
)

func plainName(name string) string {
	return compressedName.ReplaceAllString(name, "")
}

func isLogName(path string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(path)), ".aof")
}

func isLogFolder(path string) bool { return filepath.Base(path) == "appendonlydir" }

func (f *finder) findInFolder(tree fileTree, folder string) ([]Source, error) {
	earlier := len(f.skipped)
	candidates, err := f.search(tree, folder, 0)
	if err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		return nil, ErrNoDumps
	}
	sources := make([]Source, len(candidates))
	for i, c := range candidates {
		sources[i] = c.Source
	}
	markMissingShards(sources, f.skipped[earlier:])
	return sources, nil
}

// search returns what a folder stands for.
func (f *finder) search(tree fileTree, folder string, depth int) ([]candidate, error) {
	files, subfolders, err := f.list(tree, folder)
	if err != nil {
		return nil, failure(folder, err)
	}
	candidates, err := f.sift(tree, files)
	if err != nil {
		return nil, err
	}
	hasDumps := slices.ContainsFunc(candidates, func(c candidate) bool { return c.rank <= rankAppendOnly })
	for _, subfolder := range subfolders {
		if hasDumps && isLogFolder(subfolder) {
			f.skip(subfolder, outrankedReasons[rankAppendOnly])
			continue
		} else if hasDumps || depth == tree.maxDepth() {
			f.skip(subfolder, "a subfolder")
			continue
		}
		found, err := f.search(tree, subfolder, depth+1)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			f.skip(subfolder, noDumpInside)
		}
		for _, c := range found {
			if c.rank == rankAppendOnly || c.rank == rankSnapshot {
				c.rank = rankDump // it is all that this shard has
			}
			candidates = append(candidates, c)
		}
		if len(candidates) > MaxSources {
			return nil, failure(folder, ErrTooMany)
		}
	}
	return f.keepBest(candidates), nil
}

// list returns the files and subfolders that are worth a look, in natural order.
func (f *finder) list(tree fileTree, folder string) (files []Source, subfolders []string, err error) {
	entries, err := tree.names(folder)
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(entries, compareNames)
	for _, entry := range entries {
		name, path := plainName(entry), filepath.Join(folder, entry)
		file, err := tree.stat(path)
		switch {
		case strings.HasPrefix(name, ".") || name == "lost+found":
			f.skip(path, "hidden")
		case unfinishedName.MatchString(name):
			f.skip(path, "a save or copy that has not finished")
		case err != nil && dumpName.MatchString(name) && !f.isListingPartial:
			return nil, nil, failure(path, err)
		case err != nil:
			f.skip(path, "unreadable")
		case file.info.IsDir():
			subfolders = append(subfolders, path)
		case !file.info.Mode().IsRegular():
			f.skip(path, NotADump)
		default:
			files = append(files, file)
		}
	}
	return files, subfolders, nil
}

// sift ranks the files of one folder, and skips those that cannot be inputs.
func (f *finder) sift(tree fileTree, files []Source) ([]candidate, error) {
	var candidates []candidate
	listed, present := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		present[file.Path] = true
		if !isManifestName(file.Path) || f.isListingPartial {
			continue
		}
		log, err := listedBy(tree, file.Path)
		if errors.Is(err, errNotManifest) && !isLogName(file.Path) {
			continue
		} else if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidate{log, rankAppendOnly})
		for _, path := range log.Paths() {
			listed[path] = true
		}
	}
	for _, file := range files {
		plain := plainName(file.Path)
		switch {
		case listed[file.Path]:
		case len(listed) > 0 && manifestOf(file.Path) != "":
			f.skip(file.Path, "not in the manifest")
		case isIncrementName(file.Path) && file.Size > 0 && !f.isListingPartial:
			return nil, failure(file.Path, ErrNoManifest)
		case plain != file.Path && present[plain] && dumpName.MatchString(plain):
			f.skip(file.Path, "a compressed copy of the dump beside it")
		default:
			rank, reason := rankFile(file)
			if rank == rankDump && f.Logs {
				rank = rankSnapshot
			}
			if reason == "" {
				candidates = append(candidates, candidate{file, rank})
			} else {
				f.skip(file.Path, reason)
			}
		}
	}
	return candidates, nil
}

// rankFile returns the rank of a file, or else the reason to skip it.
//
// A file named like a dump is one whatever it holds, so that a failed backup is an error and not a missing shard.
func rankFile(file Source) (r rank, reason Reason) {
	name := strings.ToLower(plainName(filepath.Base(file.Path)))
	if dumpName.MatchString(name) {
		return rankDump, ""
	}
	id := file.identify()
	kind, err := id.Kind, id.err
	switch {
	case id.mayBeReport, kind == Empty && filepath.Ext(name) == ".json":
		return rankReport, ""
	case err != nil && !errors.Is(err, ErrCompression) && !errors.Is(err, ErrWindow) && !errors.Is(err, ErrFilter):
		return 0, "unreadable"
	case err != nil && kind == Empty && !strings.Contains(name, ".log") && !strings.Contains(name, ".tar"):
		// Nothing shows that this damaged file is not a shard.
	case kind == Unknown || kind == JSON:
		return 0, NotADump
	case kind == Tar || kind == Zip:
		return 0, anArchive
	case kind != Dump && kind != DragonflySnapshot && (kind != Commands || !isLogName(name)):
		return 0, Reason(kind.String())
	}
	switch {
	case oldCopyName.MatchString(name):
		return rankOldCopy, ""
	case isLogName(name):
		return rankAppendOnly, ""
	}
	return rankDump, ""
}

func (f *finder) keepBest(candidates []candidate) []candidate {
	best := rankReport
	for _, c := range candidates {
		best = min(best, c.rank)
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		if c.rank != best {
			f.skip(c.Path, outrankedReasons[c.rank])
		}
		return c.rank != best
	})
}

// compareNames orders runs of digits by their length first, so that shard-2 comes before shard-10.
func compareNames(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for a != "" && b != "" {
		m, n := digits(a), digits(b)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		if order := cmp.Or(cmp.Compare(m, n), cmp.Compare(a[:m], b[:n])); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}
