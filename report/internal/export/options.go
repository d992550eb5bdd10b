package export

import (
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Options say how an [Export] writes the keys that a scan selects.
type Options struct {
	Sample  float64 // the share of names to keep, up to 1; 0 keeps all
	Several bool    // there is more than one dump

	// Selective says that the scans have a selection. Whoever chooses keys expects nothing but keys,
	// and a module's own data, such as a search index, may name those that were not chosen.
	Selective  bool
	Functions  bool // a dump keeps its function libraries and cached scripts even so
	ModuleData bool // a dump keeps its modules' own data even so

	Restore
}

// Restore holds the options of the format resp.
type Restore struct {
	Replace      bool      // a key that the server has already
	Persist      bool      // drop every TTL, and so keep the keys and fields that have expired
	AllowRepeats bool      // a key may be in several dumps
	Prefix       string    // for every name
	ToDB         *int      // in place of each key's own database
	Slots        [][2]int  // if any: only the names, with their prefix, from the first to the last slot of one of these
	Now          time.Time // what has expired by then is left out
}

// isWhole reports whether every key of the dumps is asked for.
func (o *Options) isWhole() bool { return !o.Selective && (o.Sample == 0 || o.Sample == 1) }

// samples reports whether name is in the sample. Its hash is the same on every
// run, so a name stays in the sample from dump to dump, and in every larger one.
func (o *Options) samples(name []byte) bool {
	return o.Sample == 0 || float64(xxhash.Sum64(name)>>11) < o.Sample*(1<<53)
}

func (o *Options) hasSlotOf(name []byte) bool {
	slot := int(keyname.Slot(name))
	return slices.ContainsFunc(o.Slots, func(r [2]int) bool { return r[0] <= slot && slot <= r[1] })
}
