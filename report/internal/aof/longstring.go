package aof

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A cache writes long strings, and replaces most of them before the log ends. So the
// value of such a SET stays in the log, and only its place goes to the temporary files.

// longBytes is where a read of its own costs less than carrying a value along.
const longBytes = 1 << 10

// The rule of a SET whose value has been replaced by its place.
const setLongCommand = "SET of a long value"

var setLongRule *rule

// A longString is a string value that lies in a file of the log.
type longString struct {
	keyspace       *keyspace
	file           *File
	offset, length int64
}

// shortened returns the cursor's write, without its value if that is a long one of SET.
func (c *cursor) shortened() *write {
	if c.rule.name == "SET" && len(c.words[2]) >= longBytes {
		c.rule, c.words[2] = setLongRule, string(appendNumbers(nil, uint64(len(c.files)), uint64(c.in.thirdAt), uint64(len(c.words[2]))))
	}
	return &c.write
}

func setLong(c *call) {
	s, place := c.key(), record(c.word())
	file := &c.files[len(c.files)-int(place.number())]
	c.set(s, &longString{c.keyspace, file, int64(place.number()), int64(place.number())})
}

func (l *longString) size() int64 { return l.length }

func (l *longString) encode(dst []byte, _ format) []byte {
	return l.appendTo(encode.Length(append(dst, typeString), l.length))
}

func (l *longString) appendTo(dst []byte) []byte {
	all := slices.Grow(dst, int(l.length))[:len(dst)+int(l.length)]
	if err := readAll(l.file.Content, all[len(dst):], l.offset); err != nil {
		l.keyspace.err = err
	}
	return all
}
