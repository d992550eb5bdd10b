package text

import (
	"fmt"
	"strconv"
	"strings"
)

// Bytes formats a size in binary units, to three digits: "512 B", "1.50 KiB", "27.3 MiB".
func Bytes(n int64) string {
	if -1000 < n && n < 1000 {
		return fmt.Sprintf("%d B", n)
	}
	size, prefixes := float64(n)/1024, "KMGTPE"
	for max(size, -size) >= 999.5 {
		size, prefixes = size/1024, prefixes[1:]
	}
	decimals := 0
	if magnitude := max(size, -size); magnitude < 9.995 {
		decimals = 2
	} else if magnitude < 99.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f %ciB", decimals, size, prefixes[0])
}

// Count formats a number with thousands separators: "1,234,567".
func Count(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Counted formats a count with its noun, which takes a plain "s": "1 key", "2,048 keys".
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Share formats part as a percentage of whole. It says "0%" and "100%" only when they are exact.
func Share(part, whole int64) string {
	if part == 0 || whole == 0 {
		return "0%"
	}
	switch percent := 100 * float64(part) / float64(whole); {
	case part == whole:
		return "100%"
	case 0 < percent && percent <= 0.05:
		return "<0.1%"
	case 99.95 <= percent && percent < 100:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

// Seconds formats a span in its two largest units: "45s", "3h 20m", "2y 35d".
// It takes no time.Duration, since a TTL can lie past that type's 292 years.
func Seconds(n int64) string {
	steps := [...]struct {
		seconds int64
		unit    string
	}{{365 * 86400, "y"}, {86400, "d"}, {3600, "h"}, {60, "m"}, {1, "s"}}
	for i, step := range steps[:len(steps)-1] {
		if n < step.seconds {
			continue
		}
		text, next := Count(n/step.seconds)+step.unit, steps[i+1]
		if rest := n % step.seconds / next.seconds; rest > 0 && n/step.seconds < 10 {
			text += " " + Count(rest) + next.unit
		}
		return text
	}
	return Count(n) + "s"
}

// ExactSize spells a size as [ParseSize] reads it, with nothing lost: "10kb", "1500".
func ExactSize(n int64) string {
	unit := ""
	for _, larger := range []string{"kb", "mb", "gb"} {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, unit = n/1024, larger
	}
	return strconv.FormatInt(n, 10) + unit
}

// Alternatives lists words as "a, b or c".
func Alternatives(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
