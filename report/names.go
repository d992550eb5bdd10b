package report

import "strings"

// Text from a dump has one of the types in this file, which is how --mask and --redact find it. They blank
// any plain string in a result, unless its field has the tag `redact:"safe"`, which declares that it holds nothing
// from a key. The tag `redact:"drop"` marks what quotes names, and is derived again once those are hidden.
// Other string types, such as [Status], take only their constants.

// A Pattern names a family, in printable text. In it, * stands for any bytes but the separator,
// ** for any rest of a name, and a backslash escapes *?[\ or starts \xHH.
type Pattern string

// IsRemainder reports whether the pattern ends in **.
func (p Pattern) IsRemainder() bool { return strings.HasSuffix(string(p), "**") }

// A Part is any other name from a dump, in printable text: that of a hash field, a JSON path, a consumer group, a hash tag or an index.
type Part string

// A Slot is a cluster's slot, which is 14 bits of the checksum of a key's name.
type Slot int

// A Shard is the Name of the [Source] that holds a key. In a cluster, it follows from the key's slot.
type Shard string

// A Selection is the flags that chose the keys, quoted for a shell. If it is empty, every key counts.
type Selection []string

// MaxKeyBytes is where a report cuts a key's name.
const MaxKeyBytes = 8 << 10

// A KeyName is the name of one key.
type KeyName struct {
	// Key is the name if that is valid UTF-8. Otherwise it is escaped as
	// redis-cli prints it, without the quotes, and KeyBase64 holds the bytes.
	Key       string `json:"key"`
	KeyBase64 []byte `json:"key_base64,omitempty"`
	// KeyLength is the length of the whole name, given only if the name is cut at MaxKeyBytes.
	KeyLength    int64 `json:"key_length,omitempty"`
	KeyTruncated bool  `json:"key_truncated,omitempty"`
	// KeyHidden says that a * in Key stands for hidden text. Its row then has no [Slot] and no [Shard].
	KeyHidden bool `json:"key_hidden,omitempty"`
}

// Name returns the bytes of the name, or as many as are held.
func (k *KeyName) Name() []byte {
	if k.KeyBase64 != nil {
		return k.KeyBase64
	}
	return []byte(k.Key)
}

// IsHidden reports whether some of the name is hidden.
func (k *KeyName) IsHidden() bool { return k.KeyHidden }

// HiddenText stands in a selection for a pattern that could give a name away.
const HiddenText = "<redacted>"
