package spool

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func newSet(t *testing.T) *Set {
	set := new(Set)
	t.Cleanup(func() {
		if err := set.Close(); err != nil {
			t.Error(err)
		}
	})
	return set
}

func TestSpoolAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s, want := newSet(t).New(100), []byte{}
	for i := range 2000 {
		if random.IntN(4) == 0 {
			want = want[:random.IntN(len(want)+1)]
			s.Truncate(int64(len(want)))
		} else {
			piece := bytes.Repeat([]byte{byte(i)}, random.IntN(150))
			want = append(want, piece...)
			s.Add(piece)
		}
		var copied []byte
		s.CopyTo(func(p []byte) { copied = append(copied, p...) })
		read, err := io.ReadAll(s.Reader())
		at := random.IntN(len(want) + 1)
		part := make([]byte, random.IntN(len(want)-at+1))
		s.Fill(part, int64(at))
		if err != nil || !bytes.Equal(copied, want) || !bytes.Equal(read, want) || !bytes.HasPrefix(want[at:], part) {
			t.Fatalf("step %d: the spool differs; error %v", i, err)
		}
	}
}

func TestPartitionsAgreeWithAMap(t *testing.T) {
	for _, limit := range []int{64 << 20, 1 << 20, 20 << 10} {
		random := rand.New(rand.NewPCG(3, 4))
		set := newSet(t)
		parts, want := set.NewPartitions(limit), map[uint64][]string{}
		for i := range 20_000 {
			// Few values of the first byte, so that partitions are divided again; and one hot key.
			hash := random.Uint64N(3) | random.Uint64N(1000)<<8*uint64(i%2)
			record := bytes.Repeat([]byte{byte(i), byte(i >> 8)}, random.IntN(100))
			if i%1000 == 0 {
				record = bytes.Repeat([]byte{byte(i), 1, 2}, pageBytes)
			}
			parts.Add(hash, record[:len(record)/2], record[len(record)/2:])
			want[hash] = append(want[hash], string(record))
		}
		for part := range parts.All() {
			got := map[uint64][]string{}
			for hash, record := range part.Records() {
				got[hash] = append(got[hash], string(record))
			}
			if part.Size() > int64(limit) && len(got) > 1 {
				t.Errorf("limit %d: a partition has %d bytes of %d hashes", limit, part.Size(), len(got))
			}
			for hash, records := range got {
				if !slices.Equal(records, want[hash]) {
					t.Fatalf("limit %d: the records of hash %x differ", limit, hash)
				}
				delete(want, hash)
			}
		}
		if len(want) > 0 || set.Err() != nil {
			t.Errorf("limit %d: %d hashes are missing; error %v", limit, len(want), set.Err())
		}
	}
}

func TestFilesArePrivateAndHaveNoName(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	set := newSet(t)
	s := set.New(1)
	s.Add([]byte("on disk"))
	s.Add([]byte("in memory"))
	if info, err := set.files[0].Stat(); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, error %v", info, err)
	}
	if names, err := os.ReadDir(folder); err != nil || len(names) > 0 {
		t.Errorf("the folder holds %v, error %v", names, err)
	}
}

func TestOnlyLargeDataNeedsAFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	set := newSet(t)
	s, parts, data := set.New(1<<20), set.NewPartitions(1<<20), make([]byte, 600<<10)
	s.Add(data)
	parts.Add(1, data)
	if set.Err() != nil {
		t.Fatal(set.Err())
	}
	s.Add(data)
	parts.Add(1, data)
	for range parts.All() {
		t.Error("a partition was read after an error")
	}
	if _, err := io.ReadAll(s.Reader()); !errors.Is(err, fs.ErrNotExist) || !errors.Is(set.Err(), fs.ErrNotExist) {
		t.Errorf("errors %v and %v", err, set.Err())
	}
}
