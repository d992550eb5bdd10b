//go:build integration

package testserver

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestEveryServerSavesAndLoadsAnyBytes(t *testing.T) {
	const key, value = "k\x00\xff\r\n", "\r\n$5\r\n\xfe"
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			s := New(t, name, Options{})
			flavor, want, _ := strings.Cut(name, "-")
			if got, err := s.Info(flavor + "_version"); got != want {
				t.Errorf("version is %q, %v; want %s", got, err, want)
			}
			s.Must(t, "SET", key, value)
			dump := filepath.Join(t.TempDir(), "dump.rdb")
			if err := s.Save(dump); err != nil {
				t.Fatal(err)
			}
			if output, err := exec.Command(s.Programs.CheckRDB, dump).CombinedOutput(); err != nil {
				t.Errorf("check-rdb: %v\n%s", err, output)
			}
			if got := New(t, name, Options{Load: dump}).Must(t, "GET", key).Text; got != value {
				t.Errorf("loaded %q, want %q", got, value)
			}
		})
	}
}

func TestRepliesStayInStepAfterAnError(t *testing.T) {
	s := New(t, Redis72, Options{})
	_, err := s.Pipeline([]string{"RPUSH", "list", "a", ""}, []string{"INCR", "list"}, []string{"PING"})
	if reply, ok := errors.AsType[Error](err); !ok || !strings.HasPrefix(string(reply), "WRONGTYPE") {
		t.Errorf("got %v, want WRONGTYPE", err)
	}
	if got := s.Must(t, "LRANGE", "list", "0", "-1").Strings(); !slices.Equal(got, []string{"a", ""}) {
		t.Errorf("list is %q", got)
	}
	if !s.Must(t, "GET", "absent").Nil {
		t.Error("an absent key is not nil")
	}
	if known, err := s.Knows("HEXPIRE"); known || err != nil {
		t.Errorf("Knows(HEXPIRE) = %v, %v", known, err)
	}
}

func TestRunSendsEveryCommand(t *testing.T) {
	const n = 2*pipelineDepth + 1
	s := New(t, Redis72, Options{})
	if err := s.Run(slices.Values(slices.Repeat([][]string{{"INCR", "n"}}, n))); err != nil {
		t.Fatal(err)
	}
	if got := s.Must(t, "GET", "n").Text; got != strconv.Itoa(n) {
		t.Errorf("ran %s commands, want %d", got, n)
	}
}

func TestFailedStartQuotesTheLog(t *testing.T) {
	_, err := Start(Redis72, Options{Config: []string{"--no-such-setting", "1"}})
	if err == nil || !strings.Contains(err.Error(), "no-such-setting") {
		t.Errorf("got %v", err)
	}
}

func TestClusterRoutesKeysToTheirOwners(t *testing.T) {
	for _, name := range []string{Redis62, Valkey91} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCluster(t, name, 3)
			for i := range 300 {
				if _, err := c.Do("SET", "key:"+strconv.Itoa(i), "v"); err != nil {
					t.Fatal(err)
				}
			}
			for i, node := range c.Nodes {
				if node.Must(t, "DBSIZE").Int == 0 {
					t.Errorf("node %d has no keys", i)
				}
			}
		})
	}
}
