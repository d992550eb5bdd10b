package memory

import (
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

func TestPick(t *testing.T) {
	dumpOf := func(server, version string, rdb int) parser.Info {
		return parser.Info{Server: server, ServerVersion: version, Version: rdb, Valkey: rdb >= 80}
	}
	for _, c := range []struct {
		info         parser.Info
		server, want string
		measured     bool
		caveat       string
	}{
		{dumpOf("redis", "7.2.4", 11), "", "redis-7.2", true, ""},
		{dumpOf("valkey", "9.1.0", 11), "", "valkey-9.1", true, ""},
		{dumpOf("redis", "8.2.1", 12), "", "redis-8.2", false, ""},
		{dumpOf("valkey", "8.1.3", 11), "", "valkey-8.1", true, ""},
		{dumpOf("redis", "5.0.14", 9), "", "redis-5.0", false, ""},
		{dumpOf("redis", "8.10.0", 15), "", "redis-8.10", false, ""},
		{dumpOf("valkey", "10.0.0", 81), "", "valkey-9.2", false, "no memory model of valkey-10.0"},
		{dumpOf("redis", "255.255.255", 10), "", "redis-7.0", false, "names no release"},
		{dumpOf("", "", 6), "", "redis-3.2", false, "names no release"},
		{dumpOf("", "", 80), "", "valkey-9.1", false, "names no release"},
		{dumpOf("redis", "999.999.999", 9), "", "redis-6.2", false, "names no release"},
		{dumpOf("redis", "7.1.241", 11), "", "redis-7.2", false, "no memory model of redis-7.1"},
		{dumpOf("redis", "7.9.240", 12), "", "redis-8.0", false, "no memory model of redis-7.9"},
		{dumpOf("valkey", "8.1.240", 80), "", "valkey-9.0", false, "no memory model"},
		{dumpOf("redis", "7.1.0", 10), "", "redis-7.0", false, "no memory model of redis-7.1"},
		{dumpOf("redis", "7.1.0", 11), "", "redis-7.2", false, "RDB version is that of redis-7.2"},
		{dumpOf("redis", "6.2.6", 11), "", "redis-7.2", false, "RDB version is that of redis-7.2"},
		{dumpOf("redis", "20.1.0", 10), "", "redis-7.0", false, "RDB version is that of redis-7.0"},
		{dumpOf("redis", "9.0.0", 79), "", "redis-8.10", false, "no memory model of redis-9.0"},
		{dumpOf("redis", "7.2.4", 9), "", "redis-7.2", true, ""},
		{dumpOf("keydb", "6.3.4", 9), "", "redis-6.2", false, "KeyDB lays out"},
		{parser.Info{Server: "redis", ServerVersion: "7.0.0", Version: 10, Bits: 32}, "", "redis-7.0", false, "32-bit"},
		{dumpOf("redis", "6.2.6", 9), "valkey-9.1", "valkey-9.1", true, ""},
		{dumpOf("redis", "6.2.6", 9), " Valkey 9.0.3", "valkey-9.0", true, ""},
		{dumpOf("redis", "7.4.7", 12), "valkey-9.1", "valkey-9.1", true, "cannot load a dump of RDB version 12"},
		{dumpOf("valkey", "9.0.3", 80), "redis-8.8", "redis-8.8", true, "cannot load"},
	} {
		m := must(Pick(c.info, c.server, nil))
		caveats := strings.Join(m.Caveats(), "\n")
		if m.Name() != c.want || m.Measured() != c.measured || !strings.Contains(caveats, c.caveat) || c.caveat == "" && caveats != "" {
			t.Errorf("%s %s as %q: %s, measured %t, %q; want %s, %t, %q",
				c.info.Server, c.info.ServerVersion, c.server, m.Name(), m.Measured(), caveats, c.want, c.measured, c.caveat)
		}
	}
}

func TestUnknownServer(t *testing.T) {
	for _, name := range []string{"memcached", "redis", "redis-7", "redis-7.3", "redis-99.0", "valkey-6.2", "redis-7.2x", "9.1"} {
		if err := CheckServer(name); err == nil || !strings.Contains(err.Error(), "redis-7.2, redis-7.4") {
			t.Errorf("%q: got %v, want an error that lists the servers", name, err)
		}
	}
}

func TestClusterMode(t *testing.T) {
	for _, c := range []struct {
		dump   bool
		config string
		want   bool
	}{
		{false, "", false},
		{true, "hash-max-listpack-entries 128", true},
		{false, "cluster-enabled yes", true},
		{true, "cluster-enabled no", false},
	} {
		if got := must(Pick(parser.Info{Cluster: c.dump}, "", configOf(c.config))).Cluster(); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestServerName(t *testing.T) {
	for name, want := range map[string]string{"Redis 7.2": "redis-7.2", "valkey:9.0.3": "valkey-9.0", "": "", "redis-99.0": "redis-99.0"} {
		if got := ServerName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
