package aof

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unsafe"
)

// A file of a log is a run of commands and annotations:
//
//	*2\r\n $3\r\nDEL\r\n $4\r\ncart\r\n
//	#TS:1798575194\r\n

const (
	windowBytes = 256 << 10
	// maxCommandBytes is what a server accepts from a client by default.
	maxCommandBytes    = 1 << 30
	maxAnnotationBytes = 1 << 10
)

// A reader cuts a file into commands. Their words are parts of its buffer, so they change with the next: clone one that must last.
type reader struct {
	src    *io.SectionReader
	offset int64  // of the next command
	window string // the bytes from offset on
	buffer []byte

	words      []string // of the last command, or empty after an annotation
	annotation string
	thirdAt    int64 // the offset of the third word, which is the value of a SET
}

// next reads one command or annotation. It returns io.EOF at a clean end, and errCut at one inside a command.
func (r *reader) next() error {
	for {
		end, err := r.parse()
		left := r.src.Size() - r.offset
		switch {
		case err != nil:
			return err
		case end <= int64(len(r.window)):
			r.window, r.offset = r.window[end:], r.offset+end
			return nil
		case left == 0:
			return io.EOF
		case end > left:
			return r.cutOrDamage()
		case end > maxCommandBytes:
			return fmt.Errorf("%w: a command takes over %d GiB", ErrLimit, maxCommandBytes>>30)
		}
		if err := r.fill(min(left, max(end, 2*int64(len(r.window)))+windowBytes)); err != nil {
			return err
		}
	}
}

func (r *reader) fill(size int64) error {
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	r.window = unsafe.String(&r.buffer[0], size) // a copy would double the time for a log of long values
	return readAll(r.src, r.buffer, r.offset)
}

func readAll(src io.ReaderAt, p []byte, offset int64) error {
	n, err := src.ReadAt(p, offset)
	if n == len(p) {
		return nil
	} else if err == io.EOF {
		return fmt.Errorf("%w: the file was cut while it was read", ErrDamaged)
	}
	return err
}

// parse returns where the window's first command ends. If that is beyond the window, it is only the least that is needed.
func (r *reader) parse() (end int64, err error) {
	text, size := r.window, int64(len(r.window))
	r.words = r.words[:0]
	if strings.HasPrefix(text, "#") {
		line, _, found := strings.Cut(text, "\n")
		if !found && size > maxAnnotationBytes {
			return 0, fmt.Errorf("%w: an annotation has no end", ErrDamaged)
		}
		r.annotation = strings.TrimSuffix(line, "\r")
		return int64(len(line)) + 1, nil
	}
	count, end, err := parseHeader(text, 0, '*')
	if err == nil && count == 0 && end <= size {
		return 0, fmt.Errorf("%w: a command has no words", ErrDamaged)
	}
	for ; count > 0 && err == nil && end <= size; count-- {
		var length, start int64
		length, start, err = parseHeader(text, end, '$')
		end = start + length + 2
		if err != nil || end > size {
			break
		}
		if text[end-2:end] != "\r\n" {
			return 0, fmt.Errorf("%w: a word is not as long as it claims", ErrDamaged)
		}
		if len(r.words) == 2 {
			r.thirdAt = r.offset + start
		}
		r.words = append(r.words, text[start:end-2])
	}
	return end, err
}

// parseHeader reads a line such as $12. If the text ends first, next is beyond it.
func parseHeader(text string, at int64, kind byte) (n, next int64, err error) {
	const maxDigits = 12
	size := int64(len(text))
	if at < size && text[at] != kind {
		return 0, 0, fmt.Errorf("%w: found %q where %q should be", ErrDamaged, text[at:at+1], string(kind))
	}
	end := at + 1
	for ; end < size && end <= at+maxDigits && text[end]-'0' <= 9; end++ {
		n = n*10 + int64(text[end]-'0')
	}
	switch {
	case end < size && text[end] == '\n':
		return 0, 0, fmt.Errorf("%w: a line ends without a carriage return, as after a copy in text mode", ErrDamaged)
	case end < size && (end == at+1 || text[end] != '\r'), end+1 < size && text[end+1] != '\n':
		return 0, 0, fmt.Errorf("%w: a length is not a number", ErrDamaged)
	case end+2 > size:
		return 0, end + 2, nil
	}
	return n, end + 2, nil
}

var wordAndCommand = regexp.MustCompile(`\r\n\*\d+\r\n\$\d+\r\n[A-Za-z]`)

// cutOrDamage judges a command that reaches past the end of the file. If commands follow its start
// and the file ends as one does, then a length is damaged, and to drop the rest would lose them all.
func (r *reader) cutOrDamage() error {
	whole := 0
	for _, word := range r.words {
		whole += len(word)
	}
	var last [2]byte
	_, _ = r.src.ReadAt(last[:], r.src.Size()-2) // it stays zero in a shorter file
	if err := r.fill(min(r.src.Size()-r.offset, int64(whole)+4*windowBytes)); err != nil {
		return err
	}
	if string(last[:]) == "\r\n" && wordAndCommand.MatchString(r.window[whole:]) {
		return fmt.Errorf("%w: a length reaches past the commands that follow it", ErrDamaged)
	}
	return errCut
}
