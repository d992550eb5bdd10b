//go:build !purego

package parser

import "golang.org/x/sys/cpu"

var canFoldCRC = cpu.ARM64.HasPMULL
