//go:build !purego

package keyname

import "golang.org/x/sys/cpu"

func (m *masks) fill(name []byte, separator byte) {
	if cpu.X86.HasAVX2 {
		fillMasks(m, (*[maskBytes]byte)(name[:maskBytes]), separator)
	} else {
		m.fillGeneric(name, separator)
	}
}

//go:noescape
func fillMasks(m *masks, text *[maskBytes]byte, separator byte)
