package keyname

import "bytes"

// A Glob is a compiled pattern of the KEYS command. It is safe for concurrent use.
type Glob struct {
	// runs are the parts between the stars. The first is anchored at the start
	// of a name and the last at its end; either may be empty.
	runs []run
	// matchesEmpty is a quirk of the server: "*" finds the empty name, but "**" does not.
	matchesEmpty bool
}

// CompileGlob compiles pattern as a server reads it, so there are no invalid patterns:
// a class that is never closed runs to the end, and a last backslash stands for itself.
func CompileGlob(pattern string) *Glob {
	g := &Glob{runs: make([]run, 1), matchesEmpty: pattern == "" || pattern == "*"}
	for pattern != "" {
		last := &g.runs[len(g.runs)-1]
		c := pattern[0]
		pattern = pattern[1:]
		switch {
		case c == '*':
			g.runs = append(g.runs, run{})
		case c == '?':
			last.addClass(byteSet{}.complement())
		case c == '[':
			var class byteSet
			class, pattern = cutClass(pattern)
			last.addClass(class)
		case c == '\\' && pattern != "":
			last.addByte(pattern[0])
			pattern = pattern[1:]
		default:
			last.addByte(c)
		}
	}
	return g
}

// Match reports whether KEYS would list name. At worst it takes time in
// proportion to the length of the name times that of the pattern.
func (g *Glob) Match(name []byte) bool {
	if len(name) == 0 {
		return g.matchesEmpty
	}
	first, last := &g.runs[0], &g.runs[len(g.runs)-1]
	if first == last {
		return len(name) == len(first.sets) && first.starts(name)
	}
	end := len(name) - len(last.sets)
	if end < len(first.sets) || !first.starts(name) || !last.starts(name[end:]) {
		return false
	}
	// A run's leftmost place leaves the most room for the others, so nothing is tried twice.
	name = name[len(first.sets):end]
	for i := 1; i < len(g.runs)-1; i++ {
		at := g.runs[i].index(name)
		if at < 0 {
			return false
		}
		name = name[at+len(g.runs[i].sets):]
	}
	return true
}

// A run is a part of a pattern that has no star, and so a fixed length.
type run struct {
	sets     []byteSet // what each position allows
	text     []byte    // the same as plain bytes, unless hasClass
	hasClass bool
}

func (r *run) addByte(c byte) {
	var set byteSet
	set.add(c)
	r.sets, r.text = append(r.sets, set), append(r.text, c)
}

func (r *run) addClass(class byteSet) {
	r.sets, r.hasClass = append(r.sets, class), true
}

// starts reports whether name, which is at least as long as r, starts with a match.
func (r *run) starts(name []byte) bool {
	if !r.hasClass {
		return bytes.HasPrefix(name, r.text)
	}
	for i := range r.sets {
		if !r.sets[i].has(name[i]) {
			return false
		}
	}
	return true
}

// index returns where r first matches in name, or -1.
func (r *run) index(name []byte) int {
	if !r.hasClass {
		return bytes.Index(name, r.text)
	}
	for at := range len(name) - len(r.sets) + 1 {
		if r.starts(name[at:]) {
			return at
		}
	}
	return -1
}

// cutClass reads the class that follows an opening bracket.
func cutClass(pattern string) (class byteSet, rest string) {
	negated := pattern != "" && pattern[0] == '^'
	if negated {
		pattern = pattern[1:]
	}
	for pattern != "" && pattern[0] != ']' {
		switch {
		case pattern[0] == '\\' && len(pattern) >= 2:
			class.add(pattern[1])
			pattern = pattern[2:]
		case len(pattern) >= 3 && pattern[1] == '-':
			class.addRange(pattern[0], pattern[2]) // even if that is a bracket or a backslash
			pattern = pattern[3:]
		default:
			class.add(pattern[0])
			pattern = pattern[1:]
		}
	}
	if negated {
		class = class.complement()
	}
	return class, pattern[min(1, len(pattern)):]
}

// A byteSet has a bit for each byte.
type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

// addRange adds the bytes between a and b, in either order. A server on x86
// compares them as signed, so bytes over 127 come before the others.
func (s *byteSet) addRange(a, b byte) {
	low, high := min(int8(a), int8(b)), max(int8(a), int8(b))
	for c := int(low); c <= int(high); c++ {
		s.add(byte(c))
	}
}

func (s byteSet) complement() byteSet {
	return byteSet{^s[0], ^s[1], ^s[2], ^s[3]}
}
