package main

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// deleteIdle deletes the keys of a pattern that have been idle for over 30 days.
const deleteIdle = `for _, name in ipairs(redis.call('KEYS', ARGV[1])) do
	if redis.call('OBJECT', 'IDLETIME', name) > 30 * 86400 then redis.call('DEL', name) end
end`

// deleteLasting deletes the keys of a pattern that a TTL of a week would remove before their own does.
const deleteLasting = `for _, name in ipairs(redis.call('KEYS', ARGV[1])) do
	if redis.call('TTL', name) > 7 * 86400 then redis.call('DEL', name) end
end`

// deleteJobs removes the oldest jobs of a BullMQ index, as the library does.
const deleteJobs = `for _, id in ipairs(redis.call('ZRANGE', KEYS[1], 0, -ARGV[2] - 1)) do
	redis.call('DEL', ARGV[1] .. id, ARGV[1] .. id .. ':logs')
	redis.call('ZREM', KEYS[1], id)
end`

// carryOut changes a server's data as an item says.
func carryOut(s *testserver.Server, item *report.Advice) (err error) {
	f, prefix := &item.Facts, strings.TrimSuffix(string(item.Pattern), "*")
	switch item.Kind {
	case report.AdviceCompressValues:
		var deflated bytes.Buffer
		deflater := zlib.NewWriter(&deflated)
		return rewrite(s, item.Pattern, func(name, value string) [][]string {
			deflated.Reset()
			deflater.Reset(&deflated)
			_, _ = deflater.Write([]byte(value)) // a buffer takes all
			_ = deflater.Close()
			return [][]string{{"SET", name, deflated.String()}}
		})
	case report.AdviceDuplicateValues:
		return rewrite(s, item.Pattern, func(name, value string) [][]string {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(value)) // a hash takes all
			reference := fmt.Sprintf("%016x", hash.Sum64()|0xa<<60)
			return [][]string{{"SET", "shared:" + reference, value}, {"SET", name, reference}}
		})
	case report.AdviceBinaryValues:
		if f.Base64 {
			return decodePhotos(s, item.Pattern)
		}
		return rewrite(s, item.Pattern, func(name, value string) [][]string {
			var numbers []float32
			_ = json.Unmarshal([]byte(value), &numbers) // the workload wrote it
			packed, _ := binary.Append(nil, binary.LittleEndian, numbers)
			return [][]string{{"SET", name, string(packed)}}
		})
	case report.AdviceBucketSmallKeys:
		return rewrite(s, item.Pattern, func(name, value string) [][]string {
			id := strings.TrimPrefix(name, prefix)
			bucket := int64(crc32.ChecksumIEEE([]byte(id))) % (item.Keys / 100)
			return [][]string{{"HSET", fmt.Sprint(prefix, "b", bucket), id, value}, {"DEL", name}}
		})
	case report.AdviceIdleKeys:
		_, err = s.Do("EVAL", deleteIdle, "0", string(item.Pattern))
	case report.AdviceShortenTTL:
		_, err = s.Do("EVAL", deleteLasting, "0", string(item.Pattern))
	case report.AdviceStuckGroup:
		_, err = s.Do("XGROUP", "DESTROY", f.Key, f.Group)
	case report.AdviceTrim:
		err = trim(s, f, prefix)
	default:
		err = errors.New("there is no remedy of this kind")
	}
	return err
}

// decodePhotos stores as bytes the base64 in the field "photo" of each hash of a pattern.
func decodePhotos(s *testserver.Server, pattern report.Pattern) error {
	names, err := s.Do("KEYS", string(pattern))
	if err != nil {
		return err
	}
	for _, name := range names.Strings() {
		text, getErr := s.Do("HGET", name, "photo")
		photo, decodeErr := base64.StdEncoding.DecodeString(text.Text)
		_, setErr := s.Do("HSET", name, "photo", string(photo))
		if err := errors.Join(getErr, decodeErr, setErr); err != nil {
			return err
		}
	}
	return nil
}

func trim(s *testserver.Server, f *report.AdviceFacts, jobPrefix string) (err error) {
	switch {
	case f.JobState != "":
		_, err = s.Do("EVAL", deleteJobs, "1", f.Key, jobPrefix, fmt.Sprint(f.Keep))
	case f.Type == "list":
		_, err = s.Do("LTRIM", f.Key, "0", fmt.Sprint(f.Keep-1))
	case f.Type == "zset":
		_, err = s.Do("ZREMRANGEBYRANK", f.Key, "0", fmt.Sprint(-f.Keep-1))
	case f.Group == "":
		_, err = s.Do("XTRIM", f.Key, "MAXLEN", fmt.Sprint(f.Keep))
	default:
		err = trimToGroup(s, f.Key)
	}
	return err
}

// trimToGroup drops what a stream's only group has read.
func trimToGroup(s *testserver.Server, stream string) error {
	groups, err := s.Do("XINFO", "GROUPS", stream)
	if err != nil {
		return err
	}
	info := groups.Array[0].Strings()
	_, err = s.Do("XTRIM", stream, "MINID", info[slices.Index(info, "last-delivered-id")+1])
	return err
}

// rewrite runs the commands that change gives for each string of a pattern.
func rewrite(s *testserver.Server, pattern report.Pattern, change func(name, value string) [][]string) error {
	names, err := s.Do("KEYS", string(pattern))
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(names.Strings(), 500) {
		values, err := s.Do(append([]string{"MGET"}, batch...)...)
		if err != nil {
			return err
		}
		var commands [][]string
		for i, value := range values.Strings() {
			commands = append(commands, change(batch[i], value)...)
		}
		if _, err := s.Pipeline(commands...); err != nil {
			return err
		}
	}
	return nil
}
