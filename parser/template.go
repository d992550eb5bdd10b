package parser

import (
	"fmt"
	"strconv"
	"sync"
)

// templates holds the hash templates of RDB 15, with which hashes that have the
// same fields store only their values. The framer adds while batches look up.
type templates struct {
	mu    sync.RWMutex
	byID  map[uint64]*fieldNames
	bytes int64
}

// template reads: id:len n*{field:str}
func (d *decoder) template() {
	const templateOverhead = 64
	c, t := &d.in, &d.templates
	id, names := c.length(), new(fieldNames)
	d.recorder.nameDumpRecord(strconv.AppendUint(d.digits[:0], id, 10))
	d.templateFields(names)
	d.note(func(info *Info) {
		info.Templates++
		info.TemplateFields += int64(len(names.ends))
		info.TemplateBytes += int64(len(names.text))
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if c.err != nil || t.byID[id] != nil {
		return
	}
	if t.bytes+names.bytes() > maxNameBytes {
		c.fail(errTooManyFields)
		return
	}
	if t.byID == nil {
		t.byID = map[uint64]*fieldNames{}
	}
	t.byID[id], t.bytes = names, t.bytes+names.bytes()+templateOverhead
}

// templateFields reads: n*{field:str}
func (d *decoder) templateFields(names *fieldNames) {
	c := &d.in
	for n := c.count(); n > 0 && c.err == nil; n-- {
		names.text = d.appendStr(names.text, c.str())
		names.end()
		if names.bytes() > maxNameBytes {
			c.fail(errTooManyFields)
		}
	}
}

func (d *decoder) templateByID(c *cursor, id uint64) *fieldNames {
	d.templates.mu.RLock()
	defer d.templates.mu.RUnlock()
	names := d.templates.byID[id]
	if names == nil {
		c.corrupt(fmt.Sprintf("no hash template %d comes before it", id))
		return new(fieldNames)
	}
	return names
}

// templatedHash reads id:len and then a str for each field of that template, or a listpack of the same.
func (d *decoder) templatedHash(t *valueType) {
	if t.packsValues {
		d.packedValues(nil)
	} else {
		d.plainValues(d.templateByID(&d.in, d.in.length()))
	}
}

// hashWithOwnTemplate reads the form that DUMP gives, and that an append-only file restores. The
// values follow their names, which are 0:len and a listpack, or 1:len n*{field:str}.
func (d *decoder) hashWithOwnTemplate(t *valueType) {
	names := new(fieldNames)
	if d.in.length() == 0 {
		p := d.openListpack()
		for p.next() {
			names.addEntry(p)
		}
		d.close()
	} else {
		d.templateFields(names)
	}
	if t.packsValues {
		d.packedValues(names)
	} else {
		d.plainValues(names)
	}
}

func (d *decoder) openListpack() *container {
	s := d.in.str()
	d.packed.reset(d.open(s), Listpack, s.size)
	d.entry.PackedBytes = s.size
	return &d.packed
}

func (d *decoder) plainValues(names *fieldNames) {
	c, e := &d.in, &d.element
	d.entry.Templated, d.entry.PackedBytes = true, 0
	d.beginWith(int64(len(names.ends)))
	for i := 0; i < len(names.ends) && c.err == nil; i++ {
		d.sharedName(names, i)
		d.text(&e.Value, Value)
		d.add(e.Name.Len + e.Value.Len)
		d.visit(c)
	}
}

// packedValues takes the names from the template that the listpack starts with, if it is given none.
func (d *decoder) packedValues(names *fieldNames) {
	p, e := d.openListpack(), &d.element
	if id := uint64(p.number()); names == nil {
		names = d.templateByID(p.c, id)
	}
	d.entry.Templated = true
	d.beginWith(int64(len(names.ends)))
	for i := 0; i < len(names.ends) && p.c.err == nil; i++ {
		d.sharedName(names, i)
		p.another()
		d.part(&e.Value, Value)
		d.add(e.Name.Len + e.Value.Len)
		d.visit(p.c)
	}
	if p.next() {
		p.c.corrupt("it has more values than its template has fields")
	}
	d.close()
}
