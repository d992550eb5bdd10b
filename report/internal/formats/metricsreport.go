package formats

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// These caps bound the number of series, whatever the dump. The parts past a cap are summed as otherLabel.
const (
	mostFamilySeries = 50
	mostOwnerSeries  = 100
	mostPartSeries   = 16
	mostBucketSeries = 32
	mostShardSeries  = 100
	otherLabel       = "(other)"
)

// Report writes a report's gauges. No series is named after a top key: those change from night to night.
func (metrics Metrics) Report(w io.Writer, r *report.Report) error {
	m := &gauges{Metrics: metrics}
	m.reportState(r)
	for _, metric := range statsMetrics {
		m.single(metric.name, metric.help+".", metric.value(&r.Totals))
	}
	m.single("keyspace_table_bytes", "Memory of the tables that index the keys.", r.KeyspaceTableBytes)
	if len(r.Top.Memory) > 0 {
		m.single("largest_key_memory_bytes", "Memory of the largest key.", r.Top.Memory[0].MemoryBytes)
	}
	if r.Baseline != nil {
		m.single("baseline_memory_bytes", "Memory of the keys in the baseline.", r.Baseline.Totals.MemoryBytes)
	}
	m.advice(r)
	m.dangers(r)
	m.parts("family", insight.Parts(r.Families, familyPart), mostFamilySeries, statsMetrics[:5])
	m.gauge("family_library", "1 for the client library that chose a family's names.")
	for _, f := range insight.First(r.Families, mostFamilySeries) {
		if f.Library != "" {
			m.sample(1, "family", string(f.Pattern), "library", f.Library)
		}
	}
	m.parts("owner", insight.Owners(r), mostOwnerSeries, statsMetrics[:5])
	m.parts("type", insight.Types(r), mostPartSeries, statsMetrics[:3])
	m.parts("encoding", insight.Encodings(r), mostPartSeries, statsMetrics[:2])
	m.parts("db", insight.Databases(r), mostPartSeries, statsMetrics[:2])
	m.parts("ttl", bucketParts(r.Histograms.TTL), mostBucketSeries, statsMetrics[:2])
	m.parts("size", bucketParts(r.Histograms.Size), mostBucketSeries, statsMetrics[:2])
	m.parts("idle", bucketParts(r.Histograms.Idle), mostBucketSeries, statsMetrics[:2])
	m.parts("projected_shard", projectedParts(r), mostShardSeries, statsMetrics[:2])
	// A single dump's name often holds a date, and would start new series every night.
	if len(r.Sources) > 1 {
		m.parts("shard", insight.Shards(r), mostShardSeries, statsMetrics[:2])
	}
	return m.write(w, "")
}

type statsMetric struct {
	name, help string
	value      func(*report.Stats) int64
}

// statsMetrics has the most useful first, since a breakdown takes only the first few.
var statsMetrics = []statsMetric{
	{"keys", "Number of keys", func(s *report.Stats) int64 { return s.Keys }},
	{"memory_bytes", "Memory of the keys", func(s *report.Stats) int64 { return s.MemoryBytes }},
	{"big_keys", "Number of big keys", func(s *report.Stats) int64 { return s.BigKeys }},
	{"no_ttl_keys", "Number of keys with no TTL", func(s *report.Stats) int64 { return s.NoTTLKeys }},
	{"no_ttl_memory_bytes", "Memory of the keys with no TTL", func(s *report.Stats) int64 { return s.NoTTLMemoryBytes }},
	{"expired_keys", "Number of keys that had expired when saved", func(s *report.Stats) int64 { return s.ExpiredKeys }},
	{"elements", "Number of elements, a string counting as one", func(s *report.Stats) int64 { return s.Elements }},
	{"value_bytes", "Size of the values as a client reads them", func(s *report.Stats) int64 { return s.ValueBytes }},
	{"dump_bytes", "Size of the keys in the uncompressed dump", func(s *report.Stats) int64 { return s.DumpBytes }},
}

// reportState writes what an alert needs to know before it trusts the figures.
func (m *gauges) reportState(r *report.Report) {
	m.single("report_complete", "1 if every dump was read to its end and no commands were left out.", oneIf(r.Complete))
	m.single("report_filtered", "1 if only selected keys are counted.", oneIf(len(r.Settings.Filters) > 0))
	m.single("report_redacted", "1 if names keep only the parts that many keys share.", oneIf(r.Settings.Redacted))
	m.single("report_projected", "1 if memory is modelled on a server chosen with --server.", oneIf(r.Settings.Server != ""))
	m.single("report_assumed", "1 if memory is modelled under --allocator or --server-config.",
		oneIf(r.Settings.Allocator != "" || len(r.Settings.ServerConfig) > 0))
	m.single("report_model_measured", "1 if the memory model was checked against a real server.",
		oneIf(!slices.ContainsFunc(r.Sources, func(s report.Source) bool { return !s.MemoryModelChecked })))
	m.single("report_warnings", "Number of warnings in the report.", int64(len(r.Warnings)))
	m.single("report_sources", "Number of dumps in the report.", int64(len(r.Sources)))
	var saved []int64
	for _, s := range r.Sources {
		if s.SavedAt != nil {
			saved = append(saved, s.SavedAt.Unix())
		}
	}
	if len(saved) > 0 {
		m.single("saved_timestamp_seconds", "When the oldest dump was saved.", slices.Min(saved))
	}
	if used := insight.UsedMemory(r); used > 0 {
		m.single("server_used_memory_bytes", "Memory that the servers used in all when they saved.", used)
	}
	if c := insight.KnownCapacity(r); c != nil {
		m.single("maxmemory_bytes", "Limit of the server, or of the fullest shard.", c.MaxMemoryBytes)
		m.single("capacity_used_bytes", "Memory that counts against that limit.", c.UsedBytes)
	}
	if e := r.Eviction; e != nil {
		m.single("unevictable_bytes", "Memory that the eviction policy cannot free, on the server that has most of it.", e.UnevictableBytes)
		m.single("writes_fail", "1 if a server cannot evict enough to get under its limit.", oneIf(e.WritesFail))
	}
}

// dangers writes the worst of each danger, and 0 where there is none, so that an alert has a series to watch.
func (m *gauges) dangers(r *report.Report) {
	if r.Expiry == nil { // an older release saved the report
		return
	}
	var peak report.ExpiryPeak
	if len(r.Expiry.Peaks) > 0 {
		peak = r.Expiry.Peaks[0]
	}
	m.single("expiry_peak_keys", "Most keys that expire in one second.", peak.Keys)
	m.single("expiry_peak_timestamp_seconds", "When they do.", peak.AtMs/1000)
	var pending, lag int64
	for _, g := range r.StreamGroups {
		pending, lag = max(pending, g.Pending), max(lag, g.Lag)
	}
	m.single("stream_group_max_pending", "Most entries that one consumer group has not acknowledged.", pending)
	m.single("stream_group_max_lag", "Most entries that one consumer group has yet to read.", lag)
}

// parts writes each metric broken down by a label.
func (m *gauges) parts(label string, parts []insight.Part, most int, metrics []statsMetric) {
	if len(parts) > most {
		parts = append(parts[:most:most], insight.Part{Name: otherLabel, Stats: insight.Sum(parts[most:])})
	}
	for _, metric := range metrics {
		m.gauge(label+"_"+metric.name, fmt.Sprintf("%s, by %s.", metric.help, cmp.Or(labelNouns[label], label)))
		for i := range parts {
			m.sample(metric.value(&parts[i].Stats), label, parts[i].Name)
		}
	}
}

var labelNouns = map[string]string{"projected_shard": "range of slots", "db": "database", "ttl": "time to live", "size": "key size", "idle": "time since last use"}

func bucketParts(buckets []report.Bucket) (parts []insight.Part) {
	for _, b := range buckets {
		parts = append(parts, insight.Part{Name: b.Label, Stats: report.Stats{Keys: b.Keys, MemoryBytes: b.MemoryBytes}})
	}
	return parts
}

func familyPart(f *report.Family) insight.Part {
	return insight.Part{Name: string(f.Pattern), Stats: f.Stats}
}

func projectedParts(r *report.Report) []insight.Part {
	return insight.Parts(r.ProjectedShards, func(s *report.ProjectedShard) insight.Part {
		return insight.Part{Name: insight.SlotRange(s), Stats: s.Stats}
	})
}

// advice writes savings by kind, since items are named after keys, which change from night to night.
func (m *gauges) advice(r *report.Report) {
	if r.Advice == nil {
		return
	}
	byKind := map[report.AdviceKind]int64{}
	for _, item := range r.Advice {
		byKind[item.Kind] += item.SavesBytes
	}
	savings, questions := insight.SavingsAndQuestions(r.Advice)
	m.single("advice_saves_bytes", "Memory that all the savings together would free. They lose no data.", insight.Frees(savings))
	m.single("advice_questions_bytes", "Memory that deleting data would free, if its owners agreed to every question.", insight.Frees(questions))
	if r.Queues != nil {
		var waiting, oldest int64
		for _, q := range r.Queues {
			waiting, oldest = max(waiting, q.Waiting), max(oldest, *cmp.Or(q.OldestSeconds, new(int64)))
		}
		m.single("queue_longest_jobs", "Jobs that wait in the longest queue.", waiting)
		m.single("queue_oldest_seconds", "How long the oldest job that tells its age had waited.", oldest)
	}
	m.gauge("advice_kind_saves_bytes", "Memory that the advice of one kind would free. Kinds may overlap, and some delete data.")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		m.sample(byKind[kind], "kind", string(kind))
	}
}
