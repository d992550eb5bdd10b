package text

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
)

func checkParses[T comparable](t *testing.T, parse func(string) (T, error), valid map[string]T, invalid ...string) {
	t.Helper()
	for text, want := range valid {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q reads as %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range invalid {
		if got, err := parse(text); err == nil || !strings.Contains(err.Error(), strconv.Quote(text)) {
			t.Errorf("%q reads as %v, %v; want an error that quotes it", text, got, err)
		}
	}
}

func TestParseSize(t *testing.T) {
	checkParses(t, ParseSize, map[string]int64{
		"0": 0, "512": 512, "512b": 512, "010": 10, "10k": 10000, "10kb": 10240, "10KiB": 10240, " 10 KB ": 10240,
		"1M": 1000000, "1mb": 1048576, "1.5gb": 1610612736, "2G": 2000000000, "1tb": 1099511627776,
		"0.1kb": 102, "9223372036854775807": math.MaxInt64,
	}, "", "kb", "-1", "1e3", "0x10", "1,5gb", "1 0kb", "10kbit", "1.", "9223372036854775808", "99999999tb")
}

func TestParseCount(t *testing.T) {
	checkParses(t, ParseCount, map[string]int64{
		"0": 0, "5000": 5000, "010": 10, "5,000": 5000, "1_000_000": 1000000, " 7 ": 7,
	}, "", "-1", "+1", "5.000", "5,00", "50,0000", "5k", "1e3", "9223372036854775808")
}

func TestParseDuration(t *testing.T) {
	const day = 24 * time.Hour
	checkParses(t, ParseDuration, map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "10m": 10 * time.Minute, "500ms": 500 * time.Millisecond,
		"1h30m": 90 * time.Minute, "30d": 30 * day, "30D": 30 * day, "1.5d": 36 * time.Hour,
		"1d12h": 36 * time.Hour, "1d 12h": 36 * time.Hour, "3h 20m": 200 * time.Minute, "106751d": 106751 * day,
	}, "", " ", "10", "d", "-5m", "1d-5m", "1h1d", "1w", "1 0m", "106752d", "106751d24h", "9999999999h")
}
