package input

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	aDump     = "REDIS0011"
	aReport   = `{"schema_version": 1, "complete": true}`
	aManifest = "file a.aof.2.base.rdb seq 2 type b\nfile a.aof.1.incr.aof seq 1 type h\nfile a.aof.2.incr.aof seq 2 type i\n"
)

// A tree gives the content of each file by its path.
type tree map[string]string

func folderOf(t *testing.T, files tree) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return folder
}

func TestWhatAFolderStandsFor(t *testing.T) {
	for name, c := range map[string]struct {
		files   tree
		want    string
		skipped map[string]string
	}{
		"natural order": {files: tree{"s-10.rdb": aDump, "s-2.rdb": aDump, "s-1": gzipped(aDump)}, want: "s-1 s-2.rdb s-10.rdb"},
		"stray files": {
			files: tree{
				"dump.rdb": aDump, "temp-123.rdb": aDump, "b.rdb.gz.part": aDump, "._dump.rdb": "x", "dump.rdb.sha256": "ab  dump.rdb",
				"redis.log.gz": gzipped("Ready"), "dump.rdb.bak": aDump, "dump.rdb.gz": gzipped(aDump), "report.json": aReport,
				"report.html": "<!doctype html>", "lock": "", "old/dump.rdb": aDump, "appendonly.aof": aDump, "backup.manifest": "dump.rdb 9",
			},
			want: "dump.rdb",
			skipped: map[string]string{
				"temp-123.rdb": "not finished", "b.rdb.gz.part": "not finished", "._dump.rdb": "hidden", "dump.rdb.sha256": "not a dump",
				"redis.log.gz": "not a dump", "dump.rdb.bak": "old copy", "dump.rdb.gz": "compressed copy", "report.json": "saved report",
				"report.html": "HTML", "lock": "empty", "old": "subfolder", "appendonly.aof": "append-only", "backup.manifest": "not a dump",
			},
		},
		"a failed backup is no stray": {
			files: tree{"1.rdb": aDump, "2.rdb": "", "3.rdb.zst": "denied", "4.gz": gzipped(aDump)[:12]}, want: "1.rdb 2.rdb 3.rdb.zst 4.gz",
		},
		"a folder for each shard": {
			files: tree{
				"7000/data/dump.rdb": aDump, "7000/nodes.conf": "vars",
				"7001/appendonlydir/a.aof.manifest": aManifest, "7001/appendonlydir/a.aof.2.base.rdb": aDump,
				"7001/appendonlydir/a.aof.2.incr.aof": "", "7001/appendonlydir/a.aof.1.base.rdb": aDump,
			},
			want:    "7000/data/dump.rdb 7001/appendonlydir/a.aof.2.base.rdb",
			skipped: map[string]string{"7000/nodes.conf": "not a dump", "7001/appendonlydir/a.aof.1.base.rdb": "not in the manifest"},
		},
		"saved reports": {
			files: tree{"a.json": aReport, "b.json.gz": gzipped(aReport), "cut.json": aReport[:9], "check.json": `{"passed": true, "complete": true}`},
			want:  "a.json b.json.gz cut.json", skipped: map[string]string{"check.json": "not a dump"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := folderOf(t, c.files)
			relative := func(path string) string { return filepath.ToSlash(must(filepath.Rel(folder, path))) }
			sources, skipped, err := findDumps(folder)
			check(t, err)
			var got []string
			for _, s := range sources {
				got = append(got, relative(s.Path))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("found %q, want %s", got, c.want)
			}
			reasons := make(map[string]string)
			for _, s := range skipped {
				reasons[relative(s.Path)] = string(s.Reason)
			}
			if !maps.EqualFunc(reasons, c.skipped, strings.Contains) {
				t.Errorf("skipped %q, want %q", reasons, c.skipped)
			}
		})
	}
}

func TestAnAppendOnlyDirectoryByAnyName(t *testing.T) {
	const commands = "*1\r\n$4\r\nPING\r\n"
	for _, manifest := range []string{aManifest, byteOrderMark + strings.ReplaceAll(aManifest, "\n", "\r\n")} {
		folder := folderOf(t, tree{"a.aof.manifest": manifest, "a.aof.2.base.rdb": aDump, "a.aof.2.incr.aof": commands})
		base := filepath.Join(folder, "a.aof.2.base.rdb")
		for _, path := range []string{folder, filepath.Join(folder, "a.aof.manifest"), base, filepath.Join(folder, "a.aof.2.incr.aof")} {
			sources, _, err := findDumps(path)
			if err != nil || len(sources) != 1 || sources[0].Path != base || len(sources[0].Increments) != 1 || len(sources[0].Paths()) != 3 {
				t.Errorf("%s: %+v, %v", path, sources, err)
			}
		}
	}
}

func TestASearchForLogsPassesOverTheDump(t *testing.T) {
	folder := folderOf(t, tree{"dump.rdb": aDump, "d/a.aof.manifest": aManifest, "d/a.aof.2.base.rdb": aDump, "d/a.aof.2.incr.aof": ""})
	for search, want := range map[Search]string{{}: "dump.rdb", {Logs: true}: "a.aof.manifest"} {
		if sources, _, err := search.Find(folder); err != nil || len(sources) != 1 || filepath.Base(sources[0].Name()) != want {
			t.Errorf("%+v: %+v, %v", search, sources, err)
		}
	}
}

func TestFindRefuses(t *testing.T) {
	crowd := tree{}
	for i := range MaxSources + 1 {
		crowd[fmt.Sprint(i, ".rdb")] = ""
	}
	for name, c := range map[string]struct {
		files tree
		want  error
	}{
		"no dump":          {tree{"notes.txt": "hello", "a/b/c/d/dump.rdb": aDump}, ErrNoDumps},
		"a lost increment": {tree{"a.aof.manifest": aManifest, "a.aof.2.base.rdb": aDump}, fs.ErrNotExist},
		"a lost manifest":  {tree{"a.aof.2.base.rdb": aDump, "a.aof.2.incr.aof": "*1"}, ErrNoManifest},
		"a path in a list": {tree{"a.aof.manifest": "file ../dump.rdb seq 1 type b\n"}, ErrManifest},
		"too many":         {crowd, ErrTooMany},
	} {
		if _, _, err := findDumps(folderOf(t, c.files)); !errors.Is(err, c.want) || !errors.As(err, new(*Error)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAFileIsReadOnce(t *testing.T) {
	folder := folderOf(t, tree{"dump.rdb": aDump})
	check(t, os.Link(filepath.Join(folder, "dump.rdb"), filepath.Join(folder, "latest.rdb")))
	sources, skipped, err := findDumps(Stdin, folder, filepath.Join(folder, "dump.rdb"), Stdin)
	isOther := func(s Skip) bool { return !strings.HasPrefix(string(s.Reason), "the same file as ") }
	if err != nil || len(sources) != 2 || len(skipped) != 3 || slices.ContainsFunc(skipped, isOther) {
		t.Errorf("found %+v, skipped %v, error %v", sources, skipped, err)
	}
}

var findDumps = Search{}.Find
