package advice

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// packingSums holds what packing saves, by the limits that the keys need.
type packingSums map[raise]sum

func (s packingSums) merge(other packingSums) {
	for needs, keys := range other {
		s[needs] = s[needs].plus(keys)
	}
}

// under sums the keys that a raise packs.
func (s packingSums) under(r raise) (total sum) {
	for needs, keys := range s {
		if r.meets(needs) {
			total = total.plus(keys)
		}
	}
	return total
}

// choose returns the lowest step of a limit that wins nearly all that raising it can, or 0 if no key needs it raised.
func (s packingSums) choose(form packedForm, limit int) int64 {
	const nearlyAll = 0.95
	savesAt := func(step int64) int64 {
		r := raise{form, limits{math.MaxInt64, math.MaxInt64}}
		r.to[limit] = step
		return s.under(r).saves
	}
	choices, without := append([]int64{0}, steps[form][limit]...), savesAt(0)
	enough := nearlyAll * float64(savesAt(slices.Max(choices))-without)
	return choices[slices.IndexFunc(choices, func(step int64) bool { return float64(savesAt(step)-without) >= enough })]
}

// encodingLimits gives each limit an item of its own, unless many keys need two limits raised together.
func (p *pricing) encodingLimits() (items []report.Advice) {
	const separable = 0.98
	for form := range packedForms {
		length, count := p.packing.choose(form, onLength), p.packing.choose(form, onCount)
		longer, more, both := raise{form, limits{length, 0}}, raise{form, limits{0, count}}, raise{form, limits{length, count}}
		if float64(p.packing.under(longer).saves+p.packing.under(more).saves) < separable*float64(p.packing.under(both).saves) {
			items = append(items, p.raise(both)...)
		} else {
			items = slices.Concat(items, p.raise(longer), p.raise(more))
		}
	}
	return items
}

func (p *pricing) raise(r raise) []report.Advice {
	total := p.packing.under(r)
	packed := p.found[packable].Set().Where(func(f *finding) bool { return r.meets(f.needs) })
	families := p.savingsByFamily(packed, total.saves)
	if len(families) == 0 {
		return nil
	}

	// The facts are those of the family that gains most.
	var facts report.AdviceFacts
	row := p.rows[families[0].Pattern]
	for _, m := range packed.Where(func(f *finding) bool { return p.rowOfFinding(f) == row }) {
		f := m.Value
		facts.Type = f.typ.String()
		if f.needs.to[onLength] > 0 {
			facts.ElementBytes = max(facts.ElementBytes, f.longest)
		}
		if f.needs.to[onCount] > 0 {
			facts.Elements = max(facts.Elements, f.elements)
		}
	}
	model := p.dumps[0].model
	all := limitsByForm(model.Limits())
	present := all[r.form]
	if r.form == packedHash && r.to[onLength] > 0 {
		facts.Field = p.describer.LongField(&p.sampled[row], present[onLength], r.to[onLength])
	}
	all[r.form] = limits{max(present[onLength], r.to[onLength]), max(present[onCount], r.to[onCount])}
	return []report.Advice{{
		Kind: report.AdviceEncodingLimits, Pattern: families[0].Pattern, Keys: total.keys, SavesBytes: total.saves,
		Settings: model.SettingsFor(serverLimits(all)), Families: families, Facts: facts,
	}}
}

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
