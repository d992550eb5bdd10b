package plan

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A recipe is what one plan does on the server: the Lua it needs, and what that must be told.
type recipe struct {
	files       []string // under script, in the order they run
	settings    []string // fields of the Lua table named plan
	facts       []fact
	rechecks    []string // in words, for the header
	keysPerCall int
}

// A fact is a column in the list of keys. Its text has no spaces.
type fact struct {
	name   string
	append func(dst []byte, k *scan.Key) []byte
}

func numberFact(name string, value func(k *scan.Key) int64) fact {
	return fact{name, func(dst []byte, k *scan.Key) []byte { return strconv.AppendInt(dst, value(k), 10) }}
}

func newRecipe(o *Options, selection *analyze.Options) *recipe {
	r := &recipe{files: []string{"length.lua", "prelude.lua"}, keysPerCall: 100}
	f := &selection.Filter
	selectsBySize := f.Big || f.MinMemory > 0 || f.MinElements > 1
	if selectsBySize {
		r.files = append(r.files, "module_length.lua")
	}
	if f.Big || o.Gradual {
		r.files = append(r.files, "big.lua")
		r.set("big_string_bytes", selection.Big.StringBytes)
		r.set("big_elements", selection.Big.Elements)
		r.set("big_collection_bytes", selection.Big.CollectionBytes)
	}
	leavesIdleTimes := o.Action == Index && selectsBySize // any other action touches its keys anyway
	if f.IdleOver > 0 || leavesIdleTimes {
		r.files = append(r.files, "idle.lua")
		r.facts = append(r.facts, fact{"last_used", appendLastUsed})
	}
	if f.IdleOver > 0 {
		r.recheck("idle time", "check_idle.lua")
		r.set("idle_seconds", int64(f.IdleOver/time.Second))
	}
	if len(f.Types) > 0 || selectsBySize || o.Action == Trim {
		r.recheck("type", "check_type.lua")
		r.facts = append(r.facts, fact{"type", appendType})
	}
	r.recheckTTL(o.Action, f)
	if leavesIdleTimes {
		r.recheck("size", "check_untouched.lua")
	}
	r.recheckSize(f)

	r.files = append(r.files, string(o.Action)+".lua")
	if o.Action == Expire {
		r.facts = append(r.facts, ttlFact(o.TTL, o.Jitter))
		r.settings = append(r.settings, fmt.Sprintf("shorten = %t", o.Shorten))
	}
	if o.Action == Trim {
		r.addTrim(o)
	}
	if o.Gradual {
		r.files = append(r.files, "gradual.lua")
	}
	r.files = append(r.files, "main.lua")
	return r
}

func (r *recipe) recheck(what, file string) {
	r.files = append(r.files, file)
	if !slices.Contains(r.rechecks, what) {
		r.rechecks = append(r.rechecks, what)
	}
}

func (r *recipe) set(name string, value int64) {
	r.settings = append(r.settings, fmt.Sprintf("%s = %d", name, value))
}

func (r *recipe) recheckTTL(action Action, f *scan.Filter) {
	if f.NoTTL {
		r.recheck("TTL", "check_no_ttl.lua")
	}
	switch {
	case action == Expire && f.ExpiresWithin > 0:
		// A key that was renewed but is running out again still needs more time.
		r.recheck("TTL", "check_expiring.lua")
		r.set("expires_within_ms", f.ExpiresWithin.Milliseconds())
	case f.Expired || f.ExpiresWithin > 0:
		r.recheck("TTL", "check_not_renewed.lua")
	case action != Expire:
		return
	}
	r.facts = append(r.facts, fact{"expires_at_ms", appendExpiry})
}

func (r *recipe) recheckSize(f *scan.Filter) {
	if f.MinElements > 1 {
		r.recheck("size", "check_elements.lua")
		r.set("min_elements", f.MinElements)
	}
	if f.MinMemory > 0 {
		r.recheck("size", "check_memory.lua")
		r.facts = append(r.facts, numberFact("length", length), numberFact("min_usage", func(k *scan.Key) int64 {
			// The selection is by allocated bytes, and a server tells only MEMORY USAGE.
			return int64(float64(f.MinMemory) * float64(k.Cost.Usage) / float64(k.Cost.Bytes))
		}))
		r.keysPerCall = 10
	}
	if f.Big {
		r.recheck("size", "check_big.lua")
		r.keysPerCall = 1 // this check may read a value, and other clients wait while a call runs
	}
}

func appendType(dst []byte, k *scan.Key) []byte {
	if k.Type == parser.Module {
		return appendWord(dst, []byte(k.Module))
	}
	return append(dst, k.Type.String()...)
}

func appendExpiry(dst []byte, k *scan.Key) []byte {
	if !k.Expires {
		return append(dst, '-')
	}
	return strconv.AppendInt(dst, k.ExpiresAt, 10)
}

// appendLastUsed appends a Unix time.
func appendLastUsed(dst []byte, k *scan.Key) []byte {
	if k.Idle < 0 {
		return append(dst, '-')
	}
	return strconv.AppendInt(dst, k.Origin.Clock.Unix()-k.Idle, 10)
}

// length is what STRLEN, HLEN and their like reply.
func length(k *scan.Key) int64 {
	if k.Type == parser.String {
		return k.ValueBytes
	}
	return k.Elements
}

func ttlFact(ttl, jitter time.Duration) fact {
	if jitter > 0 {
		return numberFact("ttl_ms", func(k *scan.Key) int64 { return jittered(ttl, jitter, k.Key) })
	}
	text := strconv.FormatInt(ttl.Milliseconds(), 10)
	return fact{"ttl_ms", func(dst []byte, _ *scan.Key) []byte { return append(dst, text...) }}
}

// jittered returns a TTL in milliseconds that depends on the name alone, so that a plan is reproducible.
func jittered(ttl, jitter time.Duration, name []byte) int64 {
	const golden = 0x9e3779b97f4a7c15 // spreads the checksum over 64 bits
	spread := uint64(crc32.ChecksumIEEE(name)) * golden >> 8
	return ttl.Milliseconds() + int64(spread%uint64(jitter.Milliseconds()+1))
}
