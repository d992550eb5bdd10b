package module

import (
	"cmp"
	"regexp"
	"slices"
)

// A Path sums the values at one place in a document. It stands for every index of an array, and for
// every member whose name looks like an ID. Its Path has names from the dump.
type Path struct {
	Path    string // as JSONPath spells it, such as $.items[*].sku
	Values  int64
	Bytes   int64 // allocated for them, and for all that they contain
	Longest int64 // the elements of the largest array or object among them
}

// maxPaths bounds a pathTable. Further places count only as part of those that contain them.
const maxPaths = 4096

// A pathTable follows the place of each value. A nil table does nothing.
type pathTable struct {
	byPath map[string]*Path
	open   []openPath // one for each level, of the value that comes next there
	text   []byte
}

type openPath struct {
	*Path       // nil past the bound
	start int64 // the document's size before the value
}

// KeepPaths makes the Reader follow the paths of documents, which is slow.
func (r *Reader) KeepPaths() { r.document.paths = new(pathTable) }

// Paths returns those of the document that has ended, largest first. The first is its root.
func (r *Reader) Paths() []Path {
	if !r.document.isOpen || r.document.paths == nil {
		return nil
	}
	var paths []Path
	for _, p := range r.document.paths.byPath {
		if p.Values > 0 {
			paths = append(paths, *p)
		}
	}
	slices.SortFunc(paths, func(a, b Path) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path)) })
	return paths
}

func (t *pathTable) begin() {
	if t != nil {
		root := &Path{Path: "$"}
		t.byPath, t.open = map[string]*Path{root.Path: root}, append(t.open[:0], openPath{Path: root})
	}
}

func (t *pathTable) enter(isObject bool, bytes int64) {
	if t != nil {
		t.open = append(t.open, openPath{})
		if !isObject {
			t.moveTo("[*]", nil, "", bytes)
		}
	}
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (t *pathTable) member(name []byte, isID bool, bytes int64) {
	switch {
	case t == nil || len(t.open) == 1:
	case isID:
		t.moveTo(".*", nil, "", bytes)
	case plainName.Match(name):
		t.moveTo(".", name, "", bytes)
	default:
		t.moveTo(`["`, name, `"]`, bytes)
	}
}

// moveTo sets the place of the next value in the innermost container.
func (t *pathTable) moveTo(before string, name []byte, after string, bytes int64) {
	const longestPath = 512
	parent, next := t.open[len(t.open)-2].Path, &t.open[len(t.open)-1]
	if *next = (openPath{start: bytes}); parent == nil || len(parent.Path) > longestPath {
		return
	}
	t.text = append(append(append(append(t.text[:0], parent.Path...), before...), name...), after...)
	if next.Path = t.byPath[string(t.text)]; next.Path == nil && len(t.byPath) < maxPaths {
		next.Path = &Path{Path: string(t.text)}
		t.byPath[next.Path.Path] = next.Path
	}
}

func (t *pathTable) leave(length int64) {
	if t == nil {
		return
	}
	t.open = t.open[:len(t.open)-1]
	if p := t.open[len(t.open)-1].Path; p != nil {
		p.Longest = max(p.Longest, length)
	}
}

func (t *pathTable) endValue(bytes int64) {
	if t == nil {
		return
	}
	if p := &t.open[len(t.open)-1]; p.Path != nil {
		p.Values++
		p.Bytes += bytes - p.start
		p.start = bytes
	}
}
