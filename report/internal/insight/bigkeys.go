package insight

import (
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// bigKeys is a problem only if a key would stall a server. Any number of keys just over the limits do not.
func bigKeys(r *report.Report) *Insight {
	n, limits := r.Totals.BigKeys, r.Settings.Big
	if rough := RoughModules(r); n == 0 && rough.Keys > 0 {
		return &Insight{Severity: report.SeverityInfo, Headline: text.Counted(rough.Keys, "module value") + " of unknown size", Detail: text.Say(
			"Only the module knows what it builds from the dump, so ask the server with MEMORY USAGE. Every other key is under the limits.")}
	}
	if n == 0 {
		return &Insight{Severity: report.SeverityGood, Headline: "No big keys", Detail: text.Say(
			"No string is over ", text.Bytes(limits.StringBytes), ", and no collection over ",
			text.Counted(limits.Elements, "element"), " or ", text.Bytes(limits.CollectionBytes), ".")}
	}
	found := &Insight{Headline: text.Counted(n, "big key"), Flag: "--big"}
	keys := slices.Concat(r.Top.Memory, r.Top.Elements)
	if i := slices.IndexFunc(keys, stallsServer); i >= 0 {
		found.Severity, found.Headline = report.SeverityProblem, "One key holds "+sizeOf(&keys[i])
		found.Detail = text.Say("Other clients wait while ").Name(text.Quote(keys[i].Name())).Then(" is read whole or deleted.")
		if n > 1 {
			found.Detail = found.Detail.Then(" It is one of ", text.Counted(n, "big key"), ".")
		}
		return found
	}
	found.Detail = text.Say("Other clients wait briefly while ", text.Plural(n, "it", "one"), " is read whole or deleted.")
	if i := slices.IndexFunc(keys, func(k report.Key) bool { return k.Big }); i >= 0 {
		found.Detail = found.Detail.Then(text.Plural(n, " It is ", " The largest is ")).
			Name(text.Quote(keys[i].Name())).Then(", with ", sizeOf(&keys[i]), ".")
	}
	return found
}

// stallsServer reports whether a big key takes a server or its network some milliseconds to go through.
func stallsServer(k report.Key) bool {
	const stringBytes, collectionBytes, elements = 1 << 20, 10 << 20, 50_000
	if k.Type == "string" {
		return k.Big && k.ValueBytes >= stringBytes
	}
	return k.Big && (k.ValueBytes >= collectionBytes || k.Elements >= elements)
}

func sizeOf(k *report.Key) string {
	if k.Elements > 1 {
		return text.Bytes(k.MemoryBytes) + " in " + text.Elements(k.Elements, k.Type)
	}
	return text.Bytes(k.MemoryBytes)
}

// RoughModules returns the keys and memory of the module values that have no model.
func RoughModules(r *report.Report) (sum report.Stats) {
	for i := range r.Types {
		if t := &r.Types[i]; !slices.Contains([]string{"string", "list", "set", "zset", "hash", "stream", "array"}, t.Type) {
			sum.Add(&t.Stats)
		}
	}
	for _, s := range r.Sources {
		sum.Keys -= s.ModelledModuleKeys
		sum.MemoryBytes -= s.ModelledModuleBytes
	}
	return sum
}
