package module

import (
	"bytes"
	"encoding/binary"
	"slices"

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

// A Series is what a time series says of its chunks.
type Series struct {
	ChunkSize       int64
	SampleBytes     int64 // what its samples take of its chunks
	FirstMs, LastMs int64
	RetentionMs     int64 // 0 keeps samples for ever
}

type seriesState struct {
	Series
	chunkHeader int64
	rules       int64 // that are left
	chunkBytes  int64 // allocated for the chunks and their dict
	indexBytes  int64 // its share of the module's index of labels
	id          [8]byte

	indexKeys [][]byte // under which its labels are indexed
	indexText []byte
}

func readSeries(r *Reader) {
	const oldest, firstMeasured, uncompressed = 4, 8, 1
	r.detail, r.misfit, r.value.Measured = parser.Contents, r.version < oldest, r.version >= firstMeasured
	r.series = seriesState{chunkHeader: compressedChunkBytes, indexKeys: r.series.indexKeys[:0], indexText: r.series.indexText[:0]}
	r.expect("snnnnfnnn", func(r *Reader, f []field) {
		s := &r.series
		s.RetentionMs, s.ChunkSize, s.LastMs, r.value.Elements = f[1].n, f[2].n, f[4].n, f[6].n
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

// takeLabel also counts the label in the module's index, which has a dict of keys for each name,
// and one for each name with its value. Series share those, so their part of them is a fit.
func takeLabel(r *Reader, f []field) {
	const placeInDict, ownDict, mostIndexKeys = 26, 88, 1024
	s, name, value := &r.series, f[0], f[1]
	r.take(r.server.String(name.n) + r.server.String(value.n))
	s.indexBytes += 2 * placeInDict
	if identifies(value.text, r.key) {
		s.indexBytes += ownDict + r.allocation(int64(len(r.key))+2*pointerBytes)
	}
	if len(s.indexKeys) < mostIndexKeys {
		s.addIndexKey("__index_", name.text, []byte("="), value.text)
		s.addIndexKey("__key_index_", name.text)
	}
}

// identifies guesses that no other series has a label's value: it ends in the last number of the series' key.
func identifies(value, key []byte) bool {
	const digits = "0123456789"
	key = key[:bytes.LastIndexAny(key, digits)+1]
	number := key[len(bytes.TrimRight(key, digits)):]
	return len(number) > 1 && bytes.Equal(number, value[len(bytes.TrimRight(value, digits)):])
}

func (s *seriesState) addIndexKey(prefix string, parts ...[]byte) {
	start := len(s.indexText)
	s.indexText = append(s.indexText, prefix...)
	for _, part := range parts {
		s.indexText = append(s.indexText, part...)
	}
	s.indexKeys = append(s.indexKeys, s.indexText[start:])
}

func readRules(r *Reader) {
	if s := &r.series; len(s.indexKeys) > 0 {
		const placeInDict = 34 // of the series, in the dict that leads to its own
		slices.SortFunc(s.indexKeys, bytes.Compare)
		for _, key := range s.indexKeys {
			r.server.DictKey(key)
		}
		own, _ := r.server.EndDict()
		r.takeLately(own + s.indexBytes + placeInDict)
	}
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
	r.note("chunk size", r.series.ChunkSize)
	if r.series.RetentionMs > 0 {
		r.note("retention ms", r.series.RetentionMs)
	}
	if r.series.chunkHeader == plainChunkBytes {
		r.repeat(f[0].n, "nnns", func(r *Reader, f []field) { takeChunk(r, f[0].n, plainSampleBytes*f[1].n, f[3].n) }, endChunks)
	} else {
		r.repeat(f[0].n, "nnnnnnnnnns", func(r *Reader, f []field) { takeChunk(r, f[4].n, (f[2].n+7)/8, f[10].n) }, endChunks)
	}
}

func takeChunk(r *Reader, firstMs, used, size int64) {
	s := &r.series
	if s.chunkBytes == 0 {
		s.FirstMs = firstMs
	}
	s.SampleBytes += min(max(used, 0), size)
	s.chunkBytes += r.allocation(s.chunkHeader) + r.allocation(size)
	r.server.DictKey(binary.BigEndian.AppendUint64(s.id[:0], uint64(firstMs)))
}

func endChunks(r *Reader) {
	dict, reported := r.server.EndDict()
	r.value.Usage += r.series.chunkBytes + reported
	r.series.chunkBytes += dict
	r.value.Bytes += r.series.chunkBytes
}

// Series returns more of the value that has ended, which must be a time series.
func (r *Reader) Series() Series { return r.series.Series }

// ChunkSizeSaving returns how much less the time series that has ended would take, had it been created with chunks of size bytes.
func (r *Reader) ChunkSizeSaving(size int64) int64 {
	const emptyDict, placeInDict = 56, 36
	s := &r.series
	chunks := max(1, (s.SampleBytes+size-1)/size)
	return s.chunkBytes - emptyDict - chunks*(r.allocation(s.chunkHeader)+r.allocation(size)+placeInDict)
}
