//go:build integration

package export_test

import (
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// A state is all that a server says of its keys, in a form that does not depend on its release.
type state map[keyID]string

func stateOf(t *testing.T, s *testserver.Server) state {
	t.Helper()
	keys := state{}
	for db := range 16 {
		if _, err := s.Do("SELECT", strconv.Itoa(db)); err != nil {
			break // a cluster
		}
		for _, name := range s.Must(t, "KEYS", "*").Strings() {
			kind := s.Must(t, "TYPE", name).Text
			keys[keyID{db, name}] = fmt.Sprintf("%s %s %q", kind, expiryOf(t, s, name), valueOf(t, s, name, kind))
		}
	}
	s.Must(t, "SELECT", "0")
	return keys
}

// expiryOf is exact where the server can tell it, from Redis 7.0 on.
func expiryOf(t *testing.T, s *testserver.Server, name string) string {
	t.Helper()
	if at, err := s.Do("PEXPIRETIME", name); err == nil {
		return strconv.FormatInt(at.Int, 10)
	}
	if s.Must(t, "PTTL", name).Int > 0 {
		return farFuture
	}
	return "-1"
}

func valueOf(t *testing.T, s *testserver.Server, name, kind string) []string {
	t.Helper()
	switch kind {
	case "string":
		return []string{s.Must(t, "GET", name).Text}
	case "list":
		return s.Must(t, "LRANGE", name, "0", "-1").Strings()
	case "set":
		return slices.Sorted(slices.Values(s.Must(t, "SMEMBERS", name).Strings()))
	case "zset":
		return sortedSetOf(t, s, name)
	case "hash":
		return hashOf(t, s, name)
	case "stream":
		return streamOf(t, s, name)
	case "array":
		return []string{fmt.Sprint(s.Must(t, "ARSCAN", name, "0", "18446744073709551614"), s.Must(t, "ARNEXT", name))}
	case "vectorset":
		return []string{fmt.Sprint(s.Must(t, "VEMB", name, "e1"), s.Must(t, "VCARD", name))}
	}
	t.Fatalf("%q is a %s", name, kind)
	return nil
}

func sortedSetOf(t *testing.T, s *testserver.Server, name string) []string {
	t.Helper()
	words := s.Must(t, "ZRANGE", name, "0", "-1", "WITHSCORES").Strings()
	for i := 1; i < len(words); i += 2 {
		score, err := strconv.ParseFloat(words[i], 64)
		check(t, err)
		words[i] = strconv.FormatUint(math.Float64bits(score), 16)
	}
	return words
}

func hashOf(t *testing.T, s *testserver.Server, name string) (fields []string) {
	t.Helper()
	var names []string
	for pair := range slices.Chunk(s.Must(t, "HGETALL", name).Strings(), 2) {
		names, fields = append(names, pair[0]), append(fields, pair[0]+"="+pair[1])
	}
	expiries, _ := s.Do(append([]string{"HPEXPIRETIME", name, "FIELDS", strconv.Itoa(len(names))}, names...)...) // none, in an old release
	for i, at := range expiries.Array {
		if at.Int > 0 {
			fields[i] += fmt.Sprint(" until ", at.Int)
		}
	}
	slices.Sort(fields)
	return fields
}

// fieldsOf turns a reply of names and values into a map.
func fieldsOf(r testserver.Reply) map[string]testserver.Reply {
	fields := map[string]testserver.Reply{}
	for pair := range slices.Chunk(r.Array, 2) {
		fields[pair[0].Text] = pair[1]
	}
	return fields
}

func streamOf(t *testing.T, s *testserver.Server, name string) []string {
	t.Helper()
	stream := fieldsOf(s.Must(t, "XINFO", "STREAM", name, "FULL", "COUNT", "0"))
	facts := []string{fmt.Sprint(stream["entries"]), stream["last-generated-id"].Text}
	for _, reply := range stream["groups"].Array {
		group := fieldsOf(reply)
		facts = append(facts, group["name"].Text, group["last-delivered-id"].Text, fmt.Sprint(group["pending"]))
		for _, consumer := range group["consumers"].Array {
			facts = append(facts, fieldsOf(consumer)["name"].Text)
		}
	}
	return facts
}

func requireState(t *testing.T, s *testserver.Server, want state) {
	t.Helper()
	got := stateOf(t, s)
	for id := range want {
		if got[id] != want[id] {
			t.Errorf("%s: %.50q in database %d is\n%.300s, want\n%.300s", s.Name, id.name, id.db, got[id], want[id])
		}
	}
	for id := range got {
		if _, wanted := want[id]; !wanted {
			t.Errorf("%s: %.50q in database %d should not exist", s.Name, id.name, id.db)
		}
	}
}

// pipe loads commands with redis-cli --pipe, and returns what that says.
func pipe(s *testserver.Server, commands string) (string, error) {
	cmd := exec.Command(s.Programs.CLI, "-s", s.Socket, "--pipe")
	cmd.Stdin = strings.NewReader(commands)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func mustPipe(t *testing.T, s *testserver.Server, commands string) {
	t.Helper()
	if output, err := pipe(s, commands); err != nil {
		t.Fatalf("%s: %v\n%.1000s", s.Name, err, output)
	}
}
