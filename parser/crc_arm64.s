//go:build !purego

#include "textflag.h"

// FOLD moves a lane one block forward, and adds the input that lies there.
#define FOLD(lane, input) \
	VPMULL2 V8.D2, lane.D2, V9.Q1       \
	VPMULL  V8.D1, lane.D1, lane.Q1     \
	VEOR    V9.B16, input.B16, V9.B16   \
	VEOR    V9.B16, lane.B16, lane.B16

// func foldCRC(block *[foldBytes]byte, crc uint64, p []byte, keys *[2]uint64)
TEXT ·foldCRC(SB), NOSPLIT, $0-48
	MOVD  block+0(FP), R0
	FMOVD crc+8(FP), F9
	MOVD  p_base+16(FP), R1
	MOVD  p_len+24(FP), R2
	MOVD  keys+40(FP), R3
	VLD1  (R3), [V8.D2]

	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	VEOR   V9.B16, V0.B16, V0.B16

next:
	SUBS   $128, R2
	BEQ    done
	VLD1.P 64(R1), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1.P 64(R1), [V20.B16, V21.B16, V22.B16, V23.B16]
	FOLD(V0, V16)
	FOLD(V1, V17)
	FOLD(V2, V18)
	FOLD(V3, V19)
	FOLD(V4, V20)
	FOLD(V5, V21)
	FOLD(V6, V22)
	FOLD(V7, V23)
	B      next

done:
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	VST1   [V4.B16, V5.B16, V6.B16, V7.B16], (R0)
	RET
