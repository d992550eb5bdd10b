package keyname

import "bytes"

// Captures returns what each * stands for in name, or nothing unless name matches. A final ** captures nothing.
func (p *Pattern) Captures(name []byte) [][]byte {
	if p.matchSegments(name) {
		return p.captures(name)
	}
	if !p.Match(name) {
		return nil
	}
	captures := p.captures(joinAddresses(name))
	for i, capture := range captures {
		captures[i] = bytes.ReplaceAll(capture, []byte{MarkAddress}, []byte(":"))
	}
	return captures
}

func (p *Pattern) captures(name []byte) [][]byte {
	var captures [][]byte
	for i, runs := range p.segments {
		var segment []byte
		segment, name, _ = bytes.Cut(name, p.separator)
		segment = bytes.TrimPrefix(segment, runs[0])
		last := len(runs) - 1
		if last == 0 {
			continue
		}
		for _, run := range runs[1:last] {
			var capture []byte
			capture, segment, _ = bytes.Cut(segment, run)
			captures = append(captures, capture)
		}
		if !p.remainder || i < len(p.segments)-1 {
			captures = append(captures, bytes.TrimSuffix(segment, runs[last]))
		}
	}
	return captures
}
