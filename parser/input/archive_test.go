package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func gzipped(content string) string { return string(packed(gzip.NewWriter, []byte(content))) }

// tarOf stores the files in the order given, or else sorted. A content of "-> name" makes a hard link.
func tarOf(files tree, order ...string) string {
	if order == nil {
		order = slices.Sorted(maps.Keys(files))
	}
	var stored bytes.Buffer
	archive := tar.NewWriter(&stored)
	for _, name := range order {
		if target, isLink := strings.CutPrefix(files[name], "-> "); isLink {
			must(0, archive.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeLink, Linkname: target}))
			continue
		}
		must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		must(archive.Write([]byte(files[name])))
	}
	must(0, archive.Close())
	return stored.String()
}

func zipOf(files tree) string {
	var stored bytes.Buffer
	archive := zip.NewWriter(&stored)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(archive.Create(name)).Write([]byte(files[name])))
	}
	must(0, archive.Close())
	return stored.String()
}

func fileOf(t *testing.T, content string) string {
	t.Helper()
	return filepath.Join(folderOf(t, tree{"backup": content}), "backup")
}

// describe reads a source, and gives its path under root, its content and the length of its commands.
func describe(root string, source Source) (string, error) {
	f, err := source.Open(nil)
	if err != nil {
		return "", err
	}
	defer f.Close()
	content, err := io.ReadAll(f)
	commands := 0
	for _, increment := range source.Increments {
		f := must(increment.Open(nil))
		commands += len(must(io.ReadAll(f)))
		must(0, f.Close())
	}
	return fmt.Sprintf("%s %q %d", must(filepath.Rel(root, source.Path)), content, commands), err
}

func readFound(path string) (inputs []string, skipped []Skip, err error) {
	sources, skipped, err := findDumps(path)
	for _, source := range sources {
		input, err := describe(path, source)
		if err != nil {
			return inputs, skipped, err
		}
		inputs = append(inputs, input)
	}
	return inputs, skipped, err
}

func readStream(stored string) (inputs []string, skipped []Skip, err error) {
	f, err := Source{Path: Stdin}.OpenOrArchive(strings.NewReader(stored))
	if err != nil {
		return nil, nil, err
	}
	stream := Search{}.NewStream(f, func(content io.Reader) (*io.SectionReader, error) {
		kept, err := io.ReadAll(content)
		return io.NewSectionReader(bytes.NewReader(kept), 0, int64(len(kept))), err
	})
	defer stream.Close()
	for {
		source, replaces, err := stream.Next()
		if err == io.EOF {
			return inputs, stream.Skipped(), nil
		} else if err != nil {
			return nil, nil, err
		}
		if replaces {
			inputs = inputs[:len(inputs)-1]
		}
		input, err := describe("stdin", source)
		if err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, input)
	}
}

var backups = map[string]tree{
	"shards": {
		"s/1.rdb": aDump + "1", "s/2.rdb.gz": gzipped(aDump + "2"), "s/3": gzipped(aDump + "3"), "s/4.rdb.part": aDump, "s/README": "notes",
		"s/._1.rdb": "attributes", "s/2.rdb.bak": aDump,
	},
	"append-only directories": {
		"7000/d/a.aof.2.base.rdb": aDump + "0", "7000/d/a.aof.2.incr.aof": "*1\r\n$4\r\nPING\r\n", "7000/d/a.aof.manifest": aManifest,
		"7001/d/a.aof.2.base.rdb": aDump + "1", "7001/d/a.aof.2.incr.aof": "", "7001/d/a.aof.manifest": aManifest,
	},
	"dumps beside append-only directories": {
		"1/aof/a.aof.2.base.rdb": aDump, "1/aof/a.aof.2.incr.aof": "", "1/aof/a.aof.manifest": aManifest, "1/dump.rdb": aDump + "1",
		"2/aof/a.aof.2.base.rdb": aDump, "2/aof/a.aof.2.incr.aof": "", "2/aof/a.aof.manifest": aManifest, "2/dump.rdb": aDump + "2",
	},
	"a compressed directory": {
		"d/a.aof.2.base.rdb.gz": gzipped(aDump), "d/a.aof.2.incr.aof.gz": gzipped("*1\r\n$4\r\nPING\r\n"), "d/a.aof.manifest.gz": gzipped(aManifest),
	},
	"a plain log":            {"appendonly.aof": "*1\r\n$4\r\nPING\r\n", "restore.resp": "*1\r\n$4\r\nPING\r\n"},
	"a report beside a dump": {"a.json": aReport, "dump.rdb": aDump},
	"saved reports":          {"a.json": aReport, "b.json.gz": gzipped(aReport)},
	"a name like a magic":    {"BZh.rdb": aDump + "1", "REDIS0.rdb": aDump + "2"},
}

func TestAnArchiveIsTheFolderThatItHolds(t *testing.T) {
	for name, files := range backups {
		want, wantSkipped, err := readFound(folderOf(t, files))
		check(t, err)
		compare := func(form string, got []string, skipped []Skip, err error) {
			slices.Sort(got)
			sameSkip := func(a, b Skip) bool { return a.Reason == b.Reason && a.LikeShard == b.LikeShard }
			if err != nil || !slices.Equal(got, want) || !slices.EqualFunc(skipped, wantSkipped, sameSkip) {
				t.Errorf("%s as %s: read %q, skipped %v, error %v; want %q, %v", name, form, got, skipped, err, want, wantSkipped)
			}
		}
		backwards := slices.Sorted(maps.Keys(files))
		slices.Reverse(backwards)
		for form, stored := range map[string]string{"tar": tarOf(files), "tar.gz": gzipped(tarOf(files, backwards...)), "zip": zipOf(files)} {
			got, skipped, err := readFound(fileOf(t, stored))
			compare(form, got, skipped, err)
			if form != "zip" {
				got, skipped, err = readStream(stored)
				compare(form+" on a pipe", got, skipped, err)
			}
		}
	}
}

func TestNamesAndLinksStayInsideAnArchive(t *testing.T) {
	files := tree{"../../a/b/c/d/e/.kept": aDump, "/a/b/c/d/e/dump.rdb": "-> ../../a/b/c/d/e/.kept"}
	got, _, err := readFound(fileOf(t, tarOf(files)))
	if want := []string{`a/b/c/d/e/dump.rdb "REDIS0011" 0`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("read %q, error %v", got, err)
	}
	if _, _, err := findDumps(fileOf(t, tarOf(tree{"1.rdb": aDump, "2.rdb": "-> absent"}))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a link to nothing: %v", err)
	}
}

func TestAPathMayLeadIntoAnArchive(t *testing.T) {
	files := tree{"a/1/dump.rdb": aDump + "1", "a/2/dump.rdb": aDump + "2", "b/dump.rdb": aDump + "b"}
	for _, content := range []string{tarOf(files), gzipped(tarOf(files)), zipOf(files)} {
		archive := fileOf(t, content)
		for path, want := range map[string][]string{
			"a":            {`1/dump.rdb "REDIS00111" 0`, `2/dump.rdb "REDIS00112" 0`},
			"a/2/dump.rdb": {`. "REDIS00112" 0`},
		} {
			got, _, err := readFound(filepath.Join(archive, path))
			slices.Sort(got)
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: read %q, error %v", path, got, err)
			}
		}
		if _, _, err := findDumps(filepath.Join(archive, "c")); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("a member that it lacks: %v", err)
		}
	}
}

func TestACompressedZipIsNotCalledDamaged(t *testing.T) {
	_, _, err := readFound(fileOf(t, gzipped(zipOf(tree{"dump.rdb": aDump}))))
	if wrong, ok := errors.AsType[*KindError](err); !ok || wrong.Kind != Zip {
		t.Errorf("got %v", err)
	}
}

func TestAFolderTurnsToItsArchivesLast(t *testing.T) {
	files := tree{"node1/a.tgz": gzipped(tarOf(tree{"dump.rdb": aDump})), "node2/a.zip": zipOf(tree{"dump.rdb": aDump}), "logs.tar": tarOf(tree{"log": "x"})}
	got, skipped, err := readFound(folderOf(t, files))
	if len(got) != 2 || len(skipped) != 2 || err != nil {
		t.Errorf("read %q, skipped %v, error %v", got, skipped, err)
	}
	files["unpacked/dump.rdb"] = aDump
	if got, _, err := readFound(folderOf(t, files)); len(got) != 1 || err != nil {
		t.Errorf("beside a dump: read %q, error %v", got, err)
	}
}

func TestACutArchiveNeverReadsAsWhole(t *testing.T) {
	files := tree{"1.rdb": aDump, "2.rdb": aDump + strings.Repeat("x", 600), "3.rdb": aDump}
	for form, stored := range map[string]string{"tar": tarOf(files), "tar.gz": gzipped(tarOf(files)), "zip": zipOf(files)} {
		step := 16
		if form == "tar" {
			step = 256
		}
		for n := len(stored) - step; n >= 512 || form != "tar" && n > 0; n -= step {
			_, _, fromFile := readFound(fileOf(t, stored[:n]))
			if fromFile == nil || form == "tar" && !errors.Is(fromFile, ErrArchive) {
				t.Errorf("%s cut to %d of %d bytes: %v", form, n, len(stored), fromFile)
			}
			if _, _, err := readStream(stored[:n]); err == nil {
				t.Errorf("%s on a pipe, cut to %d of %d bytes, reads as whole", form, n, len(stored))
			}
		}
	}
	if _, _, err := readStream(tarOf(files) + tarOf(files)); !errors.Is(err, ErrArchive) {
		t.Errorf("one archive after another: %v", err)
	}
}

func TestAStreamRefusesWhatItCannotTakeBack(t *testing.T) {
	for name, files := range map[string]tree{
		"two copies before the dump": {"a/1.rdb": aDump, "a/2.rdb": aDump, "dump.rdb": aDump},
		"a link to a file gone by":   {".kept": aDump, "1.rdb": "-> .kept", "2.rdb": aDump},
	} {
		if _, _, err := readStream(tarOf(files)); !errors.Is(err, ErrOrder) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestACompressedTarIsReadInOnePass(t *testing.T) {
	path := fileOf(t, gzipped(tarOf(backups["shards"])))
	sources, _, err := findDumps(path)
	check(t, err)
	for i, source := range sources {
		if _, err := describe(path, source); err != nil || !source.NeedsSerialRead() || source.identify().Kind != Dump {
			t.Errorf("%s: %v", source.Path, err)
		}
		if i == 0 {
			check(t, os.Remove(path)) // so that it cannot be opened again
		}
	}
}
