package module

import "github.com/rdblens/rdblens/parser"

// A path hash is a rax from paths to hashes. It is a type of Valkey 9.2 itself, which the parser shows as:
//
//	paths*{path fields*{field value}}

type pathHashState struct {
	paths, fields int64 // that are left; and of the current path
	names         nameSketch
	packed, apart int64 // the current hash as a listpack, and its fields in a table
	isTable       bool
}

func readPathHash(r *Reader) {
	r.detail, r.value.Measured = parser.Contents, false
	r.expect("n", func(r *Reader, f []field) {
		r.note("paths", f[0].n)
		r.pathHash, r.misfit = pathHashState{paths: f[0].n}, f[0].n == 0
		nextPath(r)
	})
}

func nextPath(r *Reader) {
	const headerBytes, listpackBytes, mostPacked = 16 + 32, 7, 512 // pathHashObject and its rax
	p := &r.pathHash
	if p.paths == 0 {
		r.take(headerBytes + p.names.dictBytes(r))
		return
	}
	p.paths--
	r.expect("sn", func(r *Reader, f []field) {
		p := &r.pathHash
		p.names.add(f[0].text, f[0].n)
		p.fields, p.packed, p.apart, p.isTable = f[1].n, listpackBytes, 0, f[1].n > mostPacked
		r.value.Elements += p.fields
		r.repeat(p.fields, "ss", takePathField, endPath)
	})
}

func takePathField(r *Reader, f []field) {
	const longestPacked, entryBytes, joinedBytes = 64, 2, 6
	p := &r.pathHash
	p.isTable = p.isTable || max(f[0].n, f[1].n) > longestPacked
	p.packed += f[0].n + f[1].n + 2*entryBytes
	p.apart += r.allocation(f[0].n + f[1].n + joinedBytes)
}

func endPath(r *Reader) {
	const objectBytes, tableBytes, placeInTable = 16, 160, 14
	if p := &r.pathHash; p.isTable {
		r.take(objectBytes + tableBytes + placeInTable*p.fields + p.apart)
	} else {
		r.take(objectBytes + r.allocation(p.packed))
	}
	nextPath(r)
}
