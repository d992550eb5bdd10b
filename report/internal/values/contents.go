package values

// Contents are a key and some of its value.
type Contents struct {
	*Key
	// Elements are a sample in which large ones are likelier, in the value's order. A string is one element.
	Elements []Element
	Partial  bool // some elements are left out

	text          []byte // the names and the heads of the elements, end to end
	deflatedBytes int64  // 0 until it is known
}

// An Element is a string, item, member or field.
type Element struct {
	Name, Head []byte
	Length     int64   // of the value, which Head is the start of
	StandsFor  float64 // the number of its key's elements that it represents
}

func (e *Element) bytes() int64 { return int64(len(e.Name)) + e.Length }

func (e *Element) longestText() int64 { return max(int64(len(e.Name)), e.Length) }

// What Contents and an Element take of a budget beside their bytes. The first
// stands for the time that it takes to deflate even a short value, as much as for memory.
const (
	contentsOverhead = 1 << 10
	elementOverhead  = 64
)

func (c *Contents) size() int {
	return contentsOverhead + len(c.Name) + len(c.text) + elementOverhead*len(c.Elements)
}

// Field returns the start of the value of a hash's field, if the sample has it.
func (c *Contents) Field(name string) (head []byte, ok bool) {
	for _, e := range c.Elements {
		if string(e.Name) == name {
			return e.Head, true
		}
	}
	return nil, false
}
