package testserver

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"net"
	"slices"
	"strconv"
	"strings"
)

// pipelineDepth is how many commands are sent before their replies are read.
const pipelineDepth = 500

// A Reply is a server's answer, in RESP2.
type Reply struct {
	Text  string  // of a status or a bulk string; any bytes
	Int   int64   // of an integer
	Array []Reply // of an array
	Nil   bool
}

// Strings returns the text of each item of an array.
func (r Reply) Strings() []string {
	texts := make([]string, len(r.Array))
	for i, item := range r.Array {
		texts[i] = item.Text
	}
	return texts
}

// An Error is an error reply. The connection stays usable after one.
type Error string

func (e Error) Error() string { return string(e) }

// A Client is one connection, for one goroutine at a time. A command is its words,
// which may hold any bytes.
type Client struct {
	conn net.Conn
	in   *bufio.Reader
	out  []byte
}

func newClient(conn net.Conn) *Client {
	return &Client{conn: conn, in: bufio.NewReader(conn)}
}

// Close ends the connection.
func (c *Client) Close() error { return c.conn.Close() }

// Do sends one command and returns its reply.
func (c *Client) Do(command ...string) (Reply, error) {
	replies, err := c.Pipeline(command)
	if err != nil {
		return Reply{}, err
	}
	return replies[0], nil
}

// Pipeline sends the commands together and returns their replies, or the first error.
func (c *Client) Pipeline(commands ...[]string) ([]Reply, error) {
	c.out = c.out[:0]
	for _, command := range commands {
		c.out = appendCommand(c.out, command)
	}
	if _, err := c.conn.Write(c.out); err != nil {
		return nil, err
	}
	replies := make([]Reply, len(commands))
	var first error
	for i, command := range commands {
		var err error
		replies[i], err = c.read()
		if err != nil && first == nil {
			first = fmt.Errorf("%.40q: %w", command[:min(2, len(command))], err)
		}
	}
	return replies, first
}

// Run sends a stream of commands, many at a time, and drops their replies. It stops at
// the first batch with an error. The stream must not reuse a slice that it has yielded.
func (c *Client) Run(commands iter.Seq[[]string]) error {
	batch := make([][]string, 0, pipelineDepth)
	for command := range commands {
		batch = append(batch, command)
		if len(batch) < pipelineDepth {
			continue
		}
		if _, err := c.Pipeline(batch...); err != nil {
			return err
		}
		batch = slices.Delete(batch, 0, len(batch))
	}
	_, err := c.Pipeline(batch...)
	return err
}

// Knows reports whether the server has the command.
func (c *Client) Knows(command string) (bool, error) {
	reply, err := c.Do("COMMAND", "INFO", command)
	return err == nil && !reply.Array[0].Nil, err
}

// Info returns one field of INFO.
func (c *Client) Info(field string) (string, error) {
	reply, err := c.Do("INFO")
	if err != nil {
		return "", err
	}
	for line := range strings.SplitSeq(reply.Text, "\r\n") {
		if value, ok := strings.CutPrefix(line, field+":"); ok {
			return value, nil
		}
	}
	return "", fmt.Errorf("INFO has no field %s", field)
}

// InfoInt returns a field of INFO that is a number, such as used_memory.
func (c *Client) InfoInt(field string) (int64, error) {
	value, err := c.Info(field)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(value, 10, 64)
}

func appendCommand(dst []byte, words []string) []byte {
	dst = appendHeader(dst, '*', len(words))
	for _, word := range words {
		dst = append(append(appendHeader(dst, '$', len(word)), word...), "\r\n"...)
	}
	return dst
}

func appendHeader(dst []byte, kind byte, n int) []byte {
	return append(strconv.AppendInt(append(dst, kind), int64(n), 10), "\r\n"...)
}

func (c *Client) read() (Reply, error) {
	line, err := c.in.ReadString('\n')
	if err != nil {
		return Reply{}, err
	}
	kind, text := line[0], strings.TrimSuffix(line[1:], "\r\n")
	switch kind {
	case '+':
		return Reply{Text: text}, nil
	case '-':
		return Reply{}, Error(text)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil || !strings.ContainsRune(":$*", rune(kind)):
		return Reply{}, fmt.Errorf("not a RESP2 reply: %q", line)
	case kind == ':':
		return Reply{Int: n}, nil
	case n < 0:
		return Reply{Nil: true}, nil
	case kind == '$':
		data := make([]byte, n+2)
		_, err := io.ReadFull(c.in, data)
		return Reply{Text: string(data[:n])}, err
	default:
		return c.readArray(n)
	}
}

// readArray reads past an item that is an error, so that the next reply is found.
func (c *Client) readArray(n int64) (Reply, error) {
	reply := Reply{Array: make([]Reply, n)}
	var first error
	for i := range reply.Array {
		var err error
		reply.Array[i], err = c.read()
		if first == nil {
			first = err
		}
	}
	return reply, first
}
