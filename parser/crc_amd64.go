//go:build !purego

package parser

import "golang.org/x/sys/cpu"

var (
	canFoldCRC = cpu.X86.HasPCLMULQDQ
	// foldsWide has the assembly multiply four lanes with one instruction.
	foldsWide = cpu.X86.HasAVX512VPCLMULQDQ //nolint:unused // the assembly reads it
)
