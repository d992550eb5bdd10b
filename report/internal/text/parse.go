package text

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	sizeSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?)([a-z]*)$`)
	sizeUnits  = map[string]int64{
		"": 1, "b": 1,
		"k": 1e3, "kb": 1 << 10, "kib": 1 << 10,
		"m": 1e6, "mb": 1 << 20, "mib": 1 << 20,
		"g": 1e9, "gb": 1 << 30, "gib": 1 << 30,
		"t": 1e12, "tb": 1 << 40, "tib": 1 << 40,
	}
	countSyntax    = regexp.MustCompile(`^(\d+|\d{1,3}([,_]\d{3})+)$`)
	durationSyntax = regexp.MustCompile(`^(?:(\d+(?:\.\d+)?)d)?(\d.*)?$`)
)

// ParseSize reads a size as redis.conf does, in any letter case: 10k is 10,000, and 10kb or 10KiB is 10,240.
func ParseSize(text string) (int64, error) {
	match := sizeSyntax.FindStringSubmatch(squeeze(text))
	if match == nil || sizeUnits[match[2]] == 0 {
		return 0, fmt.Errorf("%q is not a size; write one such as 512, 10kb or 1.5gb", text)
	}
	size, _ := new(big.Rat).SetString(match[1])
	size.Mul(size, big.NewRat(sizeUnits[match[2]], 1))
	whole := new(big.Int).Quo(size.Num(), size.Denom())
	if !whole.IsInt64() {
		return 0, fmt.Errorf("the size %q is too large", text)
	}
	return whole.Int64(), nil
}

// ParseCount reads a whole number, with or without commas or underscores between its thousands.
func ParseCount(text string) (int64, error) {
	digits := strings.TrimSpace(text)
	n, err := strconv.ParseInt(strings.NewReplacer(",", "", "_", "").Replace(digits), 10, 64)
	if err != nil || !countSyntax.MatchString(digits) {
		return 0, fmt.Errorf("%q is not a count; write a whole number such as 5000", text)
	}
	return n, nil
}

// ParseDuration reads a span such as 90s, 10m, 1h30m or 30d.
func ParseDuration(text string) (time.Duration, error) {
	invalid := fmt.Errorf("%q is not a duration; write one such as 90s, 10m, 36h or 30d", text)
	match := durationSyntax.FindStringSubmatch(squeeze(text))
	if match == nil || match[0] == "" {
		return 0, invalid
	}
	// The time package knows no days, so they are read as hours and scaled.
	days, dayErr := time.ParseDuration("0" + match[1] + "h")
	rest, restErr := time.ParseDuration("0" + match[2])
	if match[2] == "0" {
		restErr = nil
	}
	if dayErr != nil || restErr != nil || days > (math.MaxInt64-rest)/24 {
		return 0, invalid
	}
	return 24*days + rest, nil
}

// squeeze lowers the case of text and drops the spaces around its units, but none between digits.
func squeeze(text string) string {
	words := strings.Fields(strings.ToLower(text))
	for i := 1; i < len(words); i++ {
		if before := words[i-1]; before[len(before)-1] <= '9' && words[i][0] <= '9' {
			return text
		}
	}
	return strings.Join(words, "")
}
