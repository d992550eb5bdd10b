package testserver

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
)

// TTLs, in seconds.
const (
	hour = 3600
	day  = 24 * hour
)

// wordsPerCommand bounds the commands that build up one big key.
const wordsPerCommand = 1000

var vocabulary = strings.Fields(`red blue green fast slow cotton steel paper phone cable chair table
	lamp shoe shirt book pen cup bag watch sale new used large small 北京 上海 深圳`)

// Workload is a stream of commands, each given as its words, which may hold any bytes.
type Workload = iter.Seq[[]string]

// A script sends commands to the consumer of a stream, and draws their random parts.
type script struct {
	*rand.Rand
	source *rand.ChaCha8
	yield  func([]string) bool
	done   bool // the consumer has stopped
}

func stream(seed uint64, write func(*script)) Workload {
	return func(yield func([]string) bool) {
		var key [32]byte
		binary.LittleEndian.PutUint64(key[:], seed)
		source := rand.NewChaCha8(key)
		write(&script{Rand: rand.New(source), source: source, yield: yield})
	}
}

func (s *script) send(words ...string) {
	s.done = s.done || !s.yield(words)
}

// upTo counts from 0 to n-1, or until the consumer stops.
func (s *script) upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && !s.done && yield(i); i++ {
		}
	}
}

// fill adds n items to key with verb; item returns the words of each.
func (s *script) fill(verb, key string, n int, item func(i int) []string) {
	command := []string{verb, key}
	for i := range s.upTo(n) {
		command = append(command, item(i)...)
		if len(command) >= wordsPerCommand || i == n-1 {
			s.send(command...)
			command = []string{verb, key}
		}
	}
}

// between draws from low to high, both included.
func (s *script) between(low, high int) int { return low + s.IntN(high-low+1) }

func (s *script) bytes(n int) []byte {
	data := make([]byte, n)
	_, _ = s.source.Read(data) // it never fails
	return data
}

// blob is n bytes that do not compress.
func (s *script) blob(n int) string { return string(s.bytes(n)) }

func (s *script) hex(digits int) string { return hex.EncodeToString(s.bytes(digits / 2)) }

func (s *script) token(n int) string { return base64.URLEncoding.EncodeToString(s.bytes(n))[:n] }

func (s *script) uuid() string {
	h := s.hex(32)
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

// text is words from a small vocabulary, so it compresses as prose does.
func (s *script) text(words int) string {
	drawn := make([]string, words)
	for i := range drawn {
		drawn[i] = vocabulary[s.IntN(len(vocabulary))]
	}
	return strings.Join(drawn, " ")
}

func itoa(n int) string { return strconv.Itoa(n) }
