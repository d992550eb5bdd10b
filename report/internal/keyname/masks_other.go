//go:build !amd64 || purego

package keyname

// Without vector instructions, masks would cost more than they save.
const hasFastMasks = false

func fillMasks(*masks, *[maskBytes]byte, byte) {}
