package input

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Since Redis 7.0, a manifest lists the files of an append-only directory, as
// pairs of words. A name is in double quotes if it needs to be.
//
//	file appendonly.aof.1.base.rdb seq 1 type b
//	file appendonly.aof.1.incr.aof seq 1 type i startoffset 0

const manifestSuffix = ".manifest"

var (
	manifestWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
	listedName   = regexp.MustCompile(`^(.+)\.\d+\.(base\.rdb|base\.aof|incr\.aof)$`)

	// errNotManifest tells some other program's manifest from a damaged one of ours.
	errNotManifest = fmt.Errorf("%w: it does not list the files of an append-only directory", ErrManifest)
)

// A Manifest is that of an append-only directory.
type Manifest struct {
	Path       string
	HasOffsets bool // which only Redis 8 and later write
}

func isManifestName(name string) bool {
	return strings.HasSuffix(plainName(name), manifestSuffix)
}

// manifestOf returns the path of the manifest that would list a file, or "" if it is not named like such a file.
func manifestOf(path string) string {
	if match := listedName.FindStringSubmatch(plainName(path)); match != nil {
		return match[1] + manifestSuffix
	}
	return ""
}

func isIncrementName(path string) bool {
	return manifestOf(path) != "" && strings.HasSuffix(plainName(path), ".incr.aof")
}

// statListed finds a file even if it has been compressed since it was listed, as by gzip -r.
func statListed(tree fileTree, path string) (Source, error) {
	for _, suffix := range slices.Concat([]string{""}, compressedSuffixes) {
		if file, err := tree.stat(path + suffix); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return tree.stat(path)
}

// listedBy returns the append-only directory that a manifest describes.
func listedBy(tree fileTree, path string) (Source, error) {
	manifest, names, err := readManifest(tree, path)
	if err != nil {
		return Source{}, failure(path, err)
	}
	var files []Source
	for _, name := range names {
		file, err := statListed(tree, filepath.Join(filepath.Dir(path), name))
		if err != nil {
			return Source{}, failure(path, fmt.Errorf("%w: it lists %s: %w", ErrManifest, name, errors.Unwrap(err)))
		}
		file.isListed = true
		files = append(files, file)
	}
	log := files[0]
	log.Manifest, log.Increments = manifest, files[1:]
	return log, nil
}

// withManifest returns the whole append-only directory, if file is listed in the manifest beside it.
func withManifest(tree fileTree, file Source) (Source, error) {
	path := manifestOf(file.Path)
	if path == "" {
		return file, nil
	}
	manifest, err := statListed(tree, path)
	if err != nil {
		return file, nil //nolint:nilerr // a file may be copied out of its directory
	}
	log, err := listedBy(tree, manifest.Path)
	if err != nil || log.IsSameFile(file) || slices.ContainsFunc(log.Increments, file.IsSameFile) {
		return log, err
	}
	return file, nil
}

// readManifest returns the names of the files in the order in which a server loads them.
func readManifest(tree fileTree, path string) (manifest Manifest, names []string, err error) {
	file, err := tree.openManifest(path)
	if err != nil {
		return manifest, nil, err
	}
	defer file.Close()

	manifest.Path = path
	lines, listed, hasBase := bufio.NewScanner(file), false, false
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), byteOrderMark))
		if line == "" || line[0] == '#' {
			continue
		}
		fields := parseManifestLine(line)
		switch name, kind := fields["file"], fields["type"]; {
		case name == "" && !listed:
			return manifest, nil, errNotManifest
		case name == "" || name != filepath.Base(name):
			return manifest, nil, fmt.Errorf("%w: line %d names no file of this folder", ErrManifest, number)
		case kind == "b" && !hasBase:
			names, hasBase = slices.Insert(names, 0, name), true
		case kind == "i" && len(names) < MaxSources:
			names = append(names, name)
		case kind != "h": // obsolete, and about to be deleted
			return manifest, nil, fmt.Errorf("%w: line %d has the unexpected type %q", ErrManifest, number, kind)
		}
		listed, manifest.HasOffsets = true, manifest.HasOffsets || fields["startoffset"] != ""
	}
	err = lines.Err()
	if len(names) == 0 && (err == nil || errors.Is(err, bufio.ErrTooLong)) {
		err = errNotManifest
	}
	return manifest, names, err
}

func parseManifestLine(line string) map[string]string {
	fields, words := map[string]string{}, manifestWord.FindAllString(line, -1)
	for i := 0; i+1 < len(words); i += 2 {
		fields[words[i]] = words[i+1]
		if unquoted, err := strconv.Unquote(words[i+1]); err == nil {
			fields[words[i]] = unquoted
		}
	}
	return fields
}
