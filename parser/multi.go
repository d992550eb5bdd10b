package parser

import "slices"

// MultiVisitor returns a Visitor that serves all the given ones, in order. Each
// gets just the calls that it would get alone, those of the optional interfaces included.
func MultiVisitor(visitors ...Visitor) Visitor {
	if len(visitors) == 1 {
		return visitors[0]
	}
	var members []member
	for _, v := range visitors {
		if joined, ok := v.(interface{ joined() []member }); ok {
			members = append(members, joined.joined()...) // saves a call for every element
		} else {
			members = append(members, newMember(v, nil))
		}
	}
	return newMulti(members)
}

// FilterVisitor returns a Visitor that shows v only the keys which pass the
// test. The test sees an entry as [Visitor.Begin] does.
func FilterVisitor(v Visitor, test func(*Entry) bool) Visitor {
	return newMulti([]member{newMember(v, test)})
}

// A member is one visitor of a multi.
type member struct {
	Visitor
	streams StreamVisitor // the Visitor, if it is one
	modules ModuleVisitor
	records RecordVisitor
	test    func(*Entry) bool // nil passes every key

	// For the current key.
	passed      bool
	detail      Detail
	wantsRecord bool
}

func newMember(v Visitor, test func(*Entry) bool) member {
	m := member{Visitor: v, test: test}
	m.streams, _ = v.(StreamVisitor)
	m.modules, _ = v.(ModuleVisitor)
	m.records, _ = v.(RecordVisitor)
	return m
}

// newMulti returns a RecordVisitor only if a member is one, since that slows the decoder.
func newMulti(members []member) Visitor {
	if slices.ContainsFunc(members, func(m member) bool { return m.records != nil }) {
		return &recordMulti{multi{members}}
	}
	return &multi{members}
}

type multi struct {
	members []member
}

func (v *multi) joined() []member { return v.members }

func (v *multi) Begin(e *Entry) Detail {
	most := Skip
	for i := range v.members {
		m := &v.members[i]
		m.passed, m.detail = m.test == nil || m.test(e), Skip
		if m.passed {
			m.detail = m.Begin(e)
		}
		if e.Type == Module && m.modules == nil {
			m.detail = Skip
		}
		most = max(most, m.detail)
	}
	return most
}

// elementVisitor returns v, or the one member of it that wants the current key's elements, which saves a call for each.
func elementVisitor(v Visitor) Visitor {
	several, ok := v.(*multi)
	if !ok {
		return v
	}
	var only Visitor
	for i := range several.members {
		if m := &several.members[i]; m.detail >= Lengths && only != nil {
			return v
		} else if m.detail >= Lengths {
			only = m.Visitor
		}
	}
	return elementVisitor(only)
}

func (v *multi) Bytes(part Part, piece []byte) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Contents {
			m.Bytes(part, piece)
		}
	}
}

func (v *multi) Element(e *Element) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Lengths {
			m.Element(e)
		}
	}
}

func (v *multi) Node(n *Node) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline {
			m.Node(n)
		}
	}
}

func (v *multi) Group(g *Group) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline {
			m.Group(g)
		}
	}
}

func (v *multi) Consumer(c *Consumer) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline {
			m.Consumer(c)
		}
	}
}

func (v *multi) Pending(id StreamID) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline {
			m.Pending(id)
		}
	}
}

func (v *multi) StreamState(s *StreamState) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline && m.streams != nil {
			m.streams.StreamState(s)
		}
	}
}

func (v *multi) Delivery(d *Delivery) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Outline && m.streams != nil {
			m.streams.Delivery(d)
		}
	}
}

func (v *multi) ModuleItem(item *ModuleItem) {
	for i := range v.members {
		if m := &v.members[i]; m.detail >= Lengths {
			m.modules.ModuleItem(item)
		}
	}
}

type recordMulti struct {
	multi
}

func (v *recordMulti) BeginRecord(e *Entry, head *RecordHead) (wanted bool) {
	for i := range v.members {
		m := &v.members[i]
		m.wantsRecord = m.passed && m.records != nil && m.records.BeginRecord(e, head)
		wanted = wanted || m.wantsRecord
	}
	return wanted
}

func (v *recordMulti) RecordValue(piece []byte) {
	for i := range v.members {
		if m := &v.members[i]; m.wantsRecord {
			m.records.RecordValue(piece)
		}
	}
}

func (v *recordMulti) DumpRecord(r *DumpRecord) {
	for i := range v.members {
		if m := &v.members[i]; m.records != nil {
			m.records.DumpRecord(r)
		}
	}
}
