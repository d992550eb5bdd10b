package memory

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxConfigLine = 1 << 20

var (
	settingName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	includeLine = regexp.MustCompile(`^(?i:include)\s+(.+)$`)
	// numbering is what redis-cli puts before an item on a terminal: 1) in RESP2, and 1# in RESP3.
	numbering = regexp.MustCompile(`^\d+[)#] +`)
	// clientLine matches what redis-cli prints around a reply: its prompt, and its warning of a password.
	clientLine = regexp.MustCompile(`^(\S+:\d+|\S+ /\S+)(\[\d+\])?>|^warning: using a password`)
	// refusal matches what redis-cli prints, to the same file, in place of a reply.
	refusal = regexp.MustCompile(`^(\(error\)|err|noauth|noperm|wrongpass|denied|loading|could not connect) `)
)

// A configReader takes settings from the lines of a redis.conf, which have a name and its
// value, or from a reply to CONFIG GET, which has them on a line each.
type configReader struct {
	*Config
	form    configForm
	pending string   // the name whose value is on the next line
	files   []string // those being read, the innermost last
}

type configForm uint8

const (
	formUnknown configForm = iota
	formFile
	formReply
)

// ReadConfig reads a redis.conf or valkey.conf, or what redis-cli prints for CONFIG GET. As in a
// server, the last of several values counts, and a setting's name may say either ziplist or listpack.
func ReadConfig(r io.Reader) (*Config, error) {
	return readConfig(func(c *configReader) error { return c.readLines(r) })
}

// ReadConfigFile is [ReadConfig] for a file, and those that it includes. Their relative paths start at the including file.
func ReadConfigFile(path string) (*Config, error) {
	return readConfig(func(c *configReader) error { return c.readFile(path) })
}

func readConfig(read func(*configReader) error) (*Config, error) {
	c := &configReader{Config: &Config{settings: defaultSettings, stated: map[string]string{}}}
	switch err := read(c); {
	case err != nil:
		return nil, err
	case c.pending != "":
		return nil, fmt.Errorf("the file ends before the value of %s", c.pending)
	case c.form == formReply && len(c.stated) == 0:
		return nil, errors.New("no line sets a limit; want the output of CONFIG GET *, or a name and its value on each line, as in a redis.conf")
	}
	c.isBlank = c.form == formUnknown
	return c.Config, nil
}

func (c *configReader) readFile(path string) error {
	if slices.Contains(c.files, filepath.Clean(path)) {
		return fmt.Errorf("%s includes itself", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	c.files = append(c.files, filepath.Clean(path))
	defer func() { c.files = c.files[:len(c.files)-1] }()
	if err := c.readLines(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (c *configReader) readLines(r io.Reader) (err error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxConfigLine)
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if match := includeLine.FindStringSubmatch(line); match != nil {
			c.form, err = formFile, c.include(strings.Trim(match[1], `"'`))
		} else {
			err = c.readLine(strings.ToLower(line))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a line is over 1 MiB long; is this a redis.conf?")
	}
	return lines.Err()
}

// include refuses a pattern that matches nothing, since the files may have stayed on the server's machine.
func (c *configReader) include(pattern string) error {
	if !filepath.IsAbs(pattern) && len(c.files) > 0 {
		pattern = filepath.Join(filepath.Dir(c.files[len(c.files)-1]), pattern)
	}
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return fmt.Errorf("it includes %s, which is not here; copy that too, remove the line if it sets no limit, or give the output of CONFIG GET *", pattern)
	}
	for _, path := range paths {
		if err := c.readFile(path); err != nil {
			return err
		}
	}
	return nil
}

// readLine quotes only settings that it knows, since others hold passwords.
func (c *configReader) readLine(line string) error {
	if strings.Contains(line, "\r") {
		return errors.New("a bare CR ends a line, which a server would not see; save the file with LF or CRLF line ends")
	}
	words := configWords(line)
	if c.pending != "" {
		name := c.pending
		c.pending = ""
		return c.read(name, words)
	}
	if len(words) == 0 || clientLine.MatchString(line) {
		return nil
	}
	name, values := words[0], words[1:]
	if c.form == formUnknown {
		if refusal.MatchString(line) {
			return errors.New("this is an error of redis-cli, and not a reply to CONFIG GET; where that is blocked, write the limits as in a redis.conf")
		}
		c.form = formFile
		if len(values) == 0 && settingName.MatchString(name) && name != "save" { // which may stand alone in a file
			c.form = formReply
		}
	}
	switch {
	case c.form == formReply && len(values) == 0 && c.setter(newerName(name)) != nil:
		c.pending = name
		return nil
	case c.form == formFile && !settingName.MatchString(name):
		return errors.New("want a setting's name, a space and its value, as in a redis.conf")
	}
	return c.read(name, values)
}

func (c *configReader) read(name string, values []string) error {
	set := c.setter(newerName(name))
	switch {
	case set == nil:
		return nil
	case len(values) != 1:
		return fmt.Errorf("%s takes one value", name)
	}
	if err := set(values[0]); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.stated[newerName(name)] = values[0]
	return nil
}

func newerName(name string) string { return strings.Replace(name, "ziplist", "listpack", 1) }

// configWords splits a line up to its comment, without the marks that redis-cli adds. It splits
// quoted text too, since no value that bears on memory has a space in it.
func configWords(line string) []string {
	line, _, _ = strings.Cut(numbering.ReplaceAllString(line, ""), "#")
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "=>" })
	for i, word := range words {
		if len(word) > 1 && word[0] == '\'' && word[len(word)-1] == '\'' {
			words[i] = word[1 : len(word)-1]
		} else if plain, err := strconv.Unquote(word); err == nil {
			words[i] = plain
		}
	}
	return words
}
