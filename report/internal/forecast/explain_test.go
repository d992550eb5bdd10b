package forecast

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

// Each history is in multiples of its first size. One that grows is given 20 days of room.
func TestNoisyHistoriesGetTheRightDate(t *testing.T) {
	const trials, first = 20, 50e6
	for name, c := range map[string]struct {
		size          func(n float64) float64
		noise, growth float64
		shape         report.Shape
	}{
		"level":             {func(float64) float64 { return 1 }, 0.03, 0, report.ShapeSteady},
		"a jump":            {func(n float64) float64 { return 1 + when(n >= 7, 0.2) }, 0.03, 0, report.ShapeStep},
		"an import":         {func(n float64) float64 { return 1 + 0.2*min(max(n-4, 0), 3) }, 0.01, 0, report.ShapeEnded},
		"growth that ended": {func(n float64) float64 { return 1 + 0.05*min(n, 7) }, 0.01, 0, report.ShapeEnded},
		"a line":            {func(n float64) float64 { return 1 + 0.03*n }, 0.01, 0.03, report.ShapeSteady},
		"a line and a jump": {func(n float64) float64 { return 1 + 0.03*n + when(n >= 6, 0.5) }, 0.01, 0.03, report.ShapeStep},
		"a late leak":       {func(n float64) float64 { return 1 + 0.1*max(n-9, 0) }, 0.01, 0.1, report.ShapeBend},
		"faster growth":     {func(n float64) float64 { return 1 + 0.02*n + 0.08*max(n-8, 0) }, 0.01, 0.1, report.ShapeBend},
		"a weekly wave":     {func(n float64) float64 { return 1 + 0.02*n + 0.03*math.Sin(2*math.Pi*n/7) }, 0.003, 0.02, report.ShapeSteady},
		"quiet weekends":    {func(n float64) float64 { return 1 + 0.028*(5*math.Floor(n/7)+min(math.Mod(n, 7), 4)) }, 0.002, 0.02, report.ShapeSteady},
	} {
		random, dated, named := rand.New(rand.NewPCG(1, 1)), 0, 0
		for range trials {
			limit := first * (c.size(13) + 20*c.growth + when(c.growth == 0, 0.4))
			trend := trendOf(t, 14, int64(limit), oneFamily(func(n int) float64 { return first * (c.size(float64(n)) + c.noise*random.NormFloat64()) }))
			if c.growth == 0 && trend.FullAt == nil || c.growth > 0 && trend.FullAt != nil && trend.FullAt.Sub(night(33)).Abs() <= 4*day {
				dated++
			}
			if trend.Explanations[0].Shape == c.shape {
				named++
			}
		}
		if dated < trials-2 || named < trials*3/4 {
			t.Errorf("%s: of %d histories, %d have the right date and %d the right shape", name, trials, dated, named)
		}
	}
}

func TestCloseExplanationsAreBothGiven(t *testing.T) {
	random, both := rand.New(rand.NewPCG(4, 4)), 0
	for range 40 { // a jump that the noise all but hides
		trend := trendOf(t, 14, 90e6, oneFamily(func(n int) float64 { return 50e6 + when(n >= 7, 4e6) + 1.5e6*random.NormFloat64() }))
		for _, e := range trend.Explanations {
			if r := trend.BytesPerDayRange; e.BytesPerDay < r.Low || e.BytesPerDay > r.High {
				t.Errorf("the range %v leaves out %+v", *r, e)
			}
		}
		if e := trend.Explanations; len(e) == 2 && (e[0].FullAt == nil) != (e[1].FullAt == nil) {
			both++
		}
	}
	if both < 10 {
		t.Errorf("only %d histories are read both as a jump and as growth", both)
	}
}

func TestFamiliesAddUpToTheHeadline(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 20 {
		trend := trendOf(t, 21, 0, func(n int) *report.Report {
			return reportOf(map[string]float64{
				"noisy:*":  80e6 + 1e6*random.NormFloat64(),
				"leak:*":   5e6 + 2e6*float64(max(0, n-14)),
				"import:*": 2e6 + when(n >= 9, 6e6),
				"late:*":   when(n >= 17, 1e6*float64(n-15)),
				"fading:*": 30e6 - 5e5*float64(n),
			})
		})
		var sum int64
		for _, f := range trend.Families {
			sum += f.BytesPerDay
			if f.Pattern == "import:*" && math.Abs(float64(f.BytesPerDay)) > 1e4 {
				t.Errorf("one import counts as %d a day", f.BytesPerDay)
			}
		}
		if math.Abs(float64(sum-trend.BytesPerDay)) > 10 {
			t.Errorf("the families gain %d a day, and the whole %d", sum, trend.BytesPerDay)
		}
	}
}

func trendAt(t *testing.T, o Options, times []time.Time, bytes func(i int) float64) *report.Trend {
	t.Helper()
	var points []*Point
	for i, at := range times {
		points = append(points, NewPoint(fmt.Sprint(i), at, oneFamily(bytes)(i)))
	}
	trend, _, err := Of(points, o)
	if err != nil {
		t.Fatal(err)
	}
	return trend
}

func every(gap time.Duration, n int) (times []time.Time) {
	for i := range n {
		times = append(times, night(0).Add(time.Duration(i)*gap))
	}
	return times
}

func warns(t *report.Trend, code string) bool {
	return slices.ContainsFunc(t.Warnings, func(w report.Warning) bool { return w.Code == code })
}

func TestABusyAfternoonIsNoLeak(t *testing.T) {
	for hours := 10 * 24; hours < 11*24; hours += 5 {
		trend := trendAt(t, Options{}, every(time.Hour, hours), func(i int) float64 {
			return 50e6 + 1e6*float64(i)/24 + 8e6*math.Sin(2*math.Pi*float64(i)/24)
		})
		if math.Abs(float64(trend.BytesPerDay)-1e6) > 1e5 || warns(trend, report.WarningMixedServers) {
			t.Errorf("after %d hours: %d a day, and %v", hours, trend.BytesPerDay, trend.Warnings)
		}
	}
}

func TestBackupsFarFromTodayAreNamed(t *testing.T) {
	growing := func(i int) float64 { return 50e6 + 1e6*float64(i) }
	for now, code := range map[time.Time]string{night(15): "", night(100): report.WarningStale, night(5): report.WarningFuture} {
		if trend := trendAt(t, Options{Now: now}, every(day, 14), growing); (code == "") != (len(trend.Warnings) == 0) || code != "" && !warns(trend, code) {
			t.Errorf("on %v: %v", now, trend.Warnings)
		}
	}
	full := trendAt(t, Options{Limit: Limit{Bytes: 150e6}}, every(day, 14), growing) // on night 100
	if MayFillWithin(full, 30*day, night(15)) || !MayFillWithin(full, 30*day, night(90)) {
		t.Errorf("it is full at the earliest on %v", full.FullEarliest)
	}
	trend := trendAt(t, Options{Now: night(15)}, append(every(day, 14), night(4000)), growing)
	if trend.Points[14].LeftOut != report.LeftOutFuture || trend.BytesPerDay != 1e6 {
		t.Errorf("with one wrong clock: %d a day, and %v", trend.BytesPerDay, trend.Warnings)
	}
}

func TestVerdicts(t *testing.T) {
	const passes, fails, none = "passes", "fails", "no verdict"
	var twice []time.Time
	for n := range 7 {
		twice = append(twice, night(n), night(n).Add(time.Hour))
	}
	noisy := func(i int) float64 { return 50e6 + 9e6*float64(i*i*7%11-5)/2 }
	for name, c := range map[string]struct {
		times []time.Time
		bytes func(i int) float64
		limit int64
		want  string
	}{
		"the first night":          {every(day, 1), func(int) float64 { return 50e6 }, 60e6, passes},
		"two steep points":         {every(day, 2), func(i int) float64 { return 50e6 + 10e6*float64(i) }, 70e6, fails},
		"two steep days":           {every(day, 14), func(i int) float64 { return 50e6 + 10e6*float64(max(0, i-11)) }, 80e6, fails},
		"level":                    {every(day, 14), func(int) float64 { return 50e6 }, 60e6, passes},
		"level, at the limit":      {every(day, 14), func(int) float64 { return 50e6 }, 51e6, fails},
		"noisy, with little room":  {every(day, 10), noisy, 100e6, fails},
		"noisy, with plenty":       {every(day, 10), noisy, 1e10, none},
		"noisy, and still too few": {every(day, 4), noisy, 1e10, passes},
		"no keys":                  {every(day, 5), func(int) float64 { return 0 }, 1e10, none},
		"two servers":              {twice, func(i int) float64 { return 50e6 + 30e6*float64(i%2) + 1e5*float64(i) }, 1e10, none},
		"two, in either order":     {twice, func(i int) float64 { return 50e6 + 10e6*float64((i+1)/2%2) }, 1e10, none},
		"day and night":            {every(day/2, 14), func(i int) float64 { return 50e6 + 10e6*float64(i%2) }, 1e10, passes},
	} {
		trend, got := trendAt(t, Options{Limit: Limit{Bytes: c.limit}}, c.times, c.bytes), passes
		if MayFillWithin(trend, 30*day, night(14)) {
			got = fails
		} else if errors.Is(CheckOutlook(trend), ErrNoVerdict) {
			got = none
		}
		if got != c.want || warns(trend, report.WarningMixedServers) != slices.Equal(c.times, twice) {
			t.Errorf("%s: %s, with the outlook %s and the warnings %v", name, got, trend.Outlook, trend.Warnings)
		}
	}
}

func TestAnyHistoryHasASoundTrend(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for range 150 {
		times, sizes := []time.Time{night(0)}, []float64{1e6}
		for range random.IntN(20) {
			times = append(times, times[len(times)-1].Add([]time.Duration{time.Second, time.Hour, day, day, 7 * day, 900 * day}[random.IntN(6)]))
			last := sizes[len(sizes)-1]
			sizes = append(sizes, []float64{0, 100, last, last, last + 1e5, 1e14 * random.Float64()}[random.IntN(6)])
		}
		trend := trendAt(t, Options{Limit: Limit{2e6, "volatile-lru"}}, times, func(i int) float64 { return sizes[i] })
		r, at := trend.BytesPerDayRange, trend.FullAt
		if r != nil && (trend.BytesPerDay < r.Low || trend.BytesPerDay > r.High) || trend.DataBytes < 0 ||
			at != nil && (at.Before(trend.MeasuredTo) || trend.FullEarliest.After(*at) || trend.FullLatest != nil && trend.FullLatest.Before(*at)) {
			t.Errorf("%v at %v: %+v", sizes, times, trend)
		}
	}
}

// The cache is full, and keys with no TTL take 2 MB more of it each night. They have all 100 MB on night 40.
func TestTheDayWhenWritesFail(t *testing.T) {
	for policy, want := range map[report.EvictionPolicy]int64{"volatile-lru": 27, "volatile-ttl": 27, "allkeys-lfu": -1} {
		trend := trendOf(t, 14, 100e6, func(n int) *report.Report {
			r := reportOf(map[string]float64{"cart:*": 20e6 + 2e6*float64(n), "page:*": 80e6 - 2e6*float64(n)})
			r.Sources[0].NoTTLKeys, r.Sources[0].NoTTLMemoryBytes, r.Sources[0].MaxMemoryPolicy = int64(2e5+2e4*n), int64(20e6+2e6*n), policy
			return r
		})
		if days, comes := trend.DaysUntilWritesFail(); comes != (want > 0) || comes && days != want || trend.Outlook != report.OutlookFlat {
			t.Errorf("under %s: %+v", policy, trend.Eviction)
		}
	}
}
