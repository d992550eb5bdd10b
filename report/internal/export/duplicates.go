package export

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A nameSet finds the keys that are in more than one dump, in fixed memory.
//
//	record: dump:u32 id
//	id:     db:u32 name
type nameSet struct{ partitions *spool.Partitions }

// nameBytes is the most that is checked at once. Its map takes several times as much.
const nameBytes = 2 << 20

// appendName appends a key in the form that [nameSet.addAll] takes, which is the length of its id and then the id.
func appendName(dst []byte, db int, name []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(4+len(name)))
	return append(binary.BigEndian.AppendUint32(dst, uint32(db)), name...)
}

func (s *nameSet) addAll(dump int, keys []byte) {
	number := binary.BigEndian.AppendUint32(nil, uint32(dump))
	for len(keys) > 0 {
		id := keys[4 : 4+binary.BigEndian.Uint32(keys)]
		s.partitions.Add(xxhash.Sum64(id), number, id)
		keys = keys[4+len(id):]
	}
}

// check fails if a key was added twice. Its example is the lowest by database and name.
func (s *nameSet) check(sources []string) error {
	var repeats int64
	var example []byte
	var first, second uint32
	dumpOf := map[string]uint32{}
	for partition := range s.partitions.All() {
		clear(dumpOf)
		for _, record := range partition.Records() {
			dump, id := binary.BigEndian.Uint32(record), record[4:]
			earlier, seen := dumpOf[string(id)]
			if !seen {
				dumpOf[string(id)] = dump
				continue
			}
			if repeats++; example == nil || bytes.Compare(id, example) < 0 {
				example, first, second = bytes.Clone(id), earlier, dump
			}
		}
	}
	if repeats == 0 {
		return nil
	}
	return fmt.Errorf("%w: they repeat %s, such as %.200s of database %d, which is in both %s and %s", ErrCannotMerge,
		text.Counted(repeats, "key"), text.Quote(example[4:]), binary.BigEndian.Uint32(example), sources[first], sources[second])
}
