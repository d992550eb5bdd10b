package values

import (
	"bytes"
	"encoding/json"
)

// maxWalkedBytes bounds the time that the paths of one text take, since tokens are slow to read.
const maxWalkedBytes = 64 << 10

// addJSON gives each token's bytes to its path. If the element is cut short, the
// rest is taken to be like the start, unless the cut is in a long token, which it then continues.
func (t *partTree) addJSON(e *Element, times float64) {
	head := e.Head[:min(len(e.Head), maxWalkedBytes)]
	w := jsonWalk{tree: t, decoder: json.NewDecoder(bytes.NewReader(head))}
	w.decoder.UseNumber()
	w.value(&t.root, 0)
	if unread := int64(len(head)) - w.offset; unread > w.offset {
		w.tokens = append(w.tokens, pathBytes{w.last, e.Length - w.offset})
	} else {
		times *= float64(e.Length) / float64(w.offset)
	}
	for _, token := range w.tokens {
		token.node.bytes += times * float64(token.bytes)
	}
}

// A jsonWalk notes the path of each token of a JSON text, until the text ends or breaks off.
type jsonWalk struct {
	tree    *partTree
	decoder *json.Decoder
	offset  int64
	tokens  []pathBytes
	last    *partNode
	failed  bool
}

type pathBytes struct {
	node  *partNode
	bytes int64
}

func (w *jsonWalk) value(n *partNode, depth int) {
	opening := w.token(n)
	if opening != json.Delim('{') && opening != json.Delim('[') {
		return
	}
	record := w.tree.newRecord(n)
	for !w.failed && w.decoder.More() {
		name := anyItem
		if opening == json.Delim('{') {
			token, err := w.decoder.Token() // its bytes go to its value
			text, _ := token.(string)
			name, w.failed = string(w.tree.foldName([]byte(text[:min(len(text), maxNameBytes)]))), err != nil
		}
		switch {
		case w.failed:
		case depth < maxPathDepth:
			w.value(w.tree.child(n, name, record), depth+1)
		default:
			w.value(n, depth)
		}
	}
	w.token(n)
}

func (w *jsonWalk) token(n *partNode) json.Token {
	if w.failed {
		return nil
	}
	token, err := w.decoder.Token()
	w.last, w.failed = n, err != nil
	w.tokens = append(w.tokens, pathBytes{n, w.decoder.InputOffset() - w.offset})
	w.offset = w.decoder.InputOffset()
	return token
}
