package formats

import (
	"encoding/binary"
	"time"

	"github.com/rdblens/rdblens/report"
)

// Append packs a key for Write, which is the slow way in: a listing uses Encode.
//
//	numbers, as varints | texts, each after its length
func (w *parquetWriter) Append(dst []byte, k *report.KeyView) []byte {
	for _, n := range [...]int64{
		int64(k.DB), k.Elements, k.ValueBytes, k.DumpBytes, k.MemoryBytes, k.MemoryUsage, k.LargestElementBytes,
		bit(k.Big), bit(k.Expires), k.ExpiresAtMs, k.IdleSeconds, k.LFUCounter,
		k.Origin.SavedAt.UnixMilli(), k.Origin.Clock.UnixMilli(),
	} {
		dst = binary.AppendVarint(dst, n)
	}
	return appendSized(appendSized(appendSized(appendSized(dst, k.Origin.Name), k.Name), k.Type), k.Encoding)
}

// Write takes rows that Append packed.
func (w *parquetWriter) Write(rows []byte) error {
	number := func() int64 {
		n, size := binary.Varint(rows)
		rows = rows[size:]
		return n
	}
	text := func() []byte {
		end := 4 + binary.LittleEndian.Uint32(rows)
		data := rows[4:end]
		rows = rows[end:]
		return data
	}
	for len(rows) > 0 {
		w.hold(report.KeyView{
			DB: int(number()), Elements: number(), ValueBytes: number(), DumpBytes: number(),
			MemoryBytes: number(), MemoryUsage: number(), LargestElementBytes: number(),
			Big: number() != 0, Expires: number() != 0, ExpiresAtMs: number(), IdleSeconds: number(), LFUCounter: number(),
			Origin: &report.Origin{SavedAt: time.UnixMilli(number()), Clock: time.UnixMilli(number()), Name: string(text())},
			Name:   text(), Type: string(text()), Encoding: string(text()),
		})
	}
	return w.out.err
}

func bit(flag bool) int64 {
	if flag {
		return 1
	}
	return 0
}
