package scan

import "github.com/rdblens/rdblens/report"

// NameOf returns a copy of a name as a result holds it, cut at [report.MaxKeyBytes].
func NameOf(name []byte) (k report.KeyName) {
	cut := cutName(name)
	if len(cut) < len(name) {
		k.KeyLength, k.KeyTruncated = int64(len(name)), true
	}
	k.Key, k.KeyBase64 = Spell(cut)
	return k
}
