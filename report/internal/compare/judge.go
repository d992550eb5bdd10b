package compare

import (
	"github.com/rdblens/rdblens/report"
)

// An outcome is what became of a key or an element. Of one that has changed, it is a set of the last three.
type outcome uint8

const (
	same outcome = 0
	// expired is on neither side by the later save.
	expired outcome = 1 << iota
	removed
	added
	changedType
	changedValue
	changedTTL
)

// A judge compares the sides of pairs.
type judge struct {
	// expiredBefore is the end of the second of the later save, since a dump gives no finer time.
	expiredBefore int64
	toleranceMs   uint64
}

func (j *judge) sameExpiry(a, b int64) bool {
	return a == b || max(a, b) != never && uint64(max(a, b)-min(a, b)) <= j.toleranceMs
}

// alive reports on which sides a server would have the pair at the later save.
func (j *judge) alive(p *pair) (inOld, inNew bool) {
	before, after := p.sides[Old].expiresAt, p.sides[New].expiresAt
	inOld, inNew = p.items[Old] > 0 && before >= j.expiredBefore, p.items[New] > 0 && after >= j.expiredBefore
	if inOld != inNew && p.items[Old] > 0 && p.items[New] > 0 && j.sameExpiry(before, after) {
		return false, false // the save fell between two times that count as one
	}
	return inOld, inNew
}

func (j *judge) outcomeOf(p *pair) (o outcome) {
	switch inOld, inNew := j.alive(p); {
	case !inOld && !inNew:
		return expired
	case !inNew:
		return removed
	case !inOld:
		return added
	}
	before, after := &p.sides[Old], &p.sides[New]
	switch {
	case before.kind != after.kind:
		o = changedType
	case before.digest != after.digest:
		o = changedValue
	case p.marks&hasLoneFieldTTL != 0: // both sides have the field, or the digests would differ
		o = changedTTL
	}
	if p.marks&hasFieldTTLChange != 0 || !j.sameExpiry(before.expiresAt, after.expiresAt) {
		o |= changedTTL
	}
	return o
}

// correct appends what the TTLs of one field mean for its key. A field that has expired leaves the digest.
func (j *judge) correct(items []byte, field *pair) []byte {
	correction := item{id: digestAt(field.name), marks: isCorrection, contents: contents{expiresAt: never}}
	inOld, inNew := j.alive(field)
	for side, alive := range [...]bool{Old: inOld, New: inNew} {
		if !alive && field.items[side] > 0 {
			gone := correction
			gone.side, gone.digest, gone.elements = KeySide(side), field.sides[side].digest.negated(), -1
			items = gone.append(items)
		}
	}
	switch {
	case inOld != inNew:
		correction.marks |= hasLoneFieldTTL
	case inOld && !j.sameExpiry(field.sides[Old].expiresAt, field.sides[New].expiresAt):
		correction.marks |= hasFieldTTLChange
	default:
		return items
	}
	return correction.append(items)
}

// differences has one for each outcome that is a difference.
var differences = func() (all [2 * changedTTL]report.Difference) {
	for o := changedType; int(o) < len(all); o += changedType {
		all[o].Status = report.StatusChanged
		for i, aspect := range []report.Aspect{report.AspectType, report.AspectValue, report.AspectTTL} {
			if o&(changedType<<i) != 0 {
				all[o].Changes = append(all[o].Changes, aspect)
			}
		}
	}
	all[removed] = report.Difference{Status: report.StatusRemoved, Changes: []report.Aspect{}}
	all[added] = report.Difference{Status: report.StatusAdded, Changes: []report.Aspect{}}
	return all
}()

func (o outcome) countIn(t *report.Tally) {
	switch o {
	case expired:
	case same:
		t.Same++
	case removed:
		t.Removed++
	case added:
		t.Added++
	default:
		t.Changed++
	}
}
