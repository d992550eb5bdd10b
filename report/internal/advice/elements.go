package advice

import (
	"bytes"
	"math"
	"regexp"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A use is what a list or sorted set seems to be for.
type use uint8

const (
	unknownUse  use = iota
	waitingWork     // never to be trimmed
	pastRecords     // a log, or jobs that have ended
)

// words matches a name that has one of the given words, in any case.
func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z])(` + alternatives + `)($|[^a-z])`)
}

// What names say.
var (
	namesEndedJobs = regexp.MustCompile(`(?i)(^|[:./])(failed|dead|dlq|completed|done|finished|succeeded|processed|archived?)([_-]?(jobs|tasks|letters?))?($|[:./])`)
	namesQueue     = words(`[a-z]*queues?|[a-z]*mq|wait|waiting|paused|delayed|retry|retries|scheduled?|prioritized|outbox|backlog|huey|dramatiq`)
	namesWork      = words(`jobs?|tasks?|work|todo|pending|due|processing|unacked|spool|commands?`)
	namesLog       = words(`[a-z]*logs?|audit|history|recent|latest|feed|timeline|activity|traces?|errors|metrics|samples|logins|visits|clicks`)
	namesIndex     = words(`index|indexes|idx|ids|by`)
	namesLogLast   = regexp.MustCompile(`(?i)[^a-z](logs?|history|notify)$`)
)

// An elementWatcher keeps both ends of a list or sorted set, and the range of its scores. Of a stream, it keeps the first fields' names.
type elementWatcher struct {
	parser.NopVisitor
	clock  time.Time
	active bool

	isStream, hasGroup bool

	seen              int64
	first, last, open []byte
	lowest, highest   float64
	toCome            int64 // members whose score is a time after the clock
}

// leastWaiting is the length under which a list or sorted set is of no interest.
const leastWaiting = 100

func (w *elementWatcher) Begin(e *parser.Entry) parser.Detail {
	const packedMemberBytes = 8 // at the least, with a time for a score
	if w.isStream, w.hasGroup = e.Type == parser.Stream, false; w.isStream {
		w.active, w.first = false, w.first[:0]
		return parser.Contents
	}
	w.active = e.Type == parser.List || e.Type == parser.ZSet && max(e.Elements, e.PackedBytes/packedMemberBytes) >= leastWaiting
	if !w.active {
		return parser.Skip
	}
	w.seen, w.toCome, w.lowest, w.highest = 0, 0, math.Inf(1), math.Inf(-1)
	return parser.Contents
}

func (w *elementWatcher) Bytes(part parser.Part, piece []byte) {
	const longest, longestNames = 16 << 10, 256
	if w.isStream {
		if part == parser.Name && len(w.first) < longestNames {
			w.first = append(append(append(w.first, '"'), piece[:min(len(piece), longestNames)]...), `":`...)
		}
		return
	}
	w.open = append(w.open, piece[:min(len(piece), longest-len(w.open))]...)
}

func (w *elementWatcher) Element(e *parser.Element) {
	if w.isStream {
		return
	}
	if w.seen == 0 {
		w.first = append(w.first[:0], w.open...)
	}
	w.seen++
	w.last, w.open = w.open, w.last[:0]
	if e.Score < w.lowest {
		w.lowest = e.Score
	}
	if e.Score > w.highest {
		w.highest = e.Score
	}
	if e.Score > earliestTime {
		if at, isTime := timeOf(e.Score, w.clock); isTime && at > float64(w.clock.Unix()+1) { // the clock is rounded down
			w.toCome++
		}
	}
}

func (w *elementWatcher) Group(*parser.Group) { w.hasGroup = true }

// use judges the key that has just been visited.
func (w *elementWatcher) use(e *parser.Entry) use {
	if w.isStream {
		isLog := namesEndedJobs.Match(e.Key) || namesLogLast.Match(e.Key) || bytes.HasSuffix(e.Key, []byte(":events"))
		// Only a group tells which of a stream's jobs are done, and a trim stops short of the others.
		if !w.hasGroup && !isLog && (readJob(w.first, w.clock).isJob || namesQueue.Match(e.Key) || namesWork.Match(e.Key)) {
			return unknownUse
		}
		return pastRecords
	}
	if !w.active || e.Elements < leastWaiting {
		return unknownUse
	}
	found := w.useByWords(e)
	if found == pastRecords && e.Type == parser.ZSet && !w.hasPastTimes() {
		return unknownUse
	}
	return found
}

// useByWords needs a sign of a log. Bare IDs under past times are as often a queue, or an index of sessions.
func (w *elementWatcher) useByWords(e *parser.Entry) use {
	first, last := readJob(w.first, w.clock), readJob(w.last, w.clock)
	isRecord := first.isRecord && last.isRecord
	areIDs := !first.hasFields && !isRecord
	switch name := e.Key; {
	case areIDs && (namesEndedJobs.Match(name) || namesIndex.Match(name) && !namesQueue.Match(name)):
		return unknownUse // without them, the keys that they name would stay for ever
	case namesEndedJobs.Match(name):
		return pastRecords
	case first.isJob || last.isJob:
		return waitingWork
	case first.isLikeJob && last.isLikeJob:
		if namesLog.Match(name) && !namesQueue.Match(name) {
			return unknownUse
		}
		return waitingWork
	case namesLogLast.Match(name):
		return pastRecords
	case !isRecord && (namesQueue.Match(name) || namesWork.Match(name) && (e.Type == parser.List || w.startsWithTime())):
		return waitingWork
	case namesQueue.Match(name) || namesWork.Match(name):
		return unknownUse
	case isRecord || namesLog.Match(name):
		return pastRecords
	}
	return unknownUse
}

// startsWithTime reports whether the lowest score is a time. Microseconds do not count, since the scores of a geo index lie in the same range.
func (w *elementWatcher) startsWithTime() bool {
	const geohashBits = 52
	_, isTime := timeOf(w.lowest, w.clock)
	return isTime && (w.lowest < earliestTime*1e6 || w.lowest >= 1<<geohashBits)
}

// hasPastTimes reports whether all scores are times, in one unit, up to the clock. Times to come make a schedule.
func (w *elementWatcher) hasPastTimes() bool {
	_, endsWithTime := timeOf(w.highest, w.clock)
	return w.startsWithTime() && endsWithTime && w.highest < 2*w.lowest && w.toCome == 0
}

// oldestSeconds returns how long the oldest job has waited, if the scores or the jobs at the ends tell it.
func (w *elementWatcher) oldestSeconds() *int64 {
	since, known := timeOf(w.lowest, w.clock)
	if !known {
		// Either end may be the older, so both must tell.
		since = min(readJob(w.first, w.clock).queuedAt, readJob(w.last, w.clock).queuedAt)
	}
	if since == 0 {
		return nil
	}
	return new(max(0, w.clock.Unix()-int64(since)))
}

// earliestTime is the start of 2010, in Unix seconds.
const earliestTime = 1_262_304_000

// timeOf reads a number as a time from 2010 to ten years after the clock, and returns it in Unix seconds.
// The units are those from seconds to nanoseconds, and that of Bull's delayed jobs.
func timeOf(n float64, clock time.Time) (seconds float64, isTime bool) {
	const tenYears = 10 * 365 * 24 * 60 * 60
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 4096e3, 1e9} {
		if n >= earliestTime*perSecond && n <= float64(clock.Unix()+tenYears)*perSecond {
			return n / perSecond, true
		}
	}
	return 0, false
}

// listedQueues is how many queues a report lists.
const listedQueues = 20

// queueOf describes a key that holds waiting work. What is scheduled for later is not waiting yet.
func queueOf(k *scan.Key, elements *elementWatcher) report.Queue {
	row := k.Row()
	return report.Queue{
		DB: row.DB, KeyName: row.KeyName, Source: row.Source, Type: row.Type,
		MemoryBytes: row.MemoryBytes, Waiting: k.Elements - elements.toCome, OldestSeconds: elements.oldestSeconds(),
	}
}

// longest returns the longest of some queues, in order.
func longest(queues []report.Queue, more ...report.Queue) []report.Queue {
	queues = append(queues, more...)
	insight.SortQueues(queues)
	return queues[:min(len(queues), listedQueues)]
}
