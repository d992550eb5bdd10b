package plan

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/rdblens/rdblens/report/internal/scan"
)

// An Action is what a plan does to each selected key.
type Action string

// The actions.
const (
	Delete Action = "delete"
	Expire Action = "expire"
	Index  Action = "index"
	Trim   Action = "trim"
)

const maxBatch = 100_000

// Options say what a plan does, and how fast.
type Options struct {
	Action Action
	Batch  int           // keys between pauses; for a gradual delete, also the most elements; for a trim, elements
	Pause  time.Duration // between batches
	Now    time.Time     // what the header judges the dump's age against

	// Inputs are the words that have rdblens read the same dumps again, and Path is where the script goes. They are for the line that undoes a delete.
	Inputs []string
	Path   string

	Gradual bool // Delete: shrink big collections first

	TTL     time.Duration // Expire: what a key gets
	Jitter  time.Duration // Expire: the most that is added to TTL
	Shorten bool          // Expire: lower TTLs that are longer, in place of raising those that are shorter

	Into string // Index: the set's name
	ID   int    // Index: which of a name's identifiers, from 1; 0 for the last

	Keep       int           // Trim: how many of the newest elements stay
	KeepFor    time.Duration // Trim: in place of Keep, how old a stream's entries may be
	Newest     End           // Trim: where a list has its newest item
	TrimUnread bool          // Trim: also remove what a consumer group has yet to read or acknowledge
}

// DefaultOptions returns a pace that a busy server can bear, and no action.
func DefaultOptions() Options {
	return Options{Batch: 1000, Pause: 50 * time.Millisecond}
}

// Validate reports options that make no sense, or that are unsafe with the given selection.
func (o *Options) Validate(selection *scan.Filter) error {
	switch {

	case o.Batch < 1 || o.Batch > maxBatch:
		return fmt.Errorf("--batch must be from 1 to %d", maxBatch)
	case o.Pause < 0 || o.Jitter < 0 || o.ID < 0 || o.Keep < 0 || o.KeepFor < 0:
		return errors.New("--pause, --jitter, --id, --keep and --keep-for cannot be negative")
	case o.Action != Delete && o.Gradual:
		return errors.New("--gradual goes with plan delete")
	case o.Action != Expire && (o.TTL != 0 || o.Jitter != 0 || o.Shorten):
		return errors.New("--ttl, --jitter and --shorten go with plan expire")
	case o.Action != Index && (o.Into != "" || o.ID != 0):
		return errors.New("--into and --id go with plan index")
	case o.Action != Trim && (o.Keep != 0 || o.KeepFor != 0 || o.Newest != "" || o.TrimUnread):
		return errors.New("--keep, --keep-for, --newest and --trim-unread go with plan trim")
	case o.Action == Expire && o.TTL < time.Millisecond:
		return errors.New("plan expire needs a TTL above zero, such as --ttl 30m")
	case o.Action == Index && o.Into == "":
		return errors.New("plan index needs the name of a set, such as --into index:user")
	case o.Action == Delete || o.Action == Expire:
		return checkSelection(o.Action, selection)
	case o.Action == Trim:
		return cmp.Or(o.validateTrim(), checkSelection(Trim, selection))
	}
	return nil
}
