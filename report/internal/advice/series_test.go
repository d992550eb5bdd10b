package advice_test

import (
	"compress/gzip"
	"os"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
)

// Redis 8.8 with RedisTimeSeries 8.4 wrote the dump: 600 series of up to 12 samples, each with two labels.
// Loading it took 3,082,344 bytes, and the same series created with CHUNK_SIZE 128 took 701,544.
func TestChunkSizeSavesWhatAServerSaved(t *testing.T) {
	const want = 3_082_344 - 701_544
	must := dumpWriter{t: t}.must
	file, err := os.Open("testdata/short-series.rdb.gz")
	must(err)
	defer file.Close()
	dump, err := gzip.NewReader(file)
	must(err)
	options := analyze.DefaultOptions()
	options.Advise = true
	analysis, err := analyze.New(options)
	must(err)
	scan, err := analyze.Open(analyze.Dump{Src: dump}, &options)
	must(err)
	must(analysis.Read(t.Context(), scan))
	advice := analysis.Report().Advice
	if len(advice) != 1 {
		t.Fatalf("got %+v", advice)
	}
	if a := advice[0]; a.Kind != report.AdviceChunkSize || a.Facts.ElementBytes != 128 || a.SavesBytes < want*0.99 || float64(a.SavesBytes) > want*1.01 {
		t.Errorf("got %+v, want a saving of %d", a, want)
	}
}
