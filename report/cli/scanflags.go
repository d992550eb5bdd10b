package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// scanFlags are the flags of the commands that read dumps: which keys count, and how they are measured.
type scanFlags struct {
	dataset.Request
	mask, noMask, redact bool
}

func newScanFlags(groups *flagGroups) *scanFlags {
	return &scanFlags{Request: dataset.Request{Options: analyze.DefaultOptions(), Given: groups.given}}
}

// defineNameSelection defines the conditions that need only a key's database and name, and returns their group.
func (f *scanFlags) defineNameSelection(groups *flagGroups) *pflag.FlagSet {
	flags, filter := groups.group("Selection (a key must meet every condition; of a repeated flag, any one)"), &f.Filter
	flags.StringArrayVar(&filter.Match, "match", nil, "names that match `GLOB`, as in the KEYS command")
	flags.StringArrayVar(&filter.Exclude, "exclude", nil, "names that do not match `GLOB`")
	flags.StringArrayVar(&filter.Rows, "row", nil, "the keys that a report counts in the row `PATTERN`; reads the input twice")
	flags.StringArrayVar(&filter.Families, "family", nil, "all names that fit the family `PATTERN`, even if a report lists them apart")
	flags.StringArrayVar(&filter.KeysFrom, "keys-from", nil, "the keys in `FILE`: a plan, or a listing by keys or diff --keys; - is standard input")
	flags.StringArrayVar(&filter.Regexps, "regex", nil, "names that hold a match of `REGEXP`, in RE2 syntax")
	listFlag(flags, &filter.DBs, parseDatabase, "db", "keys in database `N`")
	return flags
}

func (f *scanFlags) defineSelection(groups *flagGroups) {
	flags, filter := f.defineNameSelection(groups), &f.Filter
	listFlag(flags, &filter.Types, anyWord, "type", "keys of `TYPE`: string, list, set, zset, hash, stream, array, module or a module's own name")
	completeWith(flags, "type", "string", "list", "set", "zset", "hash", "stream", "array", "module")
	f.defineSearch(flags, "keys whose value")
	sizeFlag(flags, &filter.MinMemory, "min-memory", "keys that take at least `SIZE` of memory, such as 10kb")
	countFlag(flags, &filter.MinElements, "min-elements", "keys with at least `N` elements")
	flags.BoolVar(&filter.Big, "big", false, "big keys")
	flags.BoolVar(&filter.NoTTL, "no-ttl", false, "keys that never expire")
	flags.BoolVar(&filter.Expired, "expired", false, "keys that had expired when the dump was saved")
	durationFlag(flags, &filter.ExpiresWithin, "expires-within", "keys that expire within `DURATION` of the save, such as 10m")
	durationFlag(flags, &filter.IdleOver, "idle-over", "keys unused for over `DURATION`, such as 30d; needs a dump saved under an LRU policy")
}

// defineSearch takes the start of a usage, such as "keys whose value".
func (f *scanFlags) defineSearch(flags *pflag.FlagSet, subject string) {
	flags.StringArrayVar(&f.Filter.Contains, "contains", nil, subject+" holds `TEXT`, even compressed")
	flags.StringArrayVar(&f.Filter.ContainsRegexps, "contains-regex", nil, subject+" holds a match of `REGEXP`")
	flags.BoolVarP(&f.Filter.IgnoreCase, "ignore-case", "i", false, "in --contains and --contains-regex, take capitals and small letters alike")
}

// patternHint returns the end of a message about an empty selection, if one of its patterns is easily misread.
func (f *scanFlags) patternHint() string {
	switch {
	case len(f.Filter.Families) > 0:
		return fmt.Sprintf("; in a family, * stops at %q, and --match 'PREFIX*' takes a whole prefix", f.Separator)
	case slices.ContainsFunc(f.Filter.Match, func(glob string) bool { return strings.Contains(glob, "[") }):
		return `; in --match, [ starts a set of characters: write \[ for the bracket itself, or use --row for a row of a report`
	}
	return ""
}

func parseDatabase(s string) (int, error) {
	n, err := text.ParseCount(strings.TrimPrefix(s, "db"))
	return int(n), err
}

// defineSettings defines the flags of the settings that have one of these effects.
func (f *scanFlags) defineSettings(flags *pflag.FlagSet, effects report.Effect) {
	for _, row := range report.SettingTable {
		if row.Effect&effects == 0 || row.Usage == "" {
			continue
		}
		switch p := row.In(&f.Settings).Addr().Interface().(type) {
		case *string:
			flags.StringVar(p, row.Flag, *p, row.Usage)
		case *[]report.Pattern:
			add := func(pattern string) ([]report.Pattern, error) { return append(*p, report.Pattern(pattern)), nil }
			flags.Var(&value[[]report.Pattern]{p: p, kind: "PATTERN", parse: add}, row.Flag, row.Usage)
		case *int:
			countFlag(flags, p, row.Flag, row.Usage)
		case *int64:
			if strings.Contains(row.Usage, "`SIZE`") {
				sizeFlag(flags, p, row.Flag, row.Usage)
			} else {
				countFlag(flags, p, row.Flag, row.Usage)
			}
		default:
			panic("no flag for a setting of the type of --" + row.Flag)
		}
	}
}

func (f *scanFlags) defineMeasures(groups *flagGroups) {
	flags := groups.group("Measures")
	f.defineSettings(flags, report.OnBigKeys|report.OnMemory)
	flags.StringVar(&f.ServerConfigFile, "server-config", "", "take limits and cluster mode from `FILE`: a redis.conf, a valkey.conf or the output of CONFIG GET *")
	completeWith(flags, "allocator", "bundled", "debian")
}

// defineLimit is for commands that say how full the server is, and what it evicts.
func (f *scanFlags) defineLimit(flags *pflag.FlagSet) {
	sizeFlag(flags, &f.MaxMemory, "maxmemory", "the server's limit `SIZE`; of shards, each one's (default: that of --server-config, or of a saved report)")
	parse := func(s string) (report.EvictionPolicy, error) {
		name, err := choose(s, memory.EvictionPolicies())
		return report.EvictionPolicy(name), err
	}
	flags.Var(&value[report.EvictionPolicy]{p: &f.MaxMemoryPolicy, kind: "NAME", parse: parse}, "maxmemory-policy",
		"tell what is evicted, and whether writes fail, under the policy `NAME`, such as volatile-lru (default: as for --maxmemory)")
	completeWith(flags, "maxmemory-policy", memory.EvictionPolicies()...)
}

// defineSeparator is for a command that neither makes families nor selects rows.
func (f *scanFlags) defineSeparator(groups *flagGroups) {
	f.defineSettings(groups.group("Families"), report.OnSegments)
}

func (f *scanFlags) defineFamilies(groups *flagGroups) {
	f.defineSettings(groups.group("Families"), report.OnSegments|report.OnDepth|report.OnGroups)
}

// defineHiding is for commands whose results are shared.
func (f *scanFlags) defineHiding(flags *pflag.FlagSet) {
	flags.BoolVar(&f.mask, "mask", false, "hide tokens and e-mail and IP addresses in names")
	flags.BoolVar(&f.noMask, "no-mask", false, "show names whole in HTML, Markdown, JUnit, metrics and chat, which mask them by default")
	flags.BoolVar(&f.redact, "redact", false, "as --mask, and also hide the parts of names that few keys have in common")
}

func (f *scanFlags) defineShards(groups *flagGroups) {
	groups.group("Input").BoolVar(&f.Shards, "shards", false, "take the inputs as shards of one data set, even if they share keys or were saved over 12 hours apart")
	f.defineStop(groups)
}

// resolve loads the files that the flags name, and checks the options. Call it once the flags are parsed.
func (f *scanFlags) resolve() error {
	f.Hide = redact.LevelOf(report.Settings{Masked: f.mask, Redacted: f.redact})
	if f.Hide > redact.Show && f.noMask {
		return console.Usagef("--no-mask shows names whole, so it does not go with --mask or --redact")
	}
	if f.PolicyFile != "" {
		if err := f.groupByPolicy(); err != nil {
			return err
		}
	}
	if f.ServerConfigFile != "" {
		var err error
		f.Config, err = memory.ReadConfigFile(f.ServerConfigFile)
		if err != nil {
			return console.Usagef("--server-config: %w", err)
		}
		f.SettingsPaths = append(f.SettingsPaths, f.ServerConfigFile)
	}
	if err := f.Validate(); err != nil {
		return console.Usagef("%w", err)
	}
	return nil
}

// find resolves the flags, and lists the inputs.
func (f *scanFlags) find(env *console.Env, operands []string) (*dataset.Set, error) {
	if err := f.resolve(); err != nil {
		return nil, err
	}
	return dataset.Find(env, operands, f.Request)
}
