package module

import "github.com/rdblens/rdblens/parser"

// RedisJSON 1.0 saves each node as its kind, and then its content.
const (
	nullNode    = 0x01 // nothing
	stringNode  = 0x02 // a string
	floatNode   = 0x04 // a double
	integerNode = 0x08 // a signed number
	booleanNode = 0x10 // the string "1" or "0"
	objectNode  = 0x20 // a count, then a memberNode for each
	arrayNode   = 0x40 // a count, then a node for each
	memberNode  = 0x80 // a string, then a node
)

func (d *Document) nodeBytes(piece []byte) {
	if d.node == stringNode {
		d.putEscaped(piece)
	}
}

func (d *Document) nodeItem(item *parser.ModuleItem) {
	node, kind := d.node, kindOf(item)
	d.node = 0
	switch {
	case node == 0 && kind == 'n' && d.expectsName() == (item.Uint == memberNode):
		d.beginNode(item.Uint)
	case node == stringNode && kind == 's':
		d.putWord(`"`)
	case node == floatNode && kind == 'f':
		d.putFloat(item.Float)
	case node == integerNode && kind == 'n':
		d.putInt(int64(item.Uint))
	case node == booleanNode && kind == 's' && item.Text.Int == 1:
		d.putWord("true")
	case node == booleanNode && kind == 's':
		d.putWord("false")
	case (node == objectNode || node == arrayNode) && kind == 'n':
		d.putContainer(node == objectNode, item.Uint)
	default:
		d.state = malformed
	}
}

func (d *Document) beginNode(node uint64) {
	d.beginValue()
	switch node {
	case nullNode:
		d.putWord("null")
	case stringNode, memberNode:
		d.node, d.text = stringNode, append(d.text, '"')
	default:
		d.node = node
	}
}
