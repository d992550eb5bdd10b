package scan

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"sort"
	"sync"

	"github.com/rdblens/rdblens/report/internal/spool"
)

// AnyDB stands for every database, in a list of keys that names none.
const AnyDB = -1

// A KeySet holds any number of keys in bounded memory, as a sorted run of 128-bit hashes.
// Call Add for each key and then Finish. From then on it is safe for concurrent use.
type KeySet struct {
	seeds    [2]maphash.Seed
	spools   spool.Set
	unsorted *spool.Partitions
	added    uint64
	hasAnyDB bool

	sorted     *spool.Spool
	pageStarts []keyHash
	marks      []uint64   // a bit for each key, which spares most others the search
	reading    sync.Mutex // guards spools and page
	page       [hashesPerPage * hashBytes]byte
}

type keyHash [hashBytes]byte

const (
	hashBytes     = 16
	hashesPerPage = 256
	keySetMemory  = 4 << 20 // for each of its three parts
)

// NewKeySet returns an empty set.
func NewKeySet() *KeySet {
	s := &KeySet{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
	s.unsorted, s.sorted = s.spools.NewPartitions(keySetMemory), s.spools.New(keySetMemory)
	return s
}

func (s *KeySet) hash(db int, name []byte) (h keyHash) {
	for i, seed := range s.seeds {
		binary.LittleEndian.PutUint64(h[8*i:], maphash.Bytes(seed, name)+uint64(db))
	}
	return h
}

// head is the hash that partitions go by. They start with its lowest byte, so they come in the order of keyHash.
func (h *keyHash) head() uint64 { return binary.LittleEndian.Uint64(h[:]) }

func compareHashes(a, b keyHash) int { return bytes.Compare(a[:], b[:]) }

// Add adds a key. db may be [AnyDB].
func (s *KeySet) Add(db int, name []byte) {
	h := s.hash(db, name)
	s.unsorted.Add(h.head(), h[:])
	s.added++
	s.hasAnyDB = s.hasAnyDB || db == AnyDB
}

// Finish readies the set for [KeySet.Has].
func (s *KeySet) Finish() error {
	s.marks = make([]uint64, min(1<<bits.Len64(s.added), keySetMemory/8))
	var hashes []keyHash
	for partition := range s.unsorted.All() {
		hashes = hashes[:0]
		for _, record := range partition.Records() {
			hashes = append(hashes, keyHash(record))
		}
		slices.SortFunc(hashes, compareHashes)
		for _, h := range slices.Compact(hashes) {
			if s.sorted.Size()%int64(len(s.page)) == 0 {
				s.pageStarts = append(s.pageStarts, h)
			}
			s.sorted.Add(h[:])
			word, bit := s.markOf(&h)
			*word |= bit
		}
	}
	s.unsorted = nil
	return s.spools.Err()
}

func (s *KeySet) markOf(h *keyHash) (word *uint64, bit uint64) {
	return &s.marks[h.head()>>6&uint64(len(s.marks)-1)], 1 << (h.head() & 63)
}

// Has reports whether the key is in the set. Check [KeySet.Err] before acting on the answers.
func (s *KeySet) Has(k *Key) bool {
	return s.hasAnyDB && s.has(s.hash(AnyDB, k.Key)) || s.has(s.hash(k.DB, k.Key))
}

func (s *KeySet) has(h keyHash) bool {
	if word, bit := s.markOf(&h); *word&bit == 0 {
		return false
	}
	after, isFirst := slices.BinarySearchFunc(s.pageStarts, h, compareHashes)
	if isFirst || after == 0 {
		return isFirst
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	at := int64(after-1) * int64(len(s.page))
	page := s.page[:min(int64(len(s.page)), s.sorted.Size()-at)]
	s.sorted.Fill(page, at)
	_, found := sort.Find(len(page)/hashBytes, func(i int) int { return compareHashes(h, keyHash(page[i*hashBytes:])) })
	return found
}

// Err returns the first failure of the set's temporary file. A nil set has none.
func (s *KeySet) Err() error {
	if s == nil {
		return nil
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	return s.spools.Err()
}
