package advice

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A sign is what the name of a field says of an element that has it.
type sign uint8

const (
	ofJob     sign = 1 << iota // only jobs have it
	likeJob                    // two such make a job
	ofWrapper                  // with an ofKind, it makes a job
	ofKind
	ofRecord    // it tells of something that has happened
	ofEndedWork // so the element is no job, whatever else it has
	queuedTime
	anyTime // it stands in for a queuedTime, unless it lies among the job's arguments
)

// signs has the names in lower case, and without underscores.
var signs = func() map[string]sign {
	all := map[string]sign{}
	for s, names := range map[sign]string{
		ofJob: "args kwargs arguments jid job jobid jobname jobclass jobtype task taskid taskname queue queuename actorname deliverytag " +
			"attempt attempts tries maxtries retry retries",
		likeJob:             "class handler func function fn worker command action method params data body priority eta runat timeout",
		likeJob | ofWrapper: "payload",
		ofKind:              "type kind name op",
		ofRecord:            "ip useragent referrer",
		ofEndedWork:         "level severity duration durationms elapsed finishedat completedat",
		ofJob | queuedTime:  "enqueuedat enqueued enqueuetime queuedat pushedat messagetimestamp",
		anyTime:             "createdat created insertedat submittedat requestedat timestamp time ts at t",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = s
		}
	}
	return all
}()

// logLine matches text that has a level, or the request of an access log.
var logLine = regexp.MustCompile(`\b(DEBUG|INFO|WARN|WARNING|ERROR) |\b(GET|POST) /\S* .*\b[2-5]\d\d\b`)

// A job is what one element tells of itself.
type job struct {
	hasFields, isJob, isLikeJob, isRecord bool
	queuedAt                              float64 // Unix seconds, or 0
}

func readJob(element []byte, clock time.Time) (j job) {
	var all sign
	var likeness int
	for f := range fieldsOf(element) {
		s := signs[string(f.name)]
		if s&queuedTime != 0 || s&anyTime != 0 && f.depth == 1 && j.queuedAt == 0 {
			if at, isTime := timeAtStartOf(f.rest, clock); isTime {
				j.queuedAt = at
			}
		}
		if s&likeJob != 0 {
			likeness++
		}
		j.hasFields, all = true, all|s
	}
	j.isJob = all&ofJob != 0 && all&ofEndedWork == 0
	j.isRecord = !j.isJob && (all&(ofRecord|ofEndedWork) != 0 || !j.hasFields && logLine.Match(element[:min(len(element), 100)]))
	j.isLikeJob = !j.isRecord && (likeness >= 2 || all&ofWrapper != 0 && all&ofKind != 0)
	return j
}

// A field is a name in an element, spelled as in signs, and all that follows it.
type field struct {
	name, rest []byte
	depth      int // in braces
}

// fieldsOf finds names without parsing, so that one reader serves JSON that is cut short or held in a string,
// and the serializers of PHP, Python, Ruby and MessagePack. A name is a word before a closing quote and
// a colon or semicolon, or before a byte that is not text.
func fieldsOf(element []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		isText := utf8.Valid(element)
		var f field
		for i, c := range element {
			if c < utf8.RuneSelf && unicode.IsLetter(rune(c)) {
				f.name = append(f.name, c|0x20)
				continue
			}
			if c == '_' {
				continue
			}
			after := bytes.TrimPrefix(element[i:], []byte(`\`))
			closes := len(after) > 1 && (after[0] == '"' || after[0] == '\'') && (after[1] == ':' || after[1] == ';')
			if len(f.name) > 0 && (closes || !isText && len(f.name) > 2 && (c < ' ' || c > '~')) {
				if f.rest = after[min(2, len(after)):]; !yield(f) {
					return
				}
			}
			f.name = f.name[:0]
			switch c {
			case '{':
				f.depth++
			case '}':
				f.depth--
			}
		}
	}
}

// timeAtStartOf reads a JSON value as a time. One without a zone could be hours off, and is not read.
func timeAtStartOf(value []byte, clock time.Time) (seconds float64, isTime bool) {
	value = bytes.TrimLeft(value, ` "\'`)
	if end := bytes.IndexAny(value, `"\',}`); end >= 0 {
		value = value[:end]
	}
	if at, err := time.Parse(time.RFC3339, string(value)); err == nil {
		return timeOf(float64(at.Unix()), clock)
	}
	n, _ := strconv.ParseFloat(string(value), 64) // 0 is no time
	return timeOf(n, clock)
}
