package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

func night(n int) time.Time { return time.Date(2027, 1, 1+n, 2, 0, 0, 0, time.UTC) }

// reportOf has a key for each 100 bytes.
func reportOf(families map[string]float64) *report.Report {
	r := &report.Report{Settings: report.Settings{Separator: ":"}}
	for pattern, bytes := range families {
		if stats := (report.Stats{Keys: int64(bytes) / 100, MemoryBytes: int64(bytes)}); stats.Keys > 0 {
			r.Families = append(r.Families, report.Family{Pattern: report.Pattern(pattern), Stats: stats})
			r.Totals.Add(&stats)
		}
	}
	r.Sources = []report.Source{{Stats: r.Totals}}
	return r
}

// trendOf skips the nights whose report is nil.
func trendOf(t *testing.T, nights int, limit int64, reports func(n int) *report.Report) *report.Trend {
	t.Helper()
	var points []*Point
	for n := range nights {
		if r := reports(n); r != nil {
			points = append(points, NewPoint(fmt.Sprint(n), night(n), r))
		}
	}
	trend, _, err := Of(points, Options{Limit: Limit{Bytes: limit}})
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range trend.Points {
		var sum int64
		for _, f := range trend.Families {
			sum += f.MemoryBytes[i]
		}
		if sum != p.Totals.MemoryBytes {
			t.Errorf("the families of point %d add up to %d, not %d", i, sum, p.Totals.MemoryBytes)
		}
	}
	return trend
}

// oneFamily skips the nights whose size is negative.
func oneFamily(bytes func(n int) float64) func(n int) *report.Report {
	return func(n int) *report.Report {
		if size := bytes(n); size >= 0 {
			return reportOf(map[string]float64{"a:*": size})
		}
		return nil
	}
}

func when(condition bool, bytes float64) float64 {
	if condition {
		return bytes
	}
	return 0
}

// The data gains 1 MB a night from 50 MB, so it reaches 90 MB on night 40, less a night for each MB of a lasting jump.
func TestOneMishapDoesNotMoveTheDate(t *testing.T) {
	for name, c := range map[string]struct {
		change    func(n, at int, bytes float64) float64
		fullNight int
	}{
		"empty":   {func(n, at int, b float64) float64 { return when(n != at, b) }, 40},
		"missing": {func(n, at int, b float64) float64 { return b - when(n == at || n == at+1, 2*b) }, 40},
		"half":    {func(n, at int, b float64) float64 { return b - when(n == at, b/2) }, 40},
		"spike":   {func(n, at int, b float64) float64 { return b + when(n == at, 20e6) }, 40},
		"jump":    {func(n, at int, b float64) float64 { return b + when(n >= at, 15e6) }, 25},
		"purge":   {func(n, at int, b float64) float64 { return b - when(n >= at, 10e6) }, 50},
	} {
		for at := 1; at < 13; at++ {
			random := rand.New(rand.NewPCG(1, uint64(at)))
			trend := trendOf(t, 14, 90e6, oneFamily(func(n int) float64 { return c.change(n, at, 50e6+1e6*float64(n)+1e5*random.NormFloat64()) }))
			if trend.FullAt == nil || trend.FullAt.Sub(night(c.fullNight)).Abs() > 2*day || math.Abs(float64(trend.BytesPerDay)-1e6) > 5e4 {
				t.Errorf("%s on night %d: %d a day, and full at %v", name, at, trend.BytesPerDay, trend.FullAt)
			}
		}
	}
}

func TestOutlooks(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for name, c := range map[string]struct {
		nights int
		bytes  func(n int) float64
		want   report.Outlook
		perDay float64 // within a tenth, if it is not 0
	}{
		"one point":       {1, func(int) float64 { return 50e6 }, report.OutlookUnknown, 0},
		"two points":      {2, func(n int) float64 { return 50e6 + 1e6*float64(n) }, report.OutlookUnknown, 1e6},
		"three points":    {3, func(n int) float64 { return 50e6 + 1e6*float64(n) }, report.OutlookGrowing, 1e6},
		"noise":           {8, func(n int) float64 { return 50e6 + 15e6*float64(n*3%5-2) }, report.OutlookUnknown, 0},
		"constant":        {14, func(int) float64 { return 50e6 }, report.OutlookFlat, 0},
		"wobble":          {14, func(n int) float64 { return 50e6 + 1e5*float64(n*3%5) }, report.OutlookFlat, 0},
		"flat and a jump": {14, func(n int) float64 { return 50e6 + when(n > 8, 30e6) }, report.OutlookFlat, 0},
		"always empty":    {5, func(int) float64 { return 0 }, report.OutlookFlat, 0},
		"falling":         {14, func(n int) float64 { return 50e6 - 1e6*float64(n) }, report.OutlookShrinking, -1e6},
		"weekly import":   {70, func(n int) float64 { return 50e6 + 7e6*float64(n/7) }, report.OutlookGrowing, 1e6},
		"monthly import":  {200, func(n int) float64 { return 50e6 + 30e6*float64(n/30) }, report.OutlookGrowing, 1e6},
		"weekly purge":    {40, func(n int) float64 { return 50e6 + 1e6*float64(n%7) }, report.OutlookFlat, 0},
		"a new leak":      {200, func(n int) float64 { return 50e6 + 1e6*float64(max(0, n-180)) + 1e5*random.NormFloat64() }, report.OutlookGrowing, 1e6},
		"a week's leak":   {30, func(n int) float64 { return 50e6 + 1e6*float64(max(0, n-22)) + 1e4*float64(n*3%5) }, report.OutlookGrowing, 1e6},
		"a slow year":     {365, func(n int) float64 { return 50e6 + 1e5*float64(n) + 1e6*random.NormFloat64() }, report.OutlookGrowing, 1e5},
	} {
		trend := trendOf(t, c.nights, 1e9, oneFamily(c.bytes))
		if trend.Outlook != c.want || (trend.FullAt != nil) != (c.want == report.OutlookGrowing) ||
			c.perDay != 0 && math.Abs(float64(trend.BytesPerDay)/c.perDay-1) > 0.1 {
			t.Errorf("%s: %s, %d a day since %v, and full at %v", name, trend.Outlook, trend.BytesPerDay, trend.MeasuredFrom, trend.FullAt)
		}
	}
}

// The family that goes is too small to stand out in the total, but would take two fifths off its slope.
func TestAStepInOneFamilyIsNoGrowthOfANoisyWhole(t *testing.T) {
	trend := trendOf(t, 14, 0, func(n int) *report.Report {
		return reportOf(map[string]float64{"noisy:*": 50e6 + 1e6*float64(n) + 3e5*float64(n%2), "legacy:*": when(n < 7, 4e6)})
	})
	if math.Abs(float64(trend.BytesPerDay)-1e6) > 5e4 {
		t.Errorf("%d a day", trend.BytesPerDay)
	}
}

func TestTheRangeHoldsTheTruth(t *testing.T) {
	const trials = 60
	for _, nights := range []int{4, 14, 60} {
		held, random := 0, rand.New(rand.NewPCG(3, 3))
		for range trials {
			trend := trendOf(t, nights, 0, oneFamily(func(n int) float64 { return 50e6 + 1e6*float64(n) + 1e6*random.NormFloat64() }))
			if r := trend.BytesPerDayRange; r.Low <= 1e6 && 1e6 <= r.High {
				held++
			}
		}
		if held < trials*9/10 {
			t.Errorf("with %d nights, the range held the truth in %d of %d trials", nights, held, trials)
		}
	}
}

func TestEvents(t *testing.T) {
	trend := trendOf(t, 20, 0, func(n int) *report.Report {
		return reportOf(map[string]float64{
			"steady:*":   100e6 + 1e6*float64(n),
			"weekdays:*": 5e6 + 1e6*float64(n-n/7*2-max(0, n%7-5)),
			"feed:*":     when(n >= 4, 3e6),
			"legacy:*":   when(n < 8, 2e6),
			"cart:*":     10e6 + when(n >= 12, 30e6),
			"cache:*":    5e6 - when(n >= 16, 3e6),
			"lock:*":     when(n%2 == 0, 1e5),
		})
	})
	var got []string
	for _, e := range trend.Events {
		pattern := "all"
		if e.Pattern != nil {
			pattern = string(*e.Pattern)
		}
		got = append(got, fmt.Sprint(e.SavedAt.Day()-1, " ", e.Kind, " ", pattern))
	}
	if want := []string{"4 new feed:*", "8 gone legacy:*", "12 jump all", "12 jump cart:*", "16 drop cache:*"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFoldedFamiliesAreComparedUnderTheBroaderPattern(t *testing.T) {
	trend := trendOf(t, 8, 0, func(n int) *report.Report {
		bytes := 10e6 + 1e6*float64(n)
		if n != 3 {
			return reportOf(map[string]float64{"tenant:acme:*": bytes / 2, "tenant:globex:*": bytes / 2})
		}
		r := reportOf(map[string]float64{"tenant:*:*": bytes})
		r.Families[0].FoldedSegments = []int{1}
		return r
	})
	if len(trend.Families) != 1 || trend.Families[0].Pattern != "tenant:*:*" || trend.Families[0].BytesPerDay != 1e6 || len(trend.Events) != 0 {
		t.Errorf("families %+v\nevents %+v", trend.Families, trend.Events)
	}
}

func TestOverheadIsFixed(t *testing.T) {
	trend := trendOf(t, 10, 100e6, func(n int) *report.Report {
		r := reportOf(map[string]float64{"a:*": 50e6 + 1e6*float64(n)})
		r.Sources[0].UsedMemory = new(r.Totals.MemoryBytes + 2e6*int64(n+1)) // 20 MB more on the last night
		return r
	})
	if trend.FixedBytes != 20e6 || trend.BytesPerDay != 1e6 || !trend.FullAt.Equal(night(30)) {
		t.Errorf("%d bytes are fixed, with %d more a day, and full at %v", trend.FixedBytes, trend.BytesPerDay, trend.FullAt)
	}
}

// The larger shard has three quarters of the data, so it holds 60 MB when the whole holds 80.
func TestTheFullestShardDecidesAndAMissingOneIsLeftOut(t *testing.T) {
	trend := trendOf(t, 10, 60e6, func(n int) *report.Report {
		quarter := 10e6 + 25e4*int64(n)
		sources := []report.Source{{Stats: report.Stats{MemoryBytes: 3 * quarter}}, {Stats: report.Stats{MemoryBytes: quarter}}}
		r := reportOf(map[string]float64{"a:*": float64(4 * quarter)})
		if n == 9 {
			r, sources = reportOf(map[string]float64{"a:*": float64(quarter)}), sources[1:]
		}
		r.Sources = sources
		return r
	})
	if trend.Points[9].LeftOut != report.LeftOutMissingShard || trend.FullAt.Sub(night(40)).Abs() > time.Minute {
		t.Errorf("the last point is %+v, and it is full at %v", trend.Points[9], trend.FullAt)
	}
}

func TestManyFamiliesAreSummed(t *testing.T) {
	trend := trendOf(t, 3, 0, func(n int) *report.Report {
		families := map[string]float64{}
		for i := range 2 * maxFamilies {
			families[fmt.Sprintf("%c%c%c:*", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)] = float64(1000 + (i+500*n)%2000)
		}
		return reportOf(families)
	})
	if len(trend.Families) != maxFamilies+1 {
		t.Errorf("%d families", len(trend.Families))
	}
}

func TestAnApproximateFamilyHasNoEventAndNoGrowth(t *testing.T) {
	trend := trendOf(t, 20, 0, func(n int) *report.Report {
		moved := when(n >= 10, 4e6) + float64(n)*1e4
		r := reportOf(map[string]float64{"t:*:*": 2e7 - 2*moved, "t:large:*": 1e6 + 2*moved, "a:*": 2e7 - moved, "lone:*": 1e6 + moved})
		for i := range r.Families {
			f := &r.Families[i]
			f.Approximate, f.FoldedSegments = n < 10 && f.Pattern != "t:*:*", []int{1}
		}
		return r
	})
	if len(trend.Events) > 0 || len(trend.Families) != 3 || slices.ContainsFunc(trend.Families, func(f report.TrendFamily) bool { return f.BytesPerDay != 0 }) {
		t.Errorf("got the events %+v and the families %+v", trend.Events, trend.Families)
	}
	for _, f := range trend.Families {
		if f.Approximate != (f.Pattern != "t:*:*") {
			t.Errorf("%s is approximate: %t", f.Pattern, f.Approximate)
		}
	}
}
