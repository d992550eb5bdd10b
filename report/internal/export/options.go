package export

import (
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Options say how an [Export] writes the keys that a scan selects.
type Options struct {
	Sample float64 // the share of names to keep, up to 1; 0 keeps all
	Shards bool    // there is more than one dump

	// The rest applies only to the format resp.

	Replace bool      // a key that the server has already
	Persist bool      // drop every TTL, and so keep the keys and fields that have expired
	Prefix  string    // for every name
	ToDB    *int      // in place of each key's own database
	Slots   [][2]int  // if any: only the names, with their prefix, from the first to the last slot of one of these
	Now     time.Time // what has expired by then is left out
}

// samples reports whether name is in the sample. Its hash is the same on every
// run, so a name stays in the sample from dump to dump, and in every larger one.
func (o *Options) samples(name []byte) bool {
	return o.Sample == 0 || float64(xxhash.Sum64(name)>>11) < o.Sample*(1<<53)
}

func (o *Options) hasSlotOf(name []byte) bool {
	slot := keyname.Slot(name)
	return slices.ContainsFunc(o.Slots, func(r [2]int) bool { return r[0] <= slot && slot <= r[1] })
}
