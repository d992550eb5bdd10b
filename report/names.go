package report

// Text from a dump has one of the types in this file. That is how it is hidden under --mask and --redact.

// A Pattern names a family, in printable text. In it, * stands for any bytes but the separator,
// ** for any rest of a name, and a backslash escapes *?[\ or starts \xHH.
type Pattern = string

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
	// KeyHidden says that a * in Key stands for hidden text. Its row then has no slot and no source.
	KeyHidden bool `json:"key_hidden,omitempty"`
}

// Name returns the bytes of the name, or as many as are held.
func (k *KeyName) Name() []byte {
	if k.KeyBase64 != nil {
		return k.KeyBase64
	}
	return []byte(k.Key)
}

// HiddenText stands in a selection for a pattern that could give a name away.
const HiddenText = "<redacted>"
