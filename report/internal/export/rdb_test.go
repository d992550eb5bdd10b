package export_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc64"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	peer "github.com/hdt3213/rdb/core"
	"github.com/hdt3213/rdb/model"

	"github.com/rdblens/rdblens/parser"
)

type keyID struct {
	db   int
	name string
}

// records cuts each key's bytes out of a dump.
func records(t *testing.T, dump []byte) (map[keyID]string, parser.Info) {
	t.Helper()
	reader, err := parser.NewReader(bytes.NewReader(dump), nil)
	check(t, err)
	found := map[keyID]string{}
	for {
		e, err := reader.Next()
		if err == io.EOF {
			return found, reader.Info()
		}
		check(t, err)
		found[keyID{e.DB, string(e.Key)}] = string(dump[e.Offset : e.Offset+e.DumpBytes])
	}
}

// peerObjects reads a dump with the decoder of HDT3213/rdb.
func peerObjects(dump []byte) (objects []model.RedisObject, err error) {
	err = peer.NewDecoder(bytes.NewReader(dump)).Parse(func(o model.RedisObject) bool {
		objects = append(objects, o)
		return true
	})
	return objects, err
}

func checksum(data []byte) uint64 {
	return ^crc64.Update(math.MaxUint64, crc64.MakeTable(0x95AC9329AC4BC9B5), data)
}

// dumpOf puts records between a header and a checksum.
func dumpOf(header string, records ...string) string {
	dump := []byte(header + strings.Join(records, "") + "\xff")
	return string(binary.LittleEndian.AppendUint64(dump, checksum(dump)))
}

func str(text string) string {
	return string(binary.BigEndian.AppendUint32([]byte{0x80}, uint32(len(text)))) + text
}

func TestRecordsAreCopiedAsTheyAre(t *testing.T) {
	forFixtures(t, func(t *testing.T, path string) {
		original, exported := readFile(t, path), []byte(export(t, "rdb", path))
		want, wantInfo := records(t, original)
		got, info := records(t, exported)
		if !maps.Equal(got, want) {
			t.Errorf("the %d records differ from the original's %d", len(got), len(want))
		}
		if info.ServerVersion != wantInfo.ServerVersion || !info.SavedAt.Equal(wantInfo.SavedAt) || info.Libraries != wantInfo.Libraries ||
			info.Scripts != wantInfo.Scripts || info.UsedMemory != 0 || info.ReplicationID != "" || info.Importing {
			t.Errorf("it says %+v of itself, and the original %+v", info, wantInfo)
		}
		end := len(exported) - 8
		if binary.LittleEndian.Uint64(exported[end:]) != checksum(exported[:end]) {
			t.Error("the checksum is wrong")
		}
		if wantObjects, err := peerObjects(original); err == nil {
			if objects, err := peerObjects(exported); err != nil || len(objects) != len(wantObjects) {
				t.Errorf("the peer reads %d of %d keys: %v", len(objects), len(wantObjects), err)
			}
		}
	})
}

// A selection by size takes back what has been written of a key, also from a temporary file.
func TestSelectionsBySize(t *testing.T) {
	huge := func(name string, size int) string { return "\x00" + str(name) + str(strings.Repeat("v", size)) }
	path := tempFile(t, dumpOf("REDIS0011", "\xfe\x01", huge("a", 9<<20), "\xfe\x02", huge("b", 10), huge("c", 13<<20), "\xfe\x03", huge("d", 6<<20)))
	for _, format := range []string{"rdb", "resp", "jsonl"} {
		if export(t, format, "--min-memory", "12mb", path) != export(t, format, "--match", "c", path) {
			t.Errorf("%s: the largest key differs when it is chosen by its size", format)
		}
		shop := sampleDump(t)
		if export(t, format, "--min-elements", "2", "--type", "string", "--type", "stream", shop) != export(t, format, "--type", "stream", shop) {
			t.Errorf("%s: the streams differ when they are chosen by their size", format)
		}
	}
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	path := sampleDump(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, args := range [][]string{{"rdb"}, {"jsonl"}, {"resp", "--persist"}, {"resp", "--persist", "--min-elements", "8"}} {
		runtime.GOMAXPROCS(1)
		want := export(t, args[0], append(args[1:], path)...)
		runtime.GOMAXPROCS(8)
		if export(t, args[0], append(args[1:], path)...) != want {
			t.Errorf("%v: the output differs", args)
		}
	}
}

func TestSamplesNestAndHaveTheirShare(t *testing.T) {
	path := sampleDump(t)
	all, _ := records(t, readFile(t, path))
	small, _ := records(t, []byte(export(t, "rdb", "--sample", "5%", path)))
	large, _ := records(t, []byte(export(t, "rdb", "--sample", "50%", path)))
	for id := range small {
		if large[id] != all[id] {
			t.Fatalf("%v is in the small sample, but not whole in the large one", id)
		}
	}
	for share, sample := range map[float64]map[keyID]string{0.05: small, 0.5: large} {
		mean := share * float64(len(all))
		if math.Abs(float64(len(sample))-mean) > 4*math.Sqrt(mean) {
			t.Errorf("a sample of %v has %d of %d keys", share, len(sample), len(all))
		}
	}
}

func TestShardsMerge(t *testing.T) {
	path := testdata + "servers/redis-8.8.0-all.rdb"
	hashes := tempFile(t, export(t, "rdb", "--functions", "--match", "h*", path))
	others := tempFile(t, export(t, "rdb", "--functions", "--exclude", "h*", path))
	want, wantInfo := records(t, readFile(t, path))
	merged := export(t, "rdb", others, hashes)
	got, info := records(t, []byte(merged))
	if !maps.Equal(got, want) || info.Libraries != wantInfo.Libraries || info.Libraries == 0 {
		t.Errorf("it has %d of %d keys, and %d of %d libraries", len(got), len(want), info.Libraries, wantInfo.Libraries)
	}
}

func TestDumpsThatCannotBeMerged(t *testing.T) {
	key := func(name string) string { return "\x00" + str(name) + str("v") }
	library := func(code string) string { return "\xf5" + str("#!lua name=lib\n"+code) }
	first := tempFile(t, dumpOf("REDIS0011", library("1"), key("a"), key("b"), key("c")))
	for want, second := range map[string]string{
		"has REDIS0012":                    dumpOf("REDIS0012", key("d")),
		"has VALKEY080":                    dumpOf("VALKEY080", key("d")),
		"2 keys, such as b of database 0":  dumpOf("REDIS0011", key("c"), key("b"), "\xfe\x01", key("a")),
		"the function library lib differs": dumpOf("REDIS0011", library("2"), key("d")),
	} {
		out := filepath.Join(t.TempDir(), "merged.rdb")
		for _, where := range [][]string{{"-f", "rdb"}, {"-o", out}} {
			stdout, stderr, code := run(t, append([]string{"export", "--shards", first, tempFile(t, second)}, where...)...)
			left, _ := filepath.Glob(filepath.Join(filepath.Dir(out), "*"))
			if code == 0 || stdout != "" || len(left) > 0 || !strings.Contains(stderr, want) {
				t.Errorf("%s: exit code %d, %d bytes of output, files %v, and the message %q", want, code, len(stdout), left, stderr)
			}
		}
	}
}

func TestDamageIsFoundBeforeTheFirstByte(t *testing.T) {
	dump := readFile(t, sampleDump(t))
	dump[len(dump)-1] ^= 1
	for _, format := range []string{"rdb", "resp", "jsonl"} {
		stdout, stderr, code := run(t, "export", "-f", format, tempFile(t, dumpOf("REDIS0011", "\x00"+str("k")+str("v"))), "--shards", tempFile(t, string(dump)))
		if code == 0 || stdout != "" || !strings.Contains(stderr, "checksum") {
			t.Errorf("%s: exit code %d, %d bytes of output, and the message %q", format, code, len(stdout), stderr)
		}
	}
}

func TestASelectionLeavesOutWhatBelongsToNoKey(t *testing.T) {
	const moduleData = "\xf7\x81\xb1\xc7\x6d\xca\x97\xb4\xd0\x00\x02\x01\x05\x06secret\x00"
	path := tempFile(t, dumpOf("REDIS0011", "\xf5"+str("#!lua name=lib\ncode"), moduleData, "\x00"+str("k")+str("v")))
	for flags, want := range map[string][2]bool{
		"": {true, true}, "--match k": {}, "--sample 99%": {}, "--match k --functions": {true, false}, "--match k --module-data": {false, true},
	} {
		dump := export(t, "rdb", append(strings.Fields(flags), path)...)
		if got := [2]bool{strings.Contains(dump, "code"), strings.Contains(dump, "secret")}; got != want {
			t.Errorf("%q: the functions and the module's data are kept: %v", flags, got)
		}
	}
}

// Two backups of a busy server may have little else in common.
func TestAKeyInTwoDumpsIsNotRestored(t *testing.T) {
	args := []string{"export", "-f", "resp", "--match", "balance"}
	for _, hour := range []string{"0", "4"} {
		keys := []string{"\x00" + str("balance") + str("hour "+hour)}
		for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
			keys = append(keys, "\x00"+str(hour+string(letter))+str("v"))
		}
		args = append(args, tempFile(t, dumpOf("REDIS0011", keys...)))
	}
	if stdout, stderr, code := run(t, args...); code == 0 || stdout != "" || !strings.Contains(stderr, "such as balance") {
		t.Errorf("exit code %d, the output %q, and the message %q", code, stdout, stderr)
	}
	if got := rdblens(t, append(args, "--shards")...); !strings.Contains(got, "hour 0") || !strings.Contains(got, "hour 4") {
		t.Errorf("with --shards, got %q", got)
	}
}

func TestExportsAndPlansArePrivate(t *testing.T) {
	dump := tempFile(t, dumpOf("REDIS0011", "\x00"+str("k")+str("v")))
	for _, command := range []string{"export -f resp", "plan delete --match k"} {
		path := filepath.Join(t.TempDir(), "out.resp")
		for range 2 { // a new file, and then one that all could read
			rdblens(t, append(strings.Fields(command), dump, "-o", path)...)
			info, err := os.Stat(path)
			check(t, err)
			if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%s: the mode is %v", command, info.Mode())
			}
			check(t, os.Chmod(path, 0o644))
		}
	}
}
