package text

import (
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
)

// Plural picks the wording that agrees with a count.
func Plural(n int64, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Capitalized gives text a capital, if it starts with an ASCII letter.
func Capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Day spells the date of a time, in UTC.
func Day(t time.Time) string {
	return t.UTC().Format(time.DateOnly)
}

// Minute spells a time to the minute.
func Minute(t time.Time) string {
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// Second spells a time to the second.
func Second(t time.Time) string {
	return t.UTC().Format("2006-01-02 15:04:05 UTC")
}

// TimeLeft spells a TTL, which is negative once it has run out.
func TimeLeft(seconds int64) string {
	if seconds < 0 {
		return "expired"
	}
	return Seconds(seconds)
}

// KeyName spells a key's name as redis-cli and "rdblens show" read it.
func KeyName(k *report.Key) string {
	if k.KeyTruncated {
		return Quote(k.Name()) + "…"
	}
	return Quote(k.Name())
}

// ElementNoun is what the commands for a type call one of its elements.
func ElementNoun(keyType string) string {
	switch keyType {
	case "hash":
		return "field"
	case "set", "zset":
		return "member"
	case "list", "array":
		return "item"
	case "stream":
		return "entry"
	case "TSDB-TYPE":
		return "sample"
	case "vectorset":
		return "vector"
	}
	return "element"
}

// Elements counts the elements of a type, as in "5,000 fields".
func Elements(n int64, keyType string) string {
	if keyType == "stream" && n != 1 {
		return Count(n) + " entries"
	}
	return Counted(n, ElementNoun(keyType))
}

// StatusCounts says what became of families, as in "3 grew, 1 gone".
func StatusCounts(families []report.FamilyChange) string {
	counts := map[report.Status]int64{}
	for i := range families {
		counts[families[i].Status]++
	}
	var parts []string
	for _, status := range []report.Status{
		report.StatusGrew, report.StatusShrank, report.StatusNew, report.StatusGone, report.StatusChanged, report.StatusUnchanged,
	} {
		if counts[status] > 0 {
			parts = append(parts, Count(counts[status])+" "+string(status))
		}
	}
	return strings.Join(parts, ", ")
}

// Hidden says how names are hidden, or nothing if they are not.
func Hidden(masked, redacted bool) string {
	switch {
	case redacted:
		return "redacted"
	case masked:
		return "masked"
	}
	return ""
}

// Warning gives a warning's message after the name of its source, if it has one.
func Warning(w report.Warning) Phrase {
	if w.Source == "" {
		return Say(WarningMessage(w))
	}
	return Say(w.Source, ": ", WarningMessage(w))
}

// WarningMessage gives a warning's message, and the families that it is about.
func WarningMessage(w report.Warning) string {
	if w.Unsearched == nil {
		return strings.TrimSpace(w.Message + " " + w.Command)
	}
	var families []string
	for _, f := range w.Unsearched.Families {
		families = append(families, Count(f.Keys)+" in "+Clip(string(f.Pattern), 100))
	}
	return w.Message + " (" + strings.Join(families, ", ") + ")"
}
