package memory

// An Encoding is how a server holds a value. Every Encoding is below 32.
type Encoding uint8

const (
	raw Encoding = iota
	integer
	embstr
	ziplist
	listpack
	listpackEx
	intset
	hashtable
	skiplist
	quicklist
	stream
	slicedArray
	templateListpack
	templateArray
	btree
	pathHash
)

var encodingNames = [...]string{
	raw: "raw", integer: "int", embstr: "embstr",
	ziplist: "ziplist", listpack: "listpack", listpackEx: "listpackex", intset: "intset",
	hashtable: "hashtable", skiplist: "skiplist", quicklist: "quicklist",
	stream: "stream", slicedArray: "sliced-array",
	templateListpack: "template-listpack", templateArray: "template-array", btree: "btree", pathHash: "pathhash",
}

// String returns what OBJECT ENCODING replies.
func (e Encoding) String() string {
	if int(e) >= len(encodingNames) {
		return "unknown"
	}
	return encodingNames[e]
}
