package parser

// visitListpack shows the visitor a listpack that [sumListpack] has accepted, and so needs no checks.
func (d *decoder) visitListpack(lp []byte) {
	e, kind := &d.element, d.entry.Type
	for at := listpackHeader; at < len(lp)-1 && d.in.err == nil; {
		if kind == Hash {
			at = d.listpackPart(lp, at, &e.Name, Name)
		}
		at = d.listpackPart(lp, at, &e.Value, Value)
		if kind == ZSet {
			var text []byte
			var n int64
			text, n, at = listpackEntryAt(lp, at)
			e.Score = float64(n)
			if text != nil {
				e.Score = d.in.parseScore(text)
			}
		}
		d.visit(&d.in)
	}
}

// listpackPart takes the entry at lp[at] as a part of an element, and returns where it ends.
func (d *decoder) listpackPart(lp []byte, at int, t *Text, part Part) (next int) {
	text, n, next := listpackEntryAt(lp, at)
	if text == nil {
		*t = intText(n)
		d.showInt(part, n)
		return next
	}
	*t = measureText(text)
	if d.detail == Contents && len(text) > 0 {
		d.elements.Bytes(part, text)
	}
	return next
}

// listpackEntryAt returns an entry's text, or nil and its integer, and where it ends.
func listpackEntryAt(lp []byte, at int) (text []byte, n int64, next int) {
	switch first := lp[at]; {
	case first < listpackStr6:
		return nil, int64(first), at + 2
	case first < listpackInt13:
		end := at + 1 + int(first&0x3F)
		return lp[at+1 : end : end], 0, end + 1
	case first < listpackStr12:
		return nil, int13(first, lp[at+1]), at + 3
	case first < listpackStr32:
		end := at + 2 + int(first&0x0F)<<8 + int(lp[at+1])
		trailer := 1
		if end-at >= 128 {
			trailer = 2
		}
		return lp[at+2 : end : end], 0, end + trailer
	default:
		width := listpackIntWidths[first-listpackInt16]
		return nil, signedAt(lp[at+1:at+9], width), at + 2 + width
	}
}
