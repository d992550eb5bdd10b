package parser

import (
	"fmt"
	"math"
	"slices"
)

// maxModules bounds the names that are remembered. A server has a handful.
const maxModules = 256

// A ModuleVisitor sees inside the values of modules, from the Detail Lengths on.
type ModuleVisitor interface {
	Visitor
	// ModuleItem passes the next thing that the module saved. With the Detail
	// Contents, a string has come through Bytes just before, as a Value.
	ModuleItem(item *ModuleItem)
}

// A ModuleItem is one number or string of a module's value. Only the module knows what it means.
type ModuleItem struct {
	Kind  ModuleItemKind
	Uint  uint64  // of a ModuleUnsigned, or of a ModuleSigned in two's complement
	Float float64 // of a ModuleFloat or a ModuleDouble
	Text  Text    // of a ModuleString
}

// A ModuleItemKind is the tag that precedes an item in the dump.
type ModuleItemKind uint8

// The kinds of item. Servers save signed numbers as ModuleUnsigned too.
const (
	ModuleSigned   ModuleItemKind = 1
	ModuleUnsigned ModuleItemKind = 2
	ModuleFloat    ModuleItemKind = 3
	ModuleDouble   ModuleItemKind = 4
	ModuleString   ModuleItemKind = 5
)

// moduleValue reads: id:len body
func (d *decoder) moduleValue(*valueType) {
	c, e := &d.in, &d.entry
	start := c.offset()
	id := c.length()
	e.Module, e.ModuleVersion = d.moduleName(id), uint16(id&1023)
	d.begin()
	growth := d.moduleBody(d.modules != nil && d.detail >= Lengths)
	d.add(c.offset() - start + growth)
}

// moduleAux reads a module's own data: id:len 02 when:len body
func (d *decoder) moduleAux() {
	const afterKeys = 2
	c := &d.in
	name := d.moduleName(c.length())
	d.recorder.nameDumpRecord([]byte(name))
	c.length()
	when := c.length()
	if d.recorder != nil {
		d.recorder.dumpRecord.AfterKeys = when == afterKeys
	}
	var indexes []Index
	if finder := newIndexFinder(name); finder != nil && d.info != nil {
		indexes = d.findIndexes(finder)
	} else {
		d.skipModuleBody()
	}
	d.note(func(info *Info) {
		if len(info.Modules) < maxModules && !slices.Contains(info.Modules, name) {
			info.Modules = append(info.Modules, name)
		}
		info.Indexes = append(info.Indexes, indexes[:min(len(indexes), maxIndexes-len(info.Indexes))]...)
	})
}

// findIndexes reads the body of a search module's data.
func (d *decoder) findIndexes(finder indexFinder) (found []Index) {
	buffer := make([]byte, 0, maxDefinitionText)
	for d.nextItem() {
		var text []byte
		if d.moduleItem.Kind == ModuleString {
			text, _ = d.shortStr(buffer)
		}
		if len(found) <= maxIndexes {
			found = finder.item(&d.moduleItem, text, found)
		}
	}
	return found
}

// moduleName spells out an ID: nine 6-bit characters, then a 10-bit version.
func (d *decoder) moduleName(id uint64) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	if name, ok := d.moduleNames[id]; ok {
		return name
	}
	var name [9]byte
	for i := range name {
		name[i] = alphabet[id>>(58-6*i)&63]
	}
	if d.moduleNames == nil || len(d.moduleNames) == maxModules {
		d.moduleNames = map[uint64]string{}
	}
	d.moduleNames[id] = string(name[:])
	return d.moduleNames[id]
}

func (d *decoder) skipModuleBody() { d.moduleBody(false) }

// moduleBody reads: {tag:len payload}... 0
// It returns how much longer the body would be with no string compressed.
func (d *decoder) moduleBody(visit bool) (growth int64) {
	for d.nextItem() {
		if d.moduleItem.Kind != ModuleString {
			d.visitItem(visit)
		} else if s := d.moduleString(visit); s.form == lzfStr {
			growth += s.size - s.stored
		}
	}
	return growth
}

// nextItem reads an item, but only the tag of a string. It returns false at the end of the body.
func (d *decoder) nextItem() bool {
	c, item := &d.in, &d.moduleItem
	tag := c.length() // a failed cursor reads 0 too
	if tag > uint64(ModuleString) {
		c.corrupt(fmt.Sprintf("module data has the tag %d", tag))
		return false
	}
	*item = ModuleItem{Kind: ModuleItemKind(tag)}
	switch item.Kind {
	case ModuleSigned, ModuleUnsigned:
		item.Uint = c.length()
	case ModuleFloat:
		item.Float = float64(math.Float32frombits(c.u32()))
	case ModuleDouble:
		item.Float = math.Float64frombits(c.u64())
	}
	return tag != 0
}

// moduleString reads a str as an item, and returns its head.
func (d *decoder) moduleString(visit bool) str {
	s := d.in.str()
	if !visit {
		d.in.skip(s.stored)
		return s
	}
	d.moduleItem = ModuleItem{Kind: ModuleString}
	d.textOf(s, &d.moduleItem.Text, Value)
	d.visitItem(true)
	return s
}

func (d *decoder) visitItem(visit bool) {
	if visit && d.in.err == nil {
		d.modules.ModuleItem(&d.moduleItem)
	}
}
