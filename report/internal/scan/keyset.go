package scan

import (
	"cmp"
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

	hasAnyDB, hasOneDB bool // some keys are for every database, or for one

	sorted     *spool.Spool
	pageStarts []keyHash
	marks      []uint64   // two bits for each key, which spare most others the search
	reading    sync.Mutex // guards spools and page
	page       []byte
}

type keyHash struct{ high, low uint64 }

const (
	hashBytes    = 16
	keySetMemory = 4 << 20 // for each of its parts
)

// NewKeySet returns an empty set.
func NewKeySet() *KeySet {
	s := &KeySet{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
	s.unsorted, s.sorted = s.spools.NewPartitions(keySetMemory), s.spools.New(keySetMemory)
	return s
}

func (s *KeySet) hash(db int, name []byte) keyHash {
	return keyHash{maphash.Bytes(s.seeds[0], name), maphash.Bytes(s.seeds[1], name) + uint64(db)}
}

func (h keyHash) compare(other keyHash) int {
	if h.high != other.high {
		return cmp.Compare(h.high, other.high)
	}
	return cmp.Compare(h.low, other.low)
}

func (h keyHash) append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, h.high), h.low)
}

func storedHash(stored []byte) keyHash {
	return keyHash{binary.LittleEndian.Uint64(stored), binary.LittleEndian.Uint64(stored[8:])}
}

// Add adds a key. db may be [AnyDB].
func (s *KeySet) Add(db int, name []byte) {
	h := s.hash(db, name)
	var stored [hashBytes]byte
	s.unsorted.Add(bits.ReverseBytes64(h.high), h.append(stored[:0])) // partitions come in the order of the lowest bytes
	s.added++
	s.hasAnyDB, s.hasOneDB = s.hasAnyDB || db == AnyDB, s.hasOneDB || db != AnyDB
}

// Finish readies the set for [KeySet.Has].
func (s *KeySet) Finish() error {
	s.marks = make([]uint64, min(1<<bits.Len64(s.added), keySetMemory/8))
	s.page = make([]byte, hashBytes*max(16, s.added/(keySetMemory/hashBytes)))
	var hashes []keyHash
	for partition := range s.unsorted.All() {
		hashes = hashes[:0]
		for _, record := range partition.Records() {
			hashes = append(hashes, storedHash(record))
		}
		slices.SortFunc(hashes, keyHash.compare)
		for _, h := range slices.Compact(hashes) {
			if s.sorted.Size()%int64(len(s.page)) == 0 {
				s.pageStarts = append(s.pageStarts, h)
			}
			s.sorted.MakeRoom()
			s.sorted.Buf = h.append(s.sorted.Buf)
			word, mark := s.markOf(h)
			*word |= mark
		}
	}
	s.unsorted = nil
	return s.spools.Err()
}

func (s *KeySet) markOf(h keyHash) (word *uint64, mark uint64) {
	return &s.marks[h.high>>12&uint64(len(s.marks)-1)], 1<<(h.high>>6&63) | 1<<(h.low&63)
}

// LacksDatabases reports whether any key was added for [AnyDB]. A nil set has none.
func (s *KeySet) LacksDatabases() bool { return s != nil && s.hasAnyDB }

// Has reports whether the key is in the set. Check [KeySet.Err] before acting on the answers.
func (s *KeySet) Has(k *Key) bool {
	return s.hasAnyDB && s.has(s.hash(AnyDB, k.Key)) || s.hasOneDB && s.has(s.hash(k.DB, k.Key))
}

func (s *KeySet) has(h keyHash) bool {
	if word, mark := s.markOf(h); *word&mark != mark {
		return false
	}
	after, isFirst := slices.BinarySearchFunc(s.pageStarts, h, keyHash.compare)
	if isFirst || after == 0 {
		return isFirst
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	at := int64(after-1) * int64(len(s.page))
	page := s.page[:min(int64(len(s.page)), s.sorted.Size()-at)]
	s.sorted.Fill(page, at)
	_, found := sort.Find(len(page)/hashBytes, func(i int) int { return h.compare(storedHash(page[i*hashBytes:])) })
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
