package report

// Values describe the inside of a family's values, from a sample.
type Values struct {
	// Format is that of a string, or of a collection's items, members and field values.
	Format ValueFormat `json:"format"`
	Parts  []ValuePart `json:"parts"` // heaviest first
	// CompressedShare is the size of the values after deflate, as a share of their size now.
	CompressedShare float64 `json:"compressed_share"`
	// DuplicateShare is the share of the bytes of strings that repeat another key's whole value.
	DuplicateShare float64 `json:"duplicate_share"`
}

// A ValuePart is a hash field, a stream field or a JSON path, with identifiers folded to *.
type ValuePart struct {
	Name  Part    `json:"name"`
	Share float64 `json:"share"` // of the family's value bytes
	// SampledKeys counts the keys in the sample that have the part.
	SampledKeys int64 `json:"sampled_keys"`
}

// A ValueFormat is how a value is encoded, as far as its bytes tell.
type ValueFormat string

// The formats.
const (
	FormatJSON        ValueFormat = "json"
	FormatInteger     ValueFormat = "integer"
	FormatText        ValueFormat = "text"
	FormatGzip        ValueFormat = "gzip"
	FormatZlib        ValueFormat = "zlib"
	FormatZstd        ValueFormat = "zstd"
	FormatLZ4         ValueFormat = "lz4"
	FormatSnappy      ValueFormat = "snappy"
	FormatJava        ValueFormat = "java"
	FormatPHP         ValueFormat = "php"
	FormatPickle      ValueFormat = "pickle"
	FormatMarshal     ValueFormat = "marshal"
	FormatMsgpack     ValueFormat = "msgpack"
	FormatHyperLogLog ValueFormat = "hyperloglog"
	FormatBinary      ValueFormat = "binary"
	FormatMixed       ValueFormat = "mixed" // of a family in which no format has most of the bytes
)

// MayBeBits reports whether the format leaves open that some values are bitmaps or HyperLogLogs. V may be nil.
func (v *Values) MayBeBits() bool {
	return v != nil && (v.Format == FormatBinary || v.Format == FormatHyperLogLog || v.Format == FormatMixed)
}
