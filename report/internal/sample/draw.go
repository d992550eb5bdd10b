package sample

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

const (
	firstUser    = 100_001
	firstProduct = 20_001
	firstOrder   = 7_300_001

	// Times inside values count from a fixed moment, so that the seed alone decides them.
	epoch = 1_767_225_600 // 2026-01-01
)

var (
	firstNames = strings.Fields("Ada Ben Chen Dara Emil Fatima Goran Hana Ines Jun Kofi Lena Mei Noor Omar Priya")
	cities     = strings.Fields("Berlin Lagos Lima Lisbon Osaka Pune Toronto 北京 上海 深圳")
	adjectives = strings.Fields("classic compact cotton folding leather linen oak slim steel travel wireless wool")
	nouns      = strings.Fields("backpack blanket bottle chair charger headphones jacket kettle lamp mug notebook sneakers")
	categories = strings.Fields("home kitchen office outdoor clothing audio gifts sale new eco")
	states     = strings.Fields("created paid packed shipped delivered returned")
	remarks    = []string{"Arrived early.", "Good value for the price.", "Smaller than it looks.", "Would buy again.", "The colour is as shown."}
)

// A shop draws names and values.
type shop struct {
	*rand.Rand
	keys    int
	savedAt time.Time
}

// between draws from low to high, both included.
func (s *shop) between(low, high int) int { return low + s.IntN(high-low+1) }

// few draws from 1 to most, mostly near 1, as the sizes of real collections are.
func (s *shop) few(most int) int { return 1 + s.IntN(1+s.IntN(1+s.IntN(most))) }

// many is the size of a big key: least, and more in a larger shop, up to a bound on memory.
func (s *shop) many(least int) int { return least + min(s.keys/4, 50_000) + s.IntN(least/20) }

func (s *shop) within(r span) time.Duration {
	return r.low + time.Duration(s.Int64N(int64(r.high-r.low)+1))
}

func (s *shop) oneOf(words []string) string { return words[s.IntN(len(words))] }

func (s *shop) hex(digits int) string {
	text := make([]byte, digits)
	for i := range text {
		text[i] = "0123456789abcdef"[s.IntN(16)]
	}
	return string(text)
}

func (s *shop) uuid() string {
	return s.hex(8) + "-" + s.hex(4) + "-4" + s.hex(3) + "-a" + s.hex(3) + "-" + s.hex(12)
}

func (s *shop) userID() int    { return firstUser + s.IntN(s.keys/6+1) }
func (s *shop) productID() int { return firstProduct + s.IntN(s.keys/20+1) }
func (s *shop) title() string  { return s.oneOf(adjectives) + " " + s.oneOf(nouns) }
func (s *shop) price() string  { return itoa(s.between(4, 240)) + ".99" }
func (s *shop) moment() int    { return epoch + s.IntN(180*24*3600) }

// rising returns a function that draws ever larger numbers, so none twice.
func (s *shop) rising(from, maxStep int) func() int {
	return func() int {
		from += s.between(1, maxStep)
		return from
	}
}

func drawn(n int, text func() string) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = text()
	}
	return texts
}

func joined(n int, sep string, text func() string) string { return strings.Join(drawn(n, text), sep) }

func itoa(n int) string { return strconv.Itoa(n) }
