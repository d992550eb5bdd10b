package report

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Settings are the choices that shaped a report. Reports merge only if these agree.
type Settings struct {
	Top       int       `json:"top"`
	Separator string    `json:"separator" redact:"safe"`
	Depth     int       `json:"depth"` // segments kept in a family's pattern; 0 for all
	Groups    []Pattern `json:"groups"`
	// PolicyFile is where the Groups were read from, if all were.
	PolicyFile string    `json:"policy_file,omitempty" redact:"safe"`
	Big        BigLimits `json:"big"`
	// Server is the server that was asked for in place of each dump's own.
	Server string `json:"server" redact:"safe"`
	// ServerConfig lists the settings taken from a server's configuration, as "name value".
	ServerConfig []string `json:"server_config" redact:"safe"`
	// ServerConfigFile is where they were read from.
	ServerConfigFile string `json:"server_config_file,omitempty" redact:"safe"`
	// ServerConfigChanges are those of them that make keys cost other than by default.
	ServerConfigChanges []string `json:"server_config_changes,omitempty" redact:"safe"`
	// Allocator is "debian", or empty for the one that servers bundle.
	Allocator string `json:"allocator,omitempty" redact:"safe"`
	// AllocatorInferred says that no flag chose it, but the memory that the server used.
	AllocatorInferred bool      `json:"allocator_inferred,omitempty"`
	Filters           Selection `json:"filters"`
	Redacted          bool      `json:"redacted"`
	// Masked says that tokens and addresses in names are hidden. Redacted hides those and more.
	Masked bool `json:"masked,omitempty"`
}

// BigLimits are the sizes above which a key is big. Bytes are value bytes.
type BigLimits struct {
	StringBytes     int64 `json:"string_bytes"`
	Elements        int64 `json:"elements"`
	CollectionBytes int64 `json:"collection_bytes"`
}

// DefaultBigLimits returns 10 KiB for a string, and 5,000 elements or 1 MiB for a collection.
func DefaultBigLimits() BigLimits {
	return BigLimits{StringBytes: 10 << 10, Elements: 5000, CollectionBytes: 1 << 20}
}

// DefaultSettings returns those of a plain `rdblens report`.
func DefaultSettings() Settings {
	return Settings{Top: 100, Separator: ":", Big: DefaultBigLimits()}
}

// ErrIncompatible says that two results were made with settings under which their figures do not go together.
var ErrIncompatible = errors.New("incompatible settings")

// An Effect is a set of the things that settings change. Two results can be compared if they agree in the effects that the comparison depends on.
type Effect uint8

// The effects.
const (
	OnRankings  Effect = 1 << iota // how many keys are listed
	OnSegments                     // where names are split
	OnDepth                        // how much of a name its family keeps
	OnGroups                       // which families are named by hand
	OnBigKeys                      // which keys are big
	OnMemory                       // what a key costs
	OnSelection                    // which keys count
)

// A Setting is one choice: how it is given, stored, compared and handed on.
type Setting struct {
	Flag   string
	JSON   string // its field in Settings
	Effect Effect
	// HandedOn says that a saved report supplies it for the dumps beside it, unless the flag is given.
	HandedOn bool
	// Usage is the flag's help, with its argument in back quotes. It is empty if the commands define the flag themselves.
	Usage string
}

// SettingTable has a row for each setting, in the order of the help.
var SettingTable = []Setting{
	{"top", "top", OnRankings, true, ""},
	{"separator", "separator", OnSegments, true, "split names at `TEXT`"},
	{"depth", "depth", OnDepth, true, "group by the first `N` segments of a name (default: all)"},
	{"group", "groups", OnGroups, true, "count the family `PATTERN` exactly, in one row; repeatable, and the first match wins"},
	{"big-string", "big.string_bytes", OnBigKeys, true, "a string over `SIZE` is big"},
	{"big-elements", "big.elements", OnBigKeys, true, "a collection of over `N` elements is big"},
	{"big-collection", "big.collection_bytes", OnBigKeys, true, "a collection over `SIZE` is big"},
	{"server", "server", OnMemory, true, "give the memory that `SERVER` would use, such as valkey-9.1 (default: the one that saved the dump)"},
	{"allocator", "allocator", OnMemory, true, "the server's jemalloc, by `NAME`: bundled, or debian for the packages of Debian and Ubuntu (default: whichever fits the dump)"},
	{"server-config", "server_config", OnMemory, false, ""},
	{"", "filters", OnSelection, false, ""},
}

// In returns the setting's field in s.
func (row Setting) In(s *Settings) reflect.Value {
	v := reflect.ValueOf(s).Elem()
	for name := range strings.SplitSeq(row.JSON, ".") {
		for field, value := range v.Fields() {
			if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
				v = value
			}
		}
	}
	return v
}

// Values returns the setting's value in s as text, or each item if it is a list. Empty text is no value.
func (row Setting) Values(s *Settings) (values []string) {
	switch v := row.In(s); {
	case v.Kind() == reflect.Slice:
		for _, item := range v.Seq2() {
			values = append(values, item.String())
		}
	case v.CanInt() || v.String() != "":
		values = append(values, fmt.Sprint(v))
	}
	return values
}

// Adopt takes from a saved report the settings that it hands on, unless their flags were given.
func (s *Settings) Adopt(saved *Settings, given func(flag string) bool) {
	for _, row := range SettingTable {
		// A policy fills a list with no flag.
		if own := row.In(s); row.HandedOn && !given(row.Flag) && (own.Kind() != reflect.Slice || own.Len() == 0) {
			own.Set(row.In(saved))
		}
	}
}
