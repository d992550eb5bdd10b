package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// readKeyLists returns the keys of the plans and listings at paths.
func readKeyLists(paths []string, stdin io.Reader) (*scan.KeySet, error) {
	set := scan.NewKeySet()
	for _, path := range paths {
		if err := (keyList{path, set.Add}).readFile(stdin); err != nil {
			return nil, console.Usagef("--keys-from %s: %w", path, err)
		}
	}
	return set, set.Finish()
}

// A keyList is a file that names keys.
type keyList struct {
	path string
	add  func(db int, name []byte)
}

func (l keyList) readFile(stdin io.Reader) error {
	if l.path == input.Stdin {
		return l.read(stdin)
	}
	file, err := os.Open(l.path)
	if err != nil {
		return errors.Unwrap(err) // the caller gives the path
	}
	defer file.Close()
	return l.read(file)
}

var (
	// A listing of names puts any that has a quote or a space in quotes, so none starts as these do.
	jsonStart = regexp.MustCompile(`^(\[\s*)?\{\s*"`)
	// These are a dump, gzip, zstd, xz and zip, which spreadsheets are.
	binaryStarts = []string{"REDIS00", "VALKEY0", "\x1f\x8b\x08", "\x28\xb5\x2f\xfd", "\xfd7zXZ", "PK\x03\x04"}
)

// read tells the format by the start of the content.
func (l keyList) read(src io.Reader) error {
	const headBytes = 64 << 10
	in := bufio.NewReaderSize(transform.NewReader(src, unicode.BOMOverride(transform.Nop)), headBytes)
	peeked, err := in.Peek(headBytes)
	if err != nil && err != io.EOF {
		return err
	}
	head := strings.TrimSpace(string(peeked))
	first, _, _ := strings.Cut(head, "\n")
	isBinary := strings.Contains(head, "\x00")
	switch first = strings.TrimSpace(first); {
	case head == "":
		return nil
	case isBinary && strings.HasPrefix(head, "PAR1\x15"):
		return l.readParquet(src)
	case isBinary && slices.ContainsFunc(binaryStarts, func(start string) bool { return strings.HasPrefix(head, start) }):
		return errors.New("it is a dump, a spreadsheet or a compressed file; give a plan, or a listing by 'rdblens keys'")
	case isBinary:
		return l.readRawNames(in)
	case strings.Contains(first, "\r"):
		return errors.New("its lines end in CR alone; save it with Unix or Windows line endings")
	case first == "#!/bin/sh" || strings.HasPrefix(first, "#key "):
		return l.readPlan(in, first == "#!/bin/sh")
	case jsonStart.MatchString(head):
		return l.readJSON(in, head[0] == '[')
	case isTableHeader(first):
		return l.readTable(in)
	case isCSVHeader(first) || slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(l.path))):
		return l.readCSV(in, first)
	case first == "key":
		return errors.New("line 1 could be a name, or the header of a CSV file; put it in quotes, or end the file's name with .csv")
	}
	return eachLine(in, func(line []byte) error { return l.addQuoted(scan.AnyDB, line) })
}

// eachLine passes each line that is not blank, without the white space around it.
func eachLine(in io.Reader, read func(line []byte) error) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt32)
	for number := 1; lines.Scan(); number++ {
		if line := bytes.Trim(lines.Bytes(), " \t\r"); len(line) > 0 {
			if err := read(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	return lines.Err()
}

// addQuoted takes a name as [text.AppendQuoted] writes it.
func (l keyList) addQuoted(db int, word []byte) (err error) {
	switch isQuoted := word[0] == '"'; {
	case isQuoted && len(word) > 1 && word[len(word)-1] == '"':
		word, err = text.Unescape(string(word[1 : len(word)-1]))
	case isQuoted:
		err = errors.New("the name has no closing quote")
	case bytes.ContainsAny(word, " \t\r\""):
		err = errors.New("this is not one name; put a name that has spaces or quotes in double quotes, or list the keys with -f jsonl")
	}
	if err == nil {
		l.add(db, word)
	}
	return err
}

func (l keyList) readRawNames(in *bufio.Reader) error {
	for {
		name, err := in.ReadBytes(0)
		switch {
		case err == io.EOF && len(name) == 0:
			return nil
		case err == io.EOF:
			return errors.New("it holds NUL bytes, as a listing by 'rdblens keys -0' does, but does not end with one")
		case err != nil:
			return err
		}
		l.add(scan.AnyDB, name[:len(name)-1])
	}
}

func (l keyList) readPlan(in io.Reader, needsEnd bool) error {
	err := eachLine(in, func(line []byte) error {
		needsEnd = needsEnd && string(line) != "#end of the plan"
		if !bytes.HasPrefix(line, []byte("#key ")) {
			return nil
		}
		words := bytes.SplitN(line, []byte(" "), 5) // #key db slot name ...
		db, err := parseDB(string(words[1]))
		if err != nil || len(words) < 4 || len(words[3]) == 0 {
			return errors.New("the plan is damaged")
		}
		return l.addQuoted(db, words[3])
	})
	if err == nil && needsEnd {
		return errors.New("the plan was cut short")
	}
	return err
}

func parseDB(cell string) (int, error) {
	db, err := strconv.ParseUint(strings.TrimSpace(cell), 10, 31)
	if err != nil {
		return 0, errors.New("the database is not a whole number")
	}
	return int(db), nil
}
