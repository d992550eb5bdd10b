package memory

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
)

// Modules returns the reader with which the meter follows the values of modules.
func (m *Meter) Modules() *module.Reader {
	if m.modules == nil {
		r := parseRelease(m.model.name)
		heap := &moduleHeap{m.model, raxSizer{classes: &m.model.sizeClasses}}
		m.modules = module.NewReader(module.Server{Valkey: r.product == "valkey", Major: r.major, Minor: r.minor, Heap: heap})
	}
	return m.modules
}

// moduleValue counts a value that has no model as its expanded length, which is rough.
func (m *Meter) moduleValue(e *parser.Entry) size {
	const headerBytes = 16 // moduleValue
	var understood bool
	if m.module, understood = m.modules.End(); !understood {
		m.task = sizeFromEntry
		return exact(m.model.allocation(max(e.ValueBytes, 1)))
	}
	value := size{headerBytes + m.module.Bytes, m.module.Usage}
	if m.model.naming != nameInObject {
		value.usage -= objectBytes // which the key counts, and MEMORY USAGE of a module's value does not
	}
	return value
}

// ModuleItem implements [parser.ModuleVisitor].
func (m *Meter) ModuleItem(item *parser.ModuleItem) {
	if m.task == loadModule {
		m.modules.ModuleItem(item)
	}
}

// Module returns what the module's value that was last measured holds. Only its Type, if that, is known of a rough one.
func (m *Meter) Module() module.Value { return m.module }

// Rough reports whether e, which was last measured, holds a module's value that has no model.
func (m *Meter) Rough(e *parser.Entry) bool {
	return e.Type == parser.Module && m.task != loadModule
}

// A moduleHeap implements [module.Heap].
type moduleHeap struct {
	model *Model
	dict  raxSizer
}

func (h *moduleHeap) Allocation(n int64) int64 { return h.model.allocation(n) }
func (h *moduleHeap) String(n int64) int64     { return h.model.object(&parser.Text{Len: n}).bytes }
func (h *moduleHeap) DictKey(key []byte)       { h.dict.add(key[:min(len(key), maxRaxPrefix)]) }

func (h *moduleHeap) EndDict() (bytes, reported int64) {
	const dictBytes, guessPerNode = 8, 244 // RedisModuleDict
	m, tree := h.model, h.dict.end()
	bytes = dictBytes + m.allocation(m.rax) + tree.bytes
	if m.countsModuleDicts {
		bytes += 8 // for its running size
		return bytes, bytes
	}
	return bytes, dictBytes + m.rax + guessPerNode*tree.nodes
}
