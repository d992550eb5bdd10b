package policy

import (
	"hash/crc32"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/summary"
)

// A worker holds keys to the rules, on one goroutine.
type worker struct {
	check     *Check
	separator []byte
	shaper    *keyname.Shaper
	libraries *library.Set

	declared   []counts // by number; summed when the scan is over
	discovered *family.Buffer[discoveredSums]
	stats      report.Stats // of the current key

	declaredExamples, discoveredExamples *examplePicker

	// These are nil unless expiry-storm is in force.
	expiries *summary.ExpiryCounter
	expiring *summary.ExpiryBatch
}

func newWorker(lane *scan.Lane, c *Check, expiries *summary.ExpiryCounter) *worker {
	w := &worker{
		check: c, separator: []byte(c.policy.Separator), shaper: keyname.NewShaper(c.policy.Separator), libraries: library.Distinctive(),
		declared: make([]counts, len(c.declared)), discovered: c.discovered.NewBuffer(),
		declaredExamples: c.declaredExamples.NewPicker(), discoveredExamples: c.discoveredExamples.NewPicker(),
	}
	lane.BeforeCommit(w.discovered.Prepare)
	if expiries != nil {
		w.expiries, w.expiring = expiries, expiries.NewBatch()
	}
	return w
}

func (w *worker) Add(k *scan.Key) {
	if w.expiring != nil {
		w.expiring.Add(k)
	}
	if number := w.check.matcher.First(k.Key); number >= 0 {
		w.addDeclared(k, number)
	} else {
		w.addDiscovered(k)
	}
}

func (w *worker) addDeclared(k *scan.Key, number int) {
	f := &w.check.declared[number]
	broken := f.rules.brokenBy(k, w.separator)
	if broken&namingRules != 0 && w.check.excusesNames(w.libraries.OfKey(k.Key, k.TypeName())) {
		broken &^= namingRules
	}
	if broken.Has(ruleKeyLowercase) && !f.hasCapital && !w.hasCapitalInRest(k.Key, f.restSegment) {
		broken = broken.Without(ruleKeyLowercase)
	}
	sums := &w.declared[number]
	sums.keys++
	sums.types[k.Type] = true
	sums.memory += k.Cost.Bytes
	if broken != 0 {
		sums.offenders.addKey(broken)
		w.declaredExamples.Consider(k, broken, &f.rules.ruleSettings, func() uint64 { return uint64(number) })
	}
}

// addDiscovered counts every odd name. Which capitals are in identifiers, and
// which names are a library's, is known only once the families are.
func (w *worker) addDiscovered(k *scan.Key) {
	rules := w.check.general
	broken := rules.brokenBy(k, w.separator)
	k.SetStats(&w.stats) // the very figures of a report, so that the families are the same
	sums := w.discovered.Add(k.Key, k.Type, &w.stats)
	if broken == 0 {
		return
	}
	sums.offenders.addKey(broken)
	w.discoveredExamples.Consider(k, broken, &rules.ruleSettings, func() uint64 {
		if sums.bucket == 0 {
			sums.bucket = crc32.Checksum(w.shaper.Shape(k.Key), castagnoli)
		}
		return uint64(sums.bucket)
	})
}

func (w *worker) Commit() error {
	if w.expiring != nil {
		w.expiries.Commit(w.expiring)
	}
	return w.check.discovered.Commit(w.discovered)
}

// excusesNames reports whether the naming rules pass over the keys of a layout, which may be nil.
func (c *Check) excusesNames(layout *library.Layout) bool {
	return layout != nil && !layout.NamedByApp && !c.policy.CheckLibraryNames
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)
