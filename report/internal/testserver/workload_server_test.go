//go:build integration

package testserver

import "testing"

func TestBenchesScale(t *testing.T) {
	// mixed: 6 keys for each of 800 users, 2 products and 5 big keys.
	want := map[string]int64{"mixed": 4807, "tiny": 20_000, "giant": 5, "wild": 5001}
	s := New(t, Redis72, Options{})
	for _, b := range Benches() {
		s.Must(t, "FLUSHALL")
		if err := s.Run(b.Commands(1, 0.001)); err != nil {
			t.Fatal(err)
		}
		if got := s.Must(t, "DBSIZE").Int; got != want[b.Name] {
			t.Errorf("%s has %d keys, want %d", b.Name, got, want[b.Name])
		}
	}
}

func TestTruthReachesEveryEncoding(t *testing.T) {
	s := New(t, Redis74, Options{})
	if err := s.Run(Truth(1, 100, true)); err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, key := range s.Must(t, "KEYS", "*").Strings() {
		found[s.Must(t, "TYPE", key).Text+" "+s.Must(t, "OBJECT", "ENCODING", key).Text] = true
	}
	for _, want := range []string{
		"string int", "string embstr", "string raw", "list listpack", "list quicklist",
		"set intset", "set listpack", "set hashtable", "zset listpack", "zset skiplist",
		"hash listpack", "hash listpackex", "hash hashtable", "stream stream",
	} {
		if !found[want] {
			t.Errorf("no key is a %s", want)
		}
	}
}
