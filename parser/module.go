package parser

import (
	"fmt"
	"math"
)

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
	d.recorder.nameDumpRecord([]byte(d.moduleName(c.length())))
	c.length()
	when := c.length()
	if d.recorder != nil {
		d.recorder.dumpRecord.AfterKeys = when == afterKeys
	}
	d.skipModuleBody()
}

// moduleName spells out an ID: nine 6-bit characters, then a 10-bit version.
func (d *decoder) moduleName(id uint64) string {
	const (
		alphabet   = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
		remembered = 256
	)
	if name, ok := d.moduleNames[id]; ok {
		return name
	}
	var name [9]byte
	for i := range name {
		name[i] = alphabet[id>>(58-6*i)&63]
	}
	if d.moduleNames == nil || len(d.moduleNames) == remembered {
		d.moduleNames = map[uint64]string{}
	}
	d.moduleNames[id] = string(name[:])
	return d.moduleNames[id]
}

func (d *decoder) skipModuleBody() { d.moduleBody(false) }

// moduleBody reads: {tag:len payload}... 0
// It returns how much longer the body would be with no string compressed.
func (d *decoder) moduleBody(visit bool) (growth int64) {
	c, item := &d.in, &d.moduleItem
	for tag := c.length(); tag != 0; tag = c.length() { // a failed cursor reads 0 too
		if tag > uint64(ModuleString) {
			c.corrupt(fmt.Sprintf("module data has the tag %d", tag))
			return 0
		}
		*item = ModuleItem{Kind: ModuleItemKind(tag)}
		switch item.Kind {
		case ModuleSigned, ModuleUnsigned:
			item.Uint = c.length()
		case ModuleFloat:
			item.Float = float64(math.Float32frombits(c.u32()))
		case ModuleDouble:
			item.Float = math.Float64frombits(c.u64())
		case ModuleString:
			s := c.str()
			if s.form == lzfStr {
				growth += s.size - s.stored
			}
			if visit {
				d.textOf(s, &item.Text, Value)
			} else {
				c.skip(s.stored)
			}
		}
		if visit && c.err == nil {
			d.modules.ModuleItem(item)
		}
	}
	return growth
}
