package module

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser"
)

// A time series keeps its samples in chunks of a fixed size, in a dict by their first time. It is saved as:
//
//	key retention chunk_size options last_time last_value samples duplicate_policy
//	has_source [source] [8+ ignore_time ignore_value]
//	labels*{name value}
//	rules*{destination bucket [6+ alignment] aggregation bucket_start [9+ has_samples] context}
//	chunks*{size samples bits_used first_value first_time last_time delta last_value leading trailing data}
//
// An uncompressed chunk is: first_time samples size data.

// Sizes of the module's structs.
const (
	seriesBytes          = 144 // Series
	labelBytes           = 16
	ruleBytes            = 64 // CompactionRule
	compressedChunkBytes = 80
	plainChunkBytes      = 32
	plainSampleBytes     = 16
)

type seriesState struct {
	sampleBytes int64 // what its samples take of its chunks
	chunkHeader int64
	rules       int64 // that are left
	chunkBytes  int64 // allocated for the chunks and their dict
	id          [8]byte
	index       labelIndex
}

func readSeries(r *Reader) {
	const oldest, firstMeasured, uncompressed = 4, 8, 1
	r.detail, r.misfit, r.value.Measured = parser.Contents, r.version < oldest, r.version >= firstMeasured
	r.series = seriesState{chunkHeader: compressedChunkBytes, index: r.series.index}
	r.series.index.begin(r.key)
	r.expect("snnnnfnnn", func(r *Reader, f []field) {
		s := &r.series
		r.value.Elements = f[6].n
		r.note("chunk size", f[2].n)
		if f[1].n > 0 {
			r.note("retention ms", f[1].n)
		}
		if f[3].n&uncompressed != 0 {
			s.chunkHeader = plainChunkBytes
		}
		r.take(r.allocation(seriesBytes))
		r.takeLately(r.server.String(f[0].n))
		r.repeat(min(f[8].n, 1), "s", takeKeyName, readLabels)
	})
}

func takeKeyName(r *Reader, f []field) { r.value.Bytes += r.server.String(f[0].n) }

// takeLately counts what the module reports only from Redis 8.10.
func (r *Reader) takeLately(bytes int64) {
	if r.value.Bytes += bytes; r.server.isFrom(8, 10) {
		r.value.Usage += bytes
	}
}

func readLabels(r *Reader) {
	layout := "nfn"
	if r.version < 8 {
		layout = "n"
	}
	r.expect(layout, func(r *Reader, f []field) {
		labels := f[len(f)-1].n
		r.note("labels", labels)
		if labels != 0 {
			r.take(r.allocation(labelBytes * labels))
		}
		r.repeat(labels, "ss", takeLabel, readRules)
	})
}

func takeLabel(r *Reader, f []field) {
	r.take(r.server.String(f[0].n) + r.server.String(f[1].n))
	r.series.index.add(r, f[0].text, f[1].text)
}

func readRules(r *Reader) {
	r.takeLately(r.series.index.end(r))
	r.expect("n", func(r *Reader, f []field) {
		r.note("rules", f[0].n)
		r.series.rules = f[0].n
		nextRule(r)
	})
}

func nextRule(r *Reader) {
	if r.series.rules == 0 {
		r.expect("n", readChunks)
		return
	}
	r.series.rules--
	layout := "snnn"
	if r.version >= 6 {
		layout = "snnnn"
	}
	r.expect(layout, func(r *Reader, f []field) {
		takeKeyName(r, f)
		layout, bytes := ruleContext(f[len(f)-2].n, r.version)
		r.take(r.allocation(ruleBytes) + r.allocation(bytes))
		if r.version < 9 {
			layout = layout[1:]
		}
		r.repeat(1, layout, nil, nextRule)
	})
}

// ruleContext returns the layout of what an aggregation has summed of its open bucket, after has_samples, and the size of that.
func ruleContext(aggregation int64, version uint16) (layout string, bytes int64) {
	const minimum, maximum, average, first, spread, firstVariance, lastVariance, weighted = 1, 2, 4, 6, 8, 9, 12, 13
	switch a := aggregation; {
	case (a == minimum || a == maximum || a == spread) && version < 6:
		return "nffs", 24
	case a == minimum || a == maximum || a == spread:
		return "nff", 16
	case a == average || firstVariance <= a && a <= lastVariance:
		return "nffn", 24
	case a == weighted:
		return "nfnfnnnnnnn", 72
	case a == first || version < 7:
		return "nfn", 16
	}
	return "nf", 8
}

func readChunks(r *Reader, f []field) {
	r.note("chunks", f[0].n)
	if r.series.chunkHeader == plainChunkBytes {
		r.repeat(f[0].n, "nnns", func(r *Reader, f []field) { takeChunk(r, f[0].n, plainSampleBytes*f[1].n, f[3].n) }, endChunks)
	} else {
		r.repeat(f[0].n, "nnnnnnnnnns", func(r *Reader, f []field) { takeChunk(r, f[4].n, (f[2].n+7)/8, f[10].n) }, endChunks)
	}
}

func takeChunk(r *Reader, firstMs, used, size int64) {
	s := &r.series
	s.sampleBytes += min(max(used, 0), size)
	s.chunkBytes += r.allocation(s.chunkHeader) + r.allocation(size)
	r.server.DictKey(binary.BigEndian.AppendUint64(s.id[:0], uint64(firstMs)))
}

func endChunks(r *Reader) {
	dict, reported := r.server.EndDict()
	r.value.Usage += r.series.chunkBytes + reported
	r.series.chunkBytes += dict
	r.value.Bytes += r.series.chunkBytes
}

// ChunkSizeSaving returns how much less the time series that has ended would take, had it been created with chunks of size bytes.
func (r *Reader) ChunkSizeSaving(size int64) int64 {
	const emptyDict, placeInDict = 56, 36
	s := &r.series
	chunks := max(1, (s.sampleBytes+size-1)/size)
	return s.chunkBytes - emptyDict - chunks*(r.allocation(s.chunkHeader)+r.allocation(size)+placeInDict)
}
