// Package sample writes the dump of an imaginary web shop, with the problems that such
// dumps have: big keys, missing TTLs, abandoned data, badly formed names, an expiry storm,
// a stuck consumer group and a queue that is behind.
package sample

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/encode"
)

// maxKeys is the most keys that a sample can have; beyond it names would repeat.
const maxKeys = 100_000_000

// Options describes a sample. Keys and Seed decide every name and value, but for the times of recent jobs and payments.
type Options struct {
	Keys    int
	Seed    uint64
	SavedAt time.Time // TTLs count from here; none is shorter than half an hour
}

// Validate reports options that Write would refuse.
func (o Options) Validate() error {
	if o.Keys < 1 || o.Keys > maxKeys {
		return fmt.Errorf("a sample has from 1 to %d keys, not %d", maxKeys, o.Keys)
	}
	return nil
}

// A family is the keys that one line of the shop's code writes.
type family struct {
	db     int
	weight int  // its share of the keys; 0 for a single key
	least  int  // keys, if the sample has about four times as many
	ttl    span // zero for none
	idle   span
	name   func(s *shop, n int) string // of its nth key; differs for each n
	value  func(s *shop, n int) value
}

type span struct{ low, high time.Duration }

// Write writes a dump that Redis 7.2 and later, and Valkey, can load. Its memory does not
// grow with the number of keys.
func Write(ctx context.Context, w io.Writer, o Options) error {
	const version = 11
	if err := o.Validate(); err != nil {
		return err
	}
	s := &shop{Rand: rand.New(rand.NewPCG(o.Seed, 0)), keys: o.Keys, savedAt: o.SavedAt}
	out := &dump{w: w, held: []byte(encode.Header(false, version))}
	out.held = encode.Aux(encode.Aux(out.held, "redis-ver", "7.2.11"), "redis-bits", "64")
	out.held = encode.Aux(out.held, "ctime", fmt.Sprint(o.SavedAt.Unix()))
	for db, quotas := range apportion(o.Keys) {
		if err := s.writeDB(ctx, out, db, quotas); err != nil {
			return err
		}
	}
	out.held = append(out.held, encode.OpEnd)
	out.held = binary.LittleEndian.AppendUint64(out.held, parser.Checksum(out.checksum, out.held))
	return out.flush()
}

// A dump is an RDB file that is being written.
type dump struct {
	w        io.Writer
	held     []byte
	checksum uint64 // of what came before
}

func (d *dump) flush() error {
	_, err := d.w.Write(d.held)
	d.held, d.checksum = d.held[:0], parser.Checksum(d.checksum, d.held)
	return err
}

// A quota is how many keys a family gets.
type quota struct {
	*family
	keys, written int
}

// apportion shares out the keys, by database: first the single keys, then by weight.
func apportion(keys int) (byDB [databases][]quota) {
	weight := 0
	for _, f := range families {
		weight += f.weight
	}
	for _, f := range slices.Concat(singles, families) {
		n := min(keys, 1)
		if f.weight > 0 {
			n = int(int64(keys) * int64(f.weight) / int64(weight)) // the last takes all that are left
			n = max(n, min(f.least, keys*3/10))
			weight -= f.weight
		}
		keys -= n
		byDB[f.db] = append(byDB[f.db], quota{family: &f, keys: n})
	}
	return byDB
}

// writeDB writes the families shuffled together, as a server's hash table holds them.
func (s *shop) writeDB(ctx context.Context, out *dump, db int, quotas []quota) error {
	left, expiring := 0, 0
	for _, q := range quotas {
		left += q.keys
		if q.ttl != (span{}) {
			expiring += q.keys
		}
	}
	if left == 0 {
		return nil
	}
	out.held = encode.Length(encode.Length(append(encode.SelectDB(out.held, db), encode.OpResizeDB), left), expiring)
	for ; left > 0 && ctx.Err() == nil; left-- {
		q := pick(quotas, s.IntN(left))
		out.held = s.appendKey(out.held, q.family, q.written)
		if q.written++; len(out.held) < 64<<10 {
			continue
		}
		if err := out.flush(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// appendKey appends the nth key of a family.
func (s *shop) appendKey(dst []byte, f *family, n int) []byte {
	name, ttl, idle, value := f.name(s, n), s.within(f.ttl), s.within(f.idle), aof.Value(f.value(s, n)...)
	if ttl != 0 {
		dst = encode.Expiry(dst, s.savedAt.Add(ttl).UnixMilli())
	}
	dst = encode.Length(append(dst, encode.OpIdle), int64(idle/time.Second))
	return append(encode.Value(append(dst, value[0]), name), value[1:]...)
}

// pick returns the quota of the nth key that is still to be written.
func pick(quotas []quota, n int) *quota {
	for i := 0; ; i++ {
		n -= quotas[i].keys - quotas[i].written
		if n < 0 {
			return &quotas[i]
		}
	}
}
