package text

import (
	"math"
	"testing"
)

func checkFormats(t *testing.T, format func(int64) string, cases map[int64]string) {
	t.Helper()
	for n, want := range cases {
		if got := format(n); got != want {
			t.Errorf("%d is written %q, want %q", n, got, want)
		}
	}
}

func TestBytes(t *testing.T) {
	checkFormats(t, Bytes, map[int64]string{
		0: "0 B", 999: "999 B", 1000: "0.98 KiB", 1536: "1.50 KiB", -1536: "-1.50 KiB",
		10234: "9.99 KiB", 10235: "10.0 KiB", 102348: "99.9 KiB", 102349: "100 KiB",
		1023487: "999 KiB", 1023488: "0.98 MiB", 5 << 30: "5.00 GiB",
		math.MaxInt64: "8.00 EiB", math.MinInt64: "-8.00 EiB",
	})
}

func TestCount(t *testing.T) {
	checkFormats(t, Count, map[int64]string{
		0: "0", 999: "999", 1000: "1,000", -100: "-100", -100000: "-100,000", 1234567: "1,234,567",
		math.MinInt64: "-9,223,372,036,854,775,808",
	})
	checkFormats(t, func(n int64) string { return Counted(n, "key") }, map[int64]string{
		0: "0 keys", 1: "1 key", 2048: "2,048 keys",
	})
}

func TestShare(t *testing.T) {
	checkFormats(t, func(part int64) string { return Share(part, 10000) }, map[int64]string{
		0: "0%", 1: "<0.1%", 6: "0.1%", 2500: "25.0%", 9994: "99.9%", 9999: ">99.9%", 10000: "100%", 25000: "250.0%",
	})
	if got := Share(1, 0); got != "0%" {
		t.Errorf("a share of nothing is %q", got)
	}
}

func TestSeconds(t *testing.T) {
	const day = 86400
	checkFormats(t, Seconds, map[int64]string{
		0: "0s", 59: "59s", 60: "1m", 61: "1m 1s", 659: "10m", 3601: "1h", 12000: "3h 20m",
		day + 3600: "1d 1h", 45 * day: "45d", (2*365 + 35) * day: "2y 35d", 50000 * 365 * day: "50,000y",
	})
}
