package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Placeholders stand for what the report cannot name, such as a pipe.
const (
	inputPlaceholder  = "DUMP"
	configPlaceholder = "CONFIG"
)

// shardsGap is well within how far apart dumps may be saved before they need --shards.
const shardsGap = 6 * time.Hour

// A Commands words the command lines that look further into a report's dumps, under its own settings and selection.
// It returns "" for one that would be too long to offer, or could not be shown as it must be typed.
type Commands struct {
	settings *report.Settings
	sources  []report.Source
	groups   []report.Pattern // those that have keys
	patterns []report.Pattern // of all rows
	inputs   string
}

// CommandsFor returns the writer of commands on the dumps of r.
func CommandsFor(r *report.Report) Commands {
	c := Commands{settings: &r.Settings, sources: r.Sources, inputs: inputsOf(r.Sources)}
	empty := map[report.Pattern]bool{}
	for i := range r.Families {
		empty[r.Families[i].Pattern] = r.Families[i].Keys == 0
		c.patterns = append(c.patterns, r.Families[i].Pattern)
	}
	c.groups = slices.DeleteFunc(slices.Clone(r.Settings.Groups), func(group report.Pattern) bool { return empty[group] })
	return c
}

func inputsOf(sources []report.Source) string {
	const longestInputs = 600
	var words []string
	var saved []time.Time
	for i := range sources {
		if word := inputWord(&sources[i]); !slices.Contains(words, word) {
			words = append(words, word)
		}
		if sources[i].SavedAt != nil {
			saved = append(saved, *sources[i].SavedAt)
		}
	}
	inputs := strings.Join(words, " ")
	if len(inputs) > longestInputs || text.Printable(inputs) != inputs {
		inputs = inputPlaceholder
	}
	if len(saved) > 1 && slices.MaxFunc(saved, time.Time.Compare).Sub(slices.MinFunc(saved, time.Time.Compare)) > shardsGap {
		inputs = "--shards " + inputs
	}
	return readingFlags(sources...) + inputs
}

// readingFlags returns those that the sources were read with, each followed by a space.
func readingFlags(sources ...report.Source) (flags string) {
	if slices.ContainsFunc(sources, func(s report.Source) bool { return s.Checksum == report.ChecksumUnverified }) {
		flags = "--partial "
	}
	if len(sources) > 0 && sources[0].Replay != nil && len(sources[0].Replay.Stop) > 0 {
		flags += text.Printable(strings.Join(sources[0].Replay.Stop, " ")) + " "
	}
	return flags
}

func inputWord(s *report.Source) string {
	name := cmp.Or(s.Input, s.Name)
	switch {
	case name == "stdin", name == "-":
		return inputPlaceholder
	case strings.HasPrefix(name, "-"):
		name = "./" + name
	}
	return text.ShellWord(name)
}

// NoTTLKeysOf lists those of KeysOf that never expire.
func (c Commands) NoTTLKeysOf(pattern report.Pattern) string {
	if slices.Contains(c.settings.Filters, "--no-ttl") {
		return ""
	}
	return c.KeysOf(pattern, "--no-ttl")
}

// KeysOf lists those keys of a row, or of a branch of the prefix tree, that the further flags select.
func (c Commands) KeysOf(pattern report.Pattern, flags ...string) string {
	if c.settings.Redacted { // a redacted row sums several, and no --row names it
		return ""
	}
	// A second --row would widen the selection.
	filters := slices.DeleteFunc(slices.Clone(c.settings.Filters), isRowFlag)
	selection := slices.Concat([]string{"--row " + text.ShellWord(string(pattern))}, filters, flags)
	// --row means a row of the whole dump, and the names of a selection may fold in other ways.
	if len(filters) > 0 && len(filters) == len(c.settings.Filters) && !slices.ContainsFunc(filters, isFamilyFlag) && c.standsAlone(pattern) {
		selection[0] = "--family " + text.ShellWord(string(pattern))
	}
	// Any group may change what folds, but in a long list only those that could take the row's keys are worth the room.
	if line := c.keys(selection, c.groups); line != "" {
		return line
	}
	return c.keys(selection, slices.DeleteFunc(slices.Clone(c.groups), func(group report.Pattern) bool { return !startAlike(group, pattern) }))
}

// standsAlone reports whether no other row fits the pattern.
func (c Commands) standsAlone(pattern report.Pattern) bool {
	compiled, err := keyname.CompilePattern(pattern, c.settings.Separator)
	return err == nil && !slices.ContainsFunc(c.patterns, func(row report.Pattern) bool {
		return row != pattern && startAlike(row, pattern) && compiled.Match(keyname.AsName(row))
	})
}

// startAlike reports whether two patterns agree up to the first wildcard or escape of either.
func startAlike(a, b report.Pattern) bool {
	end := min(strings.IndexAny(string(a+"*"), `*[\`), strings.IndexAny(string(b+"*"), `*[\`))
	return a[:end] == b[:end]
}

func isFamilyFlag(flag string) bool { return strings.HasPrefix(flag, "--family ") }

func isRowFlag(flag string) bool { return strings.HasPrefix(flag, "--row ") }

// KeysWith lists the report's keys that flag selects.
func (c Commands) KeysWith(flag string) string {
	if flag == "" {
		return ""
	}
	filters := slices.DeleteFunc(slices.Clone(c.settings.Filters), func(other string) bool { return other == flag })
	return c.keys(append([]string{flag}, filters...), c.groups)
}

// keys words a listing with its selection, and the settings that the selection depends on.
func (c Commands) keys(selection []string, groups []report.Pattern) string {
	if slices.ContainsFunc(selection, func(flag string) bool { return strings.Contains(flag, report.HiddenText) }) {
		return ""
	}
	effects := report.OnSegments | report.OnMemory
	if slices.ContainsFunc(selection, isRowFlag) {
		effects |= report.OnDepth | report.OnGroups
	}
	if slices.Contains(selection, "--big") {
		effects |= report.OnBigKeys
	}
	return offered(slices.Concat([]string{"rdblens keys"}, selection, c.flags(effects, groups), []string{c.inputs}))
}

// flags returns those of the report's settings that have one of the effects and are not the default.
func (c Commands) flags(effects report.Effect, groups []report.Pattern) (flags []string) {
	s, defaults := *c.settings, report.DefaultSettings()
	s.Groups, s.ServerConfig = groups, nil
	if s.PolicyFile != "" && effects&report.OnGroups != 0 {
		s.Groups, flags = nil, []string{"--policy " + text.ShellWord(s.PolicyFile)}
	}
	if len(s.ServerConfigChanges) > 0 {
		s.ServerConfig = []string{cmp.Or(s.ServerConfigFile, configPlaceholder)} // the flag takes the file, not its lines
	}
	for _, row := range report.SettingTable {
		if values := row.Values(&s); row.Effect&effects != 0 && !slices.Equal(values, row.Values(&defaults)) {
			for _, value := range values {
				flags = append(flags, "--"+row.Flag+" "+text.ShellWord(value))
			}
		}
	}
	return flags
}

// Show looks inside a key, or finds one whose name is masked or cut.
func (c Commands) Show(k *report.Key) string {
	switch {
	case c.settings.Redacted:
		return ""
	case k.KeyHidden, k.KeyTruncated:
		return c.find(k)
	}
	source := &report.Source{Name: string(k.Source)}
	if i := slices.IndexFunc(c.sources, func(s report.Source) bool { return s.Name == string(k.Source) }); i >= 0 {
		source = &c.sources[i]
	}
	return c.show(text.Quote(k.Name()), k.DB, readingFlags(*source)+inputWord(source))
}

// find lists the keys that fit all that a row shows, those nearest its size first.
func (c Commands) find(k *report.Key) string {
	start, _, isCut := strings.Cut(text.Clip(k.Key, 100), `\`) // no glob has the escapes of a name
	start, isClipped := strings.CutSuffix(start, "…")
	glob := strings.NewReplacer("?", `\?`, "[", `\[`).Replace(start)
	if isCut || isClipped || k.KeyTruncated {
		glob += "*"
	}
	return c.keys([]string{"--match " + text.ShellWord(glob), fmt.Sprintf("--db %d --type %s --min-memory %d", k.DB, text.ShellWord(k.Type), k.MemoryBytes),
		"--sort memory --reverse --limit 100 -f table"}, nil)
}

// ShowName looks inside a key of any of the dumps. Its name is spelled as redis-cli reads it.
func (c Commands) ShowName(name string, db int) string { return c.show(name, db, c.inputs) }

func (c Commands) show(name string, db int, inputs string) string {
	words := append([]string{"rdblens show"}, c.flags(report.OnMemory, nil)...)
	if db != 0 {
		words = append(words, fmt.Sprint("--db ", db))
	}
	if strings.HasPrefix(name, "-") {
		words = append(words, "--")
	}
	return offered(append(words, text.ShellWord(name), inputs))
}

func offered(words []string) string {
	const longest = 2000
	line := strings.Join(words, " ")
	if len(line) > longest || text.Printable(line) != line {
		return ""
	}
	return line
}
