package keyname

import (
	"strconv"
	"sync"
)

// TagForSlot returns the least positive number whose digits, as a hash tag, lie in the slot of name.
func TagForSlot(name []byte) int {
	return int(tags()[Slot(name)])
}

var tags = sync.OnceValue(func() *[Slots]int32 {
	var bySlot [Slots]int32
	var digits []byte
	for n, missing := int32(1), len(bySlot); missing > 0; n++ {
		digits = strconv.AppendInt(digits[:0], int64(n), 10)
		if slot := Slot(digits); bySlot[slot] == 0 {
			bySlot[slot] = n
			missing--
		}
	}
	return &bySlot
})
