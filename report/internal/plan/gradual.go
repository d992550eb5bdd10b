package plan

import (
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

func isShrinkable(k *scan.Key) bool {
	switch k.Type {
	case parser.List, parser.Set, parser.ZSet, parser.Hash, parser.Stream:
		return k.Big && k.Elements > 1
	default:
		return false
	}
}

// elementsPerStep returns how many elements to remove at a time: a batch, or fewer if they are large.
func elementsPerStep(k *scan.Key, batch int) int64 {
	const stepBytes = 1 << 20
	elementBytes := max(1, k.ValueBytes/k.Elements)
	return max(1, min(int64(batch), stepBytes/elementBytes))
}

// shrinkStep is the step of a gradual delete, which takes several even for a key of few elements.
func shrinkStep(k *scan.Key, batch int) int64 {
	const leastSteps = 4
	return max(1, min(elementsPerStep(k, batch), k.Elements/leastSteps))
}

// temporaryName returns the name under which a key shrinks. It is in the key's
// slot, as RENAME demands, and if possible keeps its prefix, which ACLs go by.
func temporaryName(name []byte) []byte {
	mark := []byte(":rdblens-deleting{" + strconv.Itoa(keyname.TagForSlot(name)) + "}")
	if temporary := slices.Concat(name, mark); keyname.Slot(temporary) == keyname.Slot(name) {
		return temporary
	}
	return slices.Concat(mark, name) // the name has a brace that spoils any later tag
}
