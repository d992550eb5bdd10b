//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT defines a constant with four times the same byte.
#define SPLAT(name, byte) \
	DATA  name<>(SB)/4, $(((byte)&0xFF)*0x01010101) \
	GLOBL name<>(SB), RODATA|NOPTR, $4

// RANGE defines the constants that move first to the least signed byte, and last to just below a limit.
#define RANGE(shift, limit, first, last) \
	SPLAT(shift, 0x80-first) \
	SPLAT(limit, 0x81+last-first)

RANGE(digitShift, digitLimit, 0x30, 0x39)
RANGE(letterShift, letterLimit, 0x61, 0x7A)
RANGE(hexShift, hexLimit, 0x61, 0x66)
RANGE(printableShift, printableLimit, 0x20, 0x7E)
RANGE(signShift, signLimit, 0x3F, 0x40)
SPLAT(caseBit, 0x20)
SPLAT(colon, 0x3A)
SPLAT(ampersand, 0x26)
SPLAT(hyphen, 0x2D)
SPLAT(underscore, 0x5F)
SPLAT(mark, const_MarkSeparator)

// STORE writes the top bits of Y2 and Y3 to a mask.
#define STORE(field) \
	VPMOVMSKB Y2, AX        \
	VPMOVMSKB Y3, BX        \
	SHLQ      $32, BX       \
	ORQ       BX, AX        \
	MOVQ      AX, field(DI)

#define WITHIN(shift, limit, field) \
	VPBROADCASTD shift<>(SB), Y4 \
	VPBROADCASTD limit<>(SB), Y5 \
	VPADDB       Y0, Y4, Y2      \
	VPADDB       Y1, Y4, Y3      \
	VPCMPGTB     Y2, Y5, Y2      \
	VPCMPGTB     Y3, Y5, Y3      \
	STORE(field)

// EQUAL compares with Y4.
#define EQUAL(field) \
	VPCMPEQB Y0, Y4, Y2 \
	VPCMPEQB Y1, Y4, Y3 \
	STORE(field)

// func fillMasks(m *masks, text *[maskBytes]byte, separator byte)
TEXT ·fillMasks(SB), NOSPLIT, $0-17
	MOVQ    m+0(FP), DI
	MOVQ    text+8(FP), SI
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1

	MOVBLZX      separator+16(FP), AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	EQUAL(masks_separators)
	VPBROADCASTD mark<>(SB), Y4
	VPBLENDVB    Y2, Y4, Y0, Y2
	VPBLENDVB    Y3, Y4, Y1, Y3
	VMOVDQU      Y2, masks_marked(DI)
	VMOVDQU      Y3, (masks_marked+32)(DI)

	WITHIN(digitShift, digitLimit, masks_digits)
	WITHIN(printableShift, printableLimit, masks_printable)
	VPBROADCASTD colon<>(SB), Y4
	EQUAL(masks_colons)
	VPBROADCASTD signShift<>(SB), Y4
	VPBROADCASTD signLimit<>(SB), Y5
	VPADDB       Y0, Y4, Y2
	VPADDB       Y1, Y4, Y3
	VPCMPGTB     Y2, Y5, Y2
	VPCMPGTB     Y3, Y5, Y3
	VPBROADCASTD ampersand<>(SB), Y5
	VPCMPEQB     Y0, Y5, Y4
	VPCMPEQB     Y1, Y5, Y5
	VPOR         Y4, Y2, Y2
	VPOR         Y5, Y3, Y3
	STORE(masks_signs)
	VPBROADCASTD hyphen<>(SB), Y4
	VPBROADCASTD underscore<>(SB), Y5
	VPCMPEQB     Y0, Y4, Y2
	VPCMPEQB     Y1, Y4, Y3
	VPCMPEQB     Y0, Y5, Y0
	VPCMPEQB     Y1, Y5, Y1
	VPOR         Y0, Y2, Y2
	VPOR         Y1, Y3, Y3
	STORE(masks_dashes)

	// From here on, capitals are small letters.
	VPBROADCASTD caseBit<>(SB), Y4
	VPOR         (SI), Y4, Y0
	VPOR         32(SI), Y4, Y1
	WITHIN(letterShift, letterLimit, masks_letters)
	WITHIN(hexShift, hexLimit, masks_hexLetters)
	VZEROUPPER
	RET
