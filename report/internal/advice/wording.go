package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A wording is all that is said of one item. A question's lines get pasted too, so its commands only look, and a comment names the step that deletes.
type wording struct {
	effort        report.Effort
	summary, cost string
	condition     string   // what must be true first; it follows "Only if"
	how           []string // a line that starts with # is a comment
}

// An item is an Advice in its report.
type item struct {
	*report.Advice
	report   *report.Report
	commands insight.Commands
}

var kinds = map[report.AdviceKind]func(item) wording{
	report.AdviceEncodingLimits:  encodingLimits,
	report.AdviceCompressValues:  compressValues,
	report.AdviceDuplicateValues: duplicateValues,
	report.AdviceBucketSmallKeys: bucketSmallKeys,
	report.AdviceBinaryValues:    binaryValues,
	report.AdviceChunkSize:       chunkSize,
	report.AdviceIdleKeys:        idleKeys,
	report.AdviceShortenTTL:      shortenTTL,
	report.AdviceStuckGroup:      stuckGroup,
	report.AdviceTrim:            trim,
	report.AdviceUpgrade:         upgrade,
}

// Describe writes the sentences of each item from its facts, also over those that an older release saved.
// It uses names as r has them, so hide those first.
func Describe(r *report.Report) {
	commands := insight.CommandsFor(r)
	for i := range r.Advice {
		a := &r.Advice[i]
		word, known := kinds[a.Kind]
		if !known {
			continue
		}
		it := item{a, r, commands}
		t := word(it)
		if a.LosesData && !a.Kind.LosesData() {
			t.condition = "None of the values is a bitmap or a HyperLogLog, which the server must be able to read. The saved report does not tell."
			t.how = []string{"# Run rdblens advise on the dump again, which tells.", it.look()}
		}
		a.Effort, a.Summary, a.Condition, a.Cost = t.effort, t.summary, t.condition, t.cost
		a.How = strings.Join(slices.DeleteFunc(t.how, func(line string) bool { return line == "" }), "\n")
		if a.Settings == nil {
			a.Settings = map[string]string{}
		}
	}
}

// values returns what is known of the values of the item's family.
func (it item) values() report.Values {
	for _, f := range it.report.Families {
		if f.Pattern == it.Pattern && f.Values != nil {
			return *f.Values
		}
	}
	return report.Values{}
}

// heaviestPart returns a sentence, with a space before it, if one part holds most of the family's bytes.
func (it item) heaviestPart() string {
	parts := it.values().Parts
	if len(parts) == 0 || parts[0].Share < 0.5 || strings.Trim(string(parts[0].Name), "*.[]") == "" {
		return ""
	}
	return fmt.Sprintf(" The part %s holds %s of their bytes.", parts[0].Name, percent(parts[0].Share))
}

// ownCode is the condition of a remedy that changes how keys are stored.
const ownCode = "Your own code writes and reads these keys. A library expects them as they are: use its own setting, if it has one."

// afterRestart warns of the restart that some remedies need.
const afterRestart = "A server that does not save to disk comes back from a restart empty, and then empties its replicas."

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// look returns a command that shows the item's key, or lists those of its family that the flags select.
func (it item) look(flags ...string) string {
	switch f := &it.Facts; {
	case f.KeyHidden && f.Key != "":
		key := report.Key{DB: f.DB, KeyName: report.KeyName{Key: f.Key, KeyHidden: true}, Type: cmp.Or(f.Type, "stream")}
		return cmp.Or(it.commands.Show(&key), "rdblens show KEY DUMP")
	case f.Key != "":
		return cmp.Or(it.commands.ShowName(f.Key, f.DB), "rdblens show KEY DUMP")
	}
	return cmp.Or(it.commands.KeysOf(it.Pattern, flags...), strings.Join(slices.Concat([]string{"rdblens keys --match GLOB"}, flags, []string{"DUMP"}), " "))
}

// redisCLI returns a command on the item's database. Names are spelled as the facts have them.
func (it item) redisCLI(command string, names ...string) string {
	words := []string{"redis-cli"}
	if it.Facts.DB != 0 {
		words = append(words, fmt.Sprint("-n ", it.Facts.DB))
	}
	if it.Facts.KeyHidden {
		return strings.Join(append(words, strings.TrimSuffix(command, " KEY"), "KEY GROUP"), " ")
	}
	// Only with this option does redis-cli read escapes in its arguments.
	if slices.ContainsFunc(names, isQuoted) {
		words = append(words, "--quoted-input")
	}
	words = append(words, command)
	for _, name := range names {
		words = append(words, text.ShellWord(name))
	}
	return strings.Join(words, " ")
}

func isQuoted(name string) bool { return strings.HasPrefix(name, `"`) }
