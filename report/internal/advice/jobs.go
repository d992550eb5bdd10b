package advice

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A jobStore is where a library keeps the jobs that have ended in one state: a sorted set
// of their IDs, which gives their number, and a hash for each, whose size a sample gives.
type jobStore struct {
	library library.Name
	state   string
	// The name of the sorted set has this prefix and suffix, and the queue's name between them.
	prefix, suffix string
	// With more than least jobs, the price is that of keeping only keep.
	least, keep int64

	// jobPrefix returns how the names of the hashes start. It is nil if the sorted set holds the jobs itself.
	jobPrefix func(stem string) string
	holds     func(job *values.Contents) bool
	// isSideKey tells a key that is removed with its job. It may be nil.
	isSideKey func(c *values.Contents, jobPrefix string) bool
	// sharesSideKeys tells the jobs whose side keys isSideKey takes, those of other indexes included.
	sharesSideKeys func(job *values.Contents) bool
}

// leastJobs is the lowest least of any jobStore.
const leastJobs = 200

// jobStores has BullMQ late, since its prefix may be anything.
var jobStores = []jobStore{
	asynqStore("archived"),
	asynqStore("completed"),
	rqStore("failed", "2"),
	rqStore("finished", "1"),
	bullStore("failed", func(job *values.Contents) bool { return has(job, "failedReason") && !has(job, "returnvalue") }),
	bullStore("completed", func(job *values.Contents) bool { return has(job, "returnvalue") }),
	{library: library.Sidekiq, state: "dead", suffix: "dead", least: 2000, keep: 1000},
}

func bullStore(state string, isInState func(*values.Contents) bool) jobStore {
	return jobStore{
		library: library.BullMQ, state: state, suffix: ":" + state, least: leastJobs, keep: 100,
		jobPrefix: func(stem string) string { return stem + ":" },
		holds:     func(job *values.Contents) bool { return has(job, "finishedOn") && isInState(job) },
		isSideKey: func(c *values.Contents, jobPrefix string) bool {
			return strings.HasPrefix(c.Name, jobPrefix) && strings.HasSuffix(c.Name, ":logs")
		},
		sharesSideKeys: func(job *values.Contents) bool { return has(job, "processedOn") },
	}
}

// asynq and RQ have no cap on the number of jobs, only on their age, so the price is that of removing all.

func asynqStore(state string) jobStore {
	return jobStore{
		library: library.Asynq, state: state, prefix: "asynq:{", suffix: "}:" + state, least: 1000,
		jobPrefix: func(stem string) string { return stem + "}:t:" },
		holds:     func(job *values.Contents) bool { return fieldIs(job, "state", state) },
	}
}

// rqStore takes the number by which RQ marks a result of that state.
func rqStore(state, resultType string) jobStore {
	holds := func(job *values.Contents) bool { return fieldIs(job, "status", state) }
	return jobStore{
		library: library.RQ, state: state, prefix: "rq:" + state + ":", least: 1000,
		jobPrefix: func(string) string { return "rq:job:" },
		holds:     holds, sharesSideKeys: holds,
		isSideKey: func(c *values.Contents, _ string) bool {
			return strings.HasPrefix(c.Name, "rq:results:") && fieldIs(c, "type", resultType)
		},
	}
}

func has(job *values.Contents, field string) bool {
	_, ok := job.Field(field)
	return ok
}

func fieldIs(job *values.Contents, field, want string) bool {
	value, _ := job.Field(field)
	return string(value) == want
}

// jobStoreOf returns the store that a sorted set is named as the index of, if it has enough members. Else it returns nil.
func jobStoreOf(name string, members int64) *jobStore {
	for i := range jobStores {
		s := &jobStores[i]
		if s.isIndex(name) && members > s.least {
			return s
		}
	}
	return nil
}

func (s *jobStore) isIndex(name string) bool {
	if s.jobPrefix == nil {
		return name == s.suffix
	}
	// Every such name has three segments: the library's prefix, a queue and a state.
	return strings.HasPrefix(name, s.prefix) && strings.HasSuffix(name, s.suffix) && strings.Count(name, ":") >= 2
}

// endedJobs has an item for each index of ended jobs.
func (p *pricing) endedJobs() (items []report.Advice) {
	for _, m := range p.found[jobIndex].Set() {
		index := m.Value
		row, store := p.rowOfFinding(index), jobStoreOf(index.name, index.elements)
		if row < 0 {
			continue
		}
		item := p.familyItem(report.AdviceTrim, row, 1, index.saves)
		item.Facts = report.AdviceFacts{
			Key: quote(index.name), DB: index.db, Type: parser.ZSet.String(), Library: string(store.library),
			Elements: index.elements, Keep: store.keep, JobState: store.state,
		}
		if store.jobPrefix == nil && p.libraryOf(index) == store.library || store.jobPrefix != nil && p.addJobs(&item, store, index) {
			items = append(items, item)
		}
	}
	return items
}

func outlivesAWeek(k *values.Key) bool {
	return !k.Expires || k.ExpiresAt > k.Origin.Clock.AddDate(0, 0, 7).UnixMilli()
}

// addJobs adds the jobs' own keys to the item of their index.
// It reports whether the sample has any, since only they prove whose the index is, and most are there to stay.
func (p *pricing) addJobs(item *report.Advice, store *jobStore, index *finding) bool {
	prefix := store.jobPrefix(strings.TrimSuffix(index.name, store.suffix))
	var sharing float64
	var hasNewFields bool // of BullMQ 5 and later
	var jobs, sideKeys values.SampleSet[*values.Key]
	for _, f := range p.sampled {
		for _, m := range f.Contents {
			c := m.Value
			key := values.SampleItem[*values.Key]{Value: c.Key, StandsFor: m.StandsFor}
			switch {
			case c.DB != index.db:
			case store.isSideKey != nil && store.isSideKey(c, prefix):
				sideKeys = append(sideKeys, key)
			case c.Type == parser.Hash && strings.HasPrefix(c.Name, prefix):
				if store.sharesSideKeys != nil && store.sharesSideKeys(c) {
					sharing += m.StandsFor
				}
				if store.holds(c) {
					jobs, hasNewFields = append(jobs, key), hasNewFields || has(c, "atm")
				}
			}
		}
	}
	if 2*jobs.Where(outlivesAWeek).Count() <= jobs.Count() {
		return false
	}
	if store.library == library.BullMQ && !hasNewFields && p.libraryOf(index) != library.BullMQ {
		item.Facts.Library = string(library.Bull)
	}
	removed := float64(index.elements - store.keep)
	jobs.Scale(removed / float64(max(1, jobs.Count())))
	sideKeys.Scale(min(1, removed/max(1, sharing)))

	keys := slices.Concat(jobs, sideKeys)
	for _, m := range keys {
		row := p.RowOf([]byte(m.Value.Name))
		item.Families = append(item.Families, p.familySaving(row, int64(m.StandsFor*float64(m.Value.MemoryBytes))))
	}
	item.Pattern = report.Pattern(keyname.EscapeMarks(prefix) + "*")
	item.Keys, item.Estimated = keys.Count(), true
	item.SavesBytes += keys.Sum(memoryOf) + p.tableSaving(keys, keys.Count(), keys.Where(expires).Count())
	return true
}

// keptResults prices Celery's results that never expire.
func (p *pricing) keptResults(row int) []report.Advice {
	f := &p.report.Families[row]
	if !strings.Contains(string(f.Pattern), "celery-task-meta-") || f.NoTTLKeys == 0 {
		return nil
	}
	item := p.familyItem(report.AdviceTrim, row, f.NoTTLKeys, f.NoTTLMemoryBytes)
	item.SavesBytes += p.tableSaving(p.sampled[row].Keys, f.NoTTLKeys, 0)
	item.Facts.Library, item.Facts.JobState, item.Facts.Elements = string(library.Celery), "finished", f.NoTTLKeys
	return []report.Advice{item}
}
