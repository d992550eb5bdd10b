package redact

import (
	"reflect"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// facts hides the names that commands are written from.
func (n *Names) facts(f *report.AdviceFacts) {
	key, group := f.Key, f.Group
	n.walkFields(reflect.ValueOf(f).Elem())
	f.Key, f.Group = key, group
	if name := report.Part(unquote(group)); n.part(name, 0) != name {
		f.Group, f.KeyHidden = text.Printable(string(n.part(name, 0))), true
	}
	if shown, hidden := n.Name(unquote(key)); key != "" && hidden {
		f.Key, f.KeyHidden = text.Printable(shown), true
	}
}

// unquote undoes [text.Quote]. Other text, such as a name that is hidden already, stays as it is.
func unquote(word string) []byte {
	inner, isQuoted := strings.CutPrefix(word, `"`)
	name, err := text.Unescape(strings.TrimSuffix(inner, `"`))
	if !isQuoted || err != nil {
		return []byte(word)
	}
	return name
}
