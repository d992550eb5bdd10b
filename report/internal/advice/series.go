package advice

import (
	"fmt"

	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// chunkSizes are those that a time series is priced at. The module's default is 4,096.
var chunkSizes = [...]int64{128, 256, 512, 1024}

// A seriesFinding is a series that leaves much of its chunks empty.
type seriesFinding struct {
	memory int64
	saves  [len(chunkSizes)]int64
}

func (w *worker) addSeries(k *scan.Key) {
	if k.Module != module.SeriesType || w.newest.Rough(k.Entry) {
		return
	}
	series, most := seriesFinding{memory: k.Cost.Bytes}, int64(0)
	for i, size := range chunkSizes {
		series.saves[i] = w.newest.Modules().ChunkSizeSaving(size)
		most = max(most, series.saves[i])
	}
	if 4*most > k.Cost.Bytes {
		w.offer(shortSeries, k, finding{saves: most, series: new(series)})
	}
}

// chunkSizes prices one size for all the series of a family, since the same code creates them.
// The longer ones then grow, by a header for each further chunk.
func (p *pricing) chunkSizes() (items []report.Advice) {
	const chunkOverhead = 116
	for row, set := range p.byRow(p.found[shortSeries].Set()) {
		f := &p.report.Families[row]
		others := max(0, f.MemoryBytes-set.Sum(func(f *finding) int64 { return f.series.memory }))
		var best report.Advice
		for i, size := range chunkSizes {
			saves := set.Sum(func(f *finding) int64 { return f.series.saves[i] }) - others*chunkOverhead/size
			if saves > best.SavesBytes {
				best = p.familyItem(report.AdviceChunkSize, row, min(set.Count(), f.Keys), min(saves, f.MemoryBytes))
				best.Estimated, best.Facts.Elements, best.Facts.ElementBytes = !set.Certain() || others > 0, set.Sum(elementsOf), size
			}
		}
		if best.SavesBytes > 0 {
			items = append(items, best)
		}
	}
	return items
}

func chunkSize(it item) wording {
	size := it.Facts.ElementBytes
	return wording{
		effort: report.EffortCode,
		summary: fmt.Sprintf("In %s, %s time series hold %s on average, and leave most of their chunks empty.",
			it.Pattern, text.Count(it.Keys), text.Counted(it.Facts.Elements/max(it.Keys, 1), "sample")),
		condition: "These series stay about this short, as they do under a retention, or once nothing adds to them.",
		how: []string{
			fmt.Sprintf("# Create them with CHUNK_SIZE %d, in TS.CREATE or in the TS.ADD that makes them.", size),
			"# Memory falls as new series replace the old: TS.ALTER changes only the chunks that come after it.",
		},
		cost: "A series that grows long takes up to twice the memory in small chunks, and is slower to read.",
	}
}
