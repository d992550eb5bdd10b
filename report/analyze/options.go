package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/summary"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// maxTop keeps the rankings, three for each type, to tens of megabytes.
const maxTop = 10_000

// maxMaxMemory is within what a saved report can hold.
const maxMaxMemory = 1 << 50

// Options choose the keys to look at, and how to measure and group them. Start from [DefaultOptions].
type Options struct {
	// Settings are as the flags give them. Those that follow from Filter and Config are filled in by [Options.Resolved].
	report.Settings
	Filter scan.Filter
	Config *memory.Config // the server's; may be nil

	// Owners, if not nil, has the report sum the keys of each owner.
	Owners *Owners

	// Advise also looks inside values, and fills in the report's Advice and its families' Values.
	Advise bool
	// Sharded asks for slots and hash tags even if a dump does not say that it is a cluster's.
	Sharded bool
	// Cluster asks how the keys would fall on so many shards, if it is not 0.
	Cluster int
	// MaxMemory is each server's limit. If it or its policy is zero, it is that of Config, or the one in a saved report.
	MaxMemory       int64
	MaxMemoryPolicy report.EvictionPolicy

	// Listed holds the keys of Filter.KeysFrom.
	Listed *scan.KeySet

	rows scan.Test // for Filter.Rows, once FindRows has found them
}

// Owners say who answers for which keys.
type Owners struct {
	ByGroup map[report.Pattern]string // by the pattern of one of Options.Groups
	Default string                    // for all other keys; may be empty
}

// DefaultOptions returns the options of a plain `rdblens report`.
func DefaultOptions() Options {
	return Options{Settings: report.DefaultSettings()}
}

// Validate returns the first thing that is wrong with o, in terms of command-line flags.
func (o *Options) Validate() error {
	switch {
	case o.Top < 0 || o.Top > maxTop:
		return fmt.Errorf("--top takes 0 to %s; for a longer list, use rdblens keys", text.Count(maxTop))
	case o.Separator == "":
		return errors.New("--separator is empty")
	case o.Cluster < 0 || o.Cluster > summary.MaxProjectedShards:
		return fmt.Errorf("--cluster takes 1 to %s shards", text.Count(summary.MaxProjectedShards))
	case o.MaxMemory < 0 || o.MaxMemory > maxMaxMemory:
		return fmt.Errorf("--maxmemory takes up to %s", text.Bytes(maxMaxMemory))
	case o.Depth < 0:
		return errors.New("--depth is negative")
	case min(o.Big.StringBytes, o.Big.Elements, o.Big.CollectionBytes) < 0:
		return errors.New("a big-key limit is negative")
	}
	for _, group := range o.Groups {
		if _, err := keyname.CompilePattern(group, o.Separator); err != nil {
			return fmt.Errorf("--group: %w", err)
		}
	}
	if o.Server != "" {
		if err := memory.CheckServer(o.Server); err != nil {
			return fmt.Errorf("--server: %w", err)
		}
	}
	if _, err := memory.ParseAllocator(o.Allocator); err != nil && o.Allocator != "" {
		return fmt.Errorf("--allocator: %w", err)
	}
	_, err := o.Filter.Compile(o.Separator)
	return err
}

// Limit returns as much of each server's limit as o tells.
func (o *Options) Limit() forecast.Limit {
	return forecast.Limit{Bytes: cmp.Or(o.MaxMemory, o.Config.MaxMemory()), Policy: cmp.Or(o.MaxMemoryPolicy, report.EvictionPolicy(o.Config.EvictionPolicy()))}
}

// Resolved returns the settings that a report made with o records.
func (o *Options) Resolved() report.Settings {
	s := o.Settings
	s.Groups, s.Server, s.Filters = neverNil(slices.Clone(s.Groups)), memory.ServerName(s.Server), neverNil(o.Filter.Flags())
	s.ServerConfig, s.ServerConfigChanges = neverNil(o.Config.Settings()), o.Config.Changes()
	s.Allocator = ""
	if allocator := o.allocator(); allocator != memory.Bundled {
		s.Allocator = allocator.String()
	}
	return s
}

// allocator must follow Validate.
func (o *Options) allocator() memory.Allocator {
	allocator, _ := memory.ParseAllocator(o.Allocator)
	return allocator
}

// neverNil makes a list that is empty read as [] in JSON.
func neverNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
