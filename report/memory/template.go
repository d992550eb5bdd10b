package memory

import "github.com/rdblens/rdblens/parser"

// From Redis 8.10, hashes with the same fields can share a template of their names, and keep only their values.

// beginTemplated starts a hash that is a listpack of its values, or an array of them.
func (m *Meter) beginTemplated(e *parser.Entry) parser.Detail {
	m.task, m.templated = loadTemplated, size{}
	if e.PackedBytes > 0 {
		return parser.Skip
	}
	return parser.Lengths
}

// templatedHash leaves out the key's share of its template, which MEMORY USAGE adds.
func (m *Meter) templatedHash(e *parser.Entry) (size, Encoding) {
	const arrayBytes = 16 // hashTemplateArray
	if e.PackedBytes > 0 {
		return m.model.blob(e.PackedBytes), templateListpack
	}
	return m.model.structOf(arrayBytes + pointerBytes*e.Elements).plus(m.templated), templateArray
}

// TemplateBytes estimates what a dump's templates take. They belong to no key.
func (m *Model) TemplateBytes(info parser.Info) int64 {
	const perTemplate, perField = 128, pointerBytes + 6 // hashTemplate and its place in two tables; an sds and its rounding
	if !m.templatesHashes {
		return 0
	}
	return perTemplate*info.Templates + perField*info.TemplateFields + info.TemplateBytes
}
