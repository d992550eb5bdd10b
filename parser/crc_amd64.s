//go:build !purego

#include "textflag.h"

// FOLD moves a lane one block forward, and adds the input that lies there.
#define FOLD(lane, offset) \
	MOVOA     lane, X9        \
	PCLMULQDQ $0x00, X8, lane \
	PCLMULQDQ $0x11, X8, X9   \
	MOVOU     offset(SI), X10 \
	PXOR      X9, lane        \
	PXOR      X10, lane

// FOLD_WIDE is FOLD for four lanes. 0x96 is the truth table of a three-way XOR.
#define FOLD_WIDE(lanes, offset) \
	VPCLMULQDQ $0x11, Z8, lanes, Z9    \
	VPCLMULQDQ $0x00, Z8, lanes, lanes \
	VPTERNLOGQ $0x96, offset(SI), Z9, lanes

// func foldCRC(block *[foldBytes]byte, crc uint64, p []byte, keys *[2]uint64)
TEXT ·foldCRC(SB), NOSPLIT, $0-48
	MOVQ  block+0(FP), DI
	MOVQ  crc+8(FP), X9
	MOVQ  p_base+16(FP), SI
	MOVQ  p_len+24(FP), CX
	MOVQ  keys+40(FP), AX
	MOVOU (AX), X8
	CMPB  ·foldsWide(SB), $0
	JNE   wide

	MOVOU 0(SI), X0
	MOVOU 16(SI), X1
	MOVOU 32(SI), X2
	MOVOU 48(SI), X3
	MOVOU 64(SI), X4
	MOVOU 80(SI), X5
	MOVOU 96(SI), X6
	MOVOU 112(SI), X7
	PXOR  X9, X0

next:
	ADDQ $128, SI
	SUBQ $128, CX
	JZ   done
	FOLD(X0, 0)
	FOLD(X1, 16)
	FOLD(X2, 32)
	FOLD(X3, 48)
	FOLD(X4, 64)
	FOLD(X5, 80)
	FOLD(X6, 96)
	FOLD(X7, 112)
	JMP  next

done:
	MOVOU X0, 0(DI)
	MOVOU X1, 16(DI)
	MOVOU X2, 32(DI)
	MOVOU X3, 48(DI)
	MOVOU X4, 64(DI)
	MOVOU X5, 80(DI)
	MOVOU X6, 96(DI)
	MOVOU X7, 112(DI)
	RET

wide:
	VBROADCASTI32X4 (AX), Z8
	VMOVQ           crc+8(FP), X9
	VPXORQ          (SI), Z9, Z0
	VMOVDQU64       64(SI), Z1

nextWide:
	ADDQ $128, SI
	SUBQ $128, CX
	JZ   doneWide
	FOLD_WIDE(Z0, 0)
	FOLD_WIDE(Z1, 64)
	JMP  nextWide

doneWide:
	VMOVDQU64 Z0, (DI)
	VMOVDQU64 Z1, 64(DI)
	VZEROUPPER
	RET
