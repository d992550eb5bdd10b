//go:build !(amd64 || arm64) || purego

package parser

func updateCRC(crc uint64, p []byte) uint64 {
	return updateCRCGeneric(crc, p)
}
