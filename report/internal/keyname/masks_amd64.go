//go:build !purego

package keyname

import "golang.org/x/sys/cpu"

var hasFastMasks = cpu.X86.HasAVX2

// fillMasks makes m the masks of text.
//
//go:noescape
func fillMasks(m *masks, text *[maskBytes]byte, separator byte)
