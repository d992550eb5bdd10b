package export

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/encode"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A format is what differs between the kinds of output.
type format struct {
	newEncoder   func(*worker) encoder
	appendSelect func(dst []byte, db int) []byte
	isDump       bool
	live         bool // the output goes to a running server
}

var formats = map[string]format{
	"rdb":   {newEncoder: newRDBEncoder, appendSelect: encode.SelectDB, isDump: true},
	"resp":  {newEncoder: newRESPEncoder, appendSelect: appendTrySelect, live: true},
	"jsonl": {newEncoder: newJSONEncoder, appendSelect: func(dst []byte, _ int) []byte { return dst }},
}

// An output is what the workers of one format share. A worker changes it only in its turn.
type output struct {
	format
	options Options
	w       io.Writer
	db      int // which has been selected last

	dump     dump
	keysByDB map[int]int64 // with --to-db
	sources  []string      // the names of the dumps so far
	workers  []*worker     // kept from dump to dump, with their buffers
	busy     int           // how many of them the current scan has
	counts   counts
	spools   spool.Set // also keeps the first error of w
	preamble *recordReader
	merged   *mergedDump // nil unless the output is a dump
	names    *nameSet    // nil unless a key that is in two dumps is an error
}

// A dump is what the workers know of the one that is being read.
type dump struct {
	name      string
	number    int
	info      parser.Info
	nowMs     int64
	takesBack bool // a key that has been written may turn out to be unwanted, or cut
}

func newOutput(w io.Writer, f format, options Options) *output {
	if !f.live {
		options.Restore = Restore{}
	}
	o := &output{format: f, options: options, w: w, db: noDB, keysByDB: map[int]int64{}}
	o.preamble = newRecordReader(o, &o.spools, nil)
	if f.isDump {
		o.merged = newMergedDump(o)
	}
	if options.Several && (f.isDump || f.live && !options.AllowRepeats) {
		o.names = &nameSet{o.spools.NewPartitions(nameBytes)}
	}
	return o
}

func (o *output) begin(s *scan.Scan) error {
	origin, d := s.Origin(), &o.dump
	o.busy = 0
	*d = dump{name: origin.Name, number: len(o.sources), info: s.Info(), takesBack: s.SelectsBySize() || s.Salvages()}
	d.nowMs = max(o.options.Now.UnixMilli(), origin.Clock.UnixMilli())
	o.sources = append(o.sources, d.name)
	if o.isDump {
		o.spools.Fail(o.merged.begin(d))
	}
	return o.spools.Err()
}

// nextWorker is for [scan.Scan.Run], which asks for one at a time.
func (o *output) nextWorker(lane *scan.Lane) scan.Worker {
	if o.busy == len(o.workers) {
		o.workers = append(o.workers, newWorker(o))
	}
	w := o.workers[o.busy]
	o.busy++
	w.waitForTurn = lane.WaitForTurn
	lane.Visit(w.encoder)
	w.out.Drain = nil
	if !o.dump.takesBack {
		w.out.Drain = w.writeEarly // nothing will be taken back, so a huge value needs no temporary file
	}
	return w
}

// writeKeys writes keys that start in the database firstDB, unless that is noDB, and end in lastDB.
func (o *output) writeKeys(keys []byte, firstDB, lastDB int) error {
	if o.isDump {
		o.merged.writeRecords()
	}
	if firstDB != noDB && firstDB != o.db {
		o.write(o.appendSelect(nil, firstDB))
	}
	o.db = lastDB
	o.write(keys)
	return o.spools.Err()
}

func (o *output) write(p []byte) {
	if o.spools.Err() != nil || len(p) == 0 {
		return
	}
	if o.isDump {
		o.merged.checksum = parser.Checksum(o.merged.checksum, p)
	}
	_, err := o.w.Write(p)
	o.spools.Fail(err)
}

func (o *output) finish() error {
	if len(o.keysByDB) > 1 {
		o.counts[mergedDBKeys] = o.counts[exportedKeys] - o.keysByDB[slices.Min(slices.Collect(maps.Keys(o.keysByDB)))]
	}
	if o.names != nil {
		o.spools.Fail(o.names.check(o.sources))
	}
	if o.isDump {
		o.spools.Fail(o.merged.end())
	}
	return o.spools.Err()
}

func (o *output) close() (err error) {
	for _, w := range o.workers {
		err = cmp.Or(err, w.spools.Close())
	}
	return cmp.Or(err, o.spools.Close())
}
