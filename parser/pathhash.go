package parser

// PathHashName is the Module of a path hash, a type of Valkey 9.2 that maps paths to small hashes.
// Like a module's value it has no elements that other servers know, and so a visitor gets it as items.
const PathHashName = "pathhash"

// pathHash reads: n*{path:str n*{field:str value:str}}
func (d *decoder) pathHash(*valueType) {
	c := &d.in
	d.entry.Module = PathHashName
	d.begin()
	visit, bytes := d.modules != nil && d.detail >= Lengths, int64(0)
	count := func() int64 {
		n := c.count()
		d.moduleItem = ModuleItem{Kind: ModuleUnsigned, Uint: uint64(n)}
		d.visitItem(visit)
		return n
	}
	for paths := count(); paths > 0 && c.err == nil; paths-- {
		bytes += d.moduleString(visit).size
		for texts := 2 * count(); texts > 0 && c.err == nil; texts-- {
			bytes += d.moduleString(visit).size
		}
	}
	d.add(bytes)
}
