package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// BucketFields is how many small keys become fields of one hash, on average.
const BucketFields = 100

// A wording is all that is said of one item.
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

func encodingLimits(it item) wording {
	f := &it.Facts
	var causes []string
	switch {
	case f.ElementBytes > 0 && f.Field != "" && f.Field != "*":
		causes = append(causes, fmt.Sprintf("the field %s, of up to %s,", f.Field, text.Counted(f.ElementBytes, "byte")))
	case f.ElementBytes > 0:
		causes = append(causes, fmt.Sprintf("a %s of up to %s", text.ElementNoun(f.Type), text.Counted(f.ElementBytes, "byte")))
	}
	if f.Elements > 0 {
		causes = append(causes, "having up to "+text.Elements(f.Elements, f.Type))
	}
	table := "a hash table"
	if f.Type == "zset" {
		table = "a skip list"
	}
	t := wording{
		effort:  report.EffortConfig,
		summary: fmt.Sprintf("In %s, %s turns a key into %s. ", it.Pattern, strings.Join(causes, " or "), table),
		cost:    "A command scans a packed value, so it takes some microseconds longer. " + afterRestart,
	}
	if len(it.Families) > 1 {
		t.summary += "The new limit is chosen to suit other families too, such as " + string(it.Families[1].Pattern) + ". In all, it"
	} else {
		t.summary += "The new limit"
	}
	t.summary += " packs " + text.Counted(it.Keys, "key") + "."
	t.how = []string{"# On the primary and on each replica, since CONFIG SET does not replicate:"}
	for _, name := range slices.Sorted(maps.Keys(it.Settings)) {
		t.how = append(t.how, "redis-cli CONFIG SET "+text.ShellWord(name)+" "+text.ShellWord(it.Settings[name]))
	}
	t.how = append(t.how,
		"# Set the same wherever the server gets its settings. CONFIG REWRITE does so only if that is a file.",
		"# Existing keys are packed at the next load: fail over to a replica that has synced anew, or SAVE and restart.")
	return t
}

func compressValues(it item) wording {
	v := it.values()
	t := wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("The values of %s deflate to %s of their size.", it.Pattern, percent(v.CompressedShare)),
		condition: ownCode,
		how:       []string{"# Deflate each value before SET, and inflate it after GET. Have readers accept both forms first."},
		cost:      "Clients spend CPU time on each read and write. Scripts, and commands such as APPEND and GETBIT, can no longer work on the values.",
	}
	t.summary += it.heaviestPart()
	if setting, ok := compression[it.library()]; ok {
		t.effort, t.condition, t.how = setting.effort, setting.condition, slices.Clone(setting.how)
		t.cost = "Clients spend CPU time on each read and write. Values shrink as they are written anew."
	}
	return t
}

func duplicateValues(it item) wording {
	return wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("In %s, %s of the bytes are copies of another key's value.", it.Pattern, percent(it.values().DuplicateShare)),
		condition: ownCode,
		how:       []string{"# Store each distinct value once, under a hash of its bytes, and that hash in each key."},
		cost:      "A read takes two lookups, unless clients cache the shared values. Something must remove a value once no key points to it.",
	}
}

func bucketSmallKeys(it item) wording {
	return wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("The %s of %s cost far more in overhead than in data.", text.Counted(it.Keys, "small string"), it.Pattern),
		condition: ownCode,
		how: []string{fmt.Sprintf("# Write HSET BUCKET ID VALUE in place of SET, where BUCKET is named after crc32(ID) %% %d.",
			max(1, it.Keys/BucketFields))},
		cost: "The server can evict only a whole hash, and before Redis 7.4 a field cannot have a TTL. Add buckets as the family grows, or they stop being packed.",
	}
}

func upgrade(it item) wording {
	return wording{
		effort:  report.EffortConfig,
		summary: fmt.Sprintf("%s holds the same data in less memory.", it.Facts.Server),
		how:     []string{"# Upgrade to " + it.Facts.Server + ": the replicas first, with the same settings, and then fail over."},
		cost:    "Clients and modules must be tested with the new release, its licence may differ, and an older server cannot load its dumps. " + afterRestart,
	}
}
