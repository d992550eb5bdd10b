package analyze

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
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
	Filter scan.Filter
	Top    int // the length of each ranking
	Big    report.BigLimits

	Separator string
	Depth     int      // segments kept in a family's pattern; 0 for all
	Groups    []string // families named by hand

	Server           string         // the server to model, in place of each dump's own
	ServerConfig     *memory.Config // may be nil
	ServerConfigFile string         // where that was read from, for the commands that a report offers
	Allocator        memory.Allocator

	// Owners, if not nil, has the report sum the keys of each owner.
	Owners *Owners

	Mask   bool // hide tokens and addresses in names
	Redact bool // hide those, and whatever few names have in common
	// Advise also looks inside values, and fills in the report's Advice and its families' Values.
	Advise bool
	// Sharded asks for slots and hash tags even if a dump does not say that it is a cluster's.
	Sharded bool
	// Cluster asks how the keys would fall on so many shards, if it is not 0.
	Cluster int
	// MaxMemory is each server's limit. With 0, it is that of ServerConfig, or the one in a saved report.
	MaxMemory int64

	// Listed holds the keys of Filter.KeysFrom.
	Listed *scan.KeySet

	rows scan.Test // for Filter.Rows, once FindRows has found them
}

// Owners say who answers for which keys.
type Owners struct {
	ByGroup map[string]string // by the pattern of one of Options.Groups
	Default string            // for all other keys; may be empty
}

// DefaultOptions returns the options of a plain `rdblens report`.
func DefaultOptions() Options {
	return Options{Top: 100, Separator: ":", Big: report.DefaultBigLimits()}
}

// OptionsOf returns the options that a report was made with, but for its filter and server configuration.
func OptionsOf(s report.Settings) Options {
	allocator, _ := memory.ParseAllocator(s.Allocator) // none stands for the bundled one
	return Options{
		Top: s.Top, Big: s.Big, Separator: s.Separator, Depth: s.Depth, Groups: s.Groups,
		Server: s.Server, Allocator: allocator, Mask: s.Masked, Redact: s.Redacted,
	}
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
	_, err := o.Filter.Compile(o.Separator)
	return err
}

func (o *Options) settings() report.Settings {
	allocator := ""
	if o.Allocator != memory.Bundled {
		allocator = o.Allocator.String()
	}
	return report.Settings{
		Top: o.Top, Big: o.Big, Separator: o.Separator, Depth: o.Depth, Groups: neverNil(slices.Clone(o.Groups)),
		Server: memory.ServerName(o.Server), ServerConfig: neverNil(o.ServerConfig.Settings()),
		ServerConfigFile: o.ServerConfigFile, ServerConfigChanges: o.ServerConfig.Changes(), Allocator: allocator,
		Filters: neverNil(o.Filter.Flags()), Masked: o.Mask, Redacted: o.Redact,
	}
}

// neverNil makes a list that is empty read as [] in JSON.
func neverNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
