package aof

import (
	"cmp"
	"slices"
	"strings"
)

// sortOptions are those of SORT, which a server logs only if it stores its result.
type sortOptions struct {
	store, by          *string
	gets               []string
	offset, count      int64
	isAlpha, isReverse bool
}

func parseSort(c *call) sortOptions {
	o := sortOptions{count: -1}
	for c.more() {
		switch option := c.oneOf("ASC", "DESC", "ALPHA", "LIMIT", "STORE", "BY", "GET"); option {
		case "ASC", "DESC":
			o.isReverse = option == "DESC"
		case "ALPHA":
			o.isAlpha = true
		case "LIMIT":
			o.offset, o.count = c.int(), c.int()
		case "STORE":
			o.store = new(c.word())
		case "BY":
			o.by = new(c.word())
		case "GET":
			o.gets = append(o.gets, c.word())
		default:
			c.fail()
		}
	}
	return o
}

func sortKeys(dst, words []string) []string {
	if o := parseSort(&call{rest: words[2:]}); o.store != nil {
		return append(dst, words[1], *o.store)
	}
	return append(dst, words[1])
}

// A sortPattern makes the name of a key, and perhaps of a field, from an element: user:*->age.
type sortPattern struct {
	prefix, suffix, field string
}

func parseSortPattern(text string) (p sortPattern, ok bool) {
	p.prefix, p.suffix, ok = strings.Cut(text, "*")
	if suffix, field, _ := strings.Cut(p.suffix, "->"); field != "" {
		p.suffix, p.field = suffix, field
	}
	return p, ok
}

func (o *sortOptions) patterns() (patterns []sortPattern) {
	for _, text := range append([]string{*cmp.Or(o.by, new(""))}, o.gets...) {
		if p, ok := parseSortPattern(text); ok {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// lookUp returns what a pattern gives for an element.
func (c *call) lookUp(pattern, element string) (string, bool) {
	p, ok := parseSortPattern(pattern)
	if !ok {
		return element, pattern == "#"
	}
	name := key{c.space, p.prefix + element + p.suffix}
	switch v := c.read(cmp.Or(c.find(name), c.absent(name))).(type) {
	case *byteString:
		return string(v.bytes), p.field == ""
	case *hash:
		if f := v.fields[p.field]; f != nil && p.field != "" {
			return f.value, true
		}
	}
	return "", false
}

func sortStore(c *call) {
	source, o := c.read(c.key()), parseSort(c)
	var elements []string
	sorts := o.by == nil || strings.Contains(*o.by, "*")
	switch v := source.(type) {
	case nil:
	case *list:
		elements = slices.Clone(v.items())
	case set:
		elements = v.sorted() // which a server does even if it is told not to sort
	case *zset:
		for _, s := range v.sorted() {
			elements = append(elements, s.member)
		}
	default:
		return
	}
	if o.store == nil || sorts && !c.sort(elements, &o) {
		return
	}
	if !sorts && o.isReverse {
		slices.Reverse(elements)
	}
	if len(o.gets) == 0 {
		o.gets = []string{"#"}
	}
	result := newList()
	from, to := limitRange(o.offset, o.count, len(elements))
	for _, element := range elements[from:to] {
		for _, pattern := range o.gets {
			item, ok := c.lookUp(pattern, element)
			if !ok {
				item = ""
			}
			result.push(right, item)
		}
	}
	c.store(c.use(key{c.space, *o.store}), result)
}

// sort reports whether it could, which it cannot if a weight is no number.
func (c *call) sort(elements []string, o *sortOptions) bool {
	type row struct {
		scored
		element string
	}
	rows := make([]row, len(elements))
	for i, element := range elements {
		weight, found := c.lookUp(*cmp.Or(o.by, new("#")), element)
		rows[i] = row{scored{0, element}, element}
		switch {
		case o.isAlpha && found:
			rows[i].scored = scored{1, weight}
		case o.isAlpha:
			rows[i].scored = scored{}
		case found:
			number, _, _ := strings.Cut(weight, "\x00") // a server reads it as a string of C
			score, ok := parseFloat(cmp.Or(strings.TrimSpace(number), "0"))
			if !ok {
				c.fail() // it logs only a SORT that it could carry out
				return false
			}
			rows[i].score = score
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		if o.isReverse {
			a, b = b, a
		}
		return a.compare(b.scored)
	})
	for i := range rows {
		elements[i] = rows[i].element
	}
	return true
}
