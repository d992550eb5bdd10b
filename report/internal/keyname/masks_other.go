//go:build !amd64 || purego

package keyname

func (m *masks) fill(name []byte, separator byte) { m.fillGeneric(name, separator) }
