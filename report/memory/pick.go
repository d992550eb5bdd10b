package memory

import (
	"fmt"

	"github.com/rdblens/rdblens/parser"
)

// Pick returns the model of the server that wrote a dump, or of the named one if
// server is not empty. Config may be nil. It fails only where [CheckServer] does.
func Pick(info parser.Info, server string, config *Config) (*Model, error) {
	const firstListpackDump = 10
	m := &Model{settings: defaultSettings, sizeClasses: bundledClasses, dumpPacking: listpack}
	if info.Version < firstListpackDump {
		m.dumpPacking = ziplist
	}
	if server == "" {
		m.becomeWriterOf(info)
	} else if err := m.become(server, info); err != nil {
		return nil, err
	}
	m.cluster = info.Cluster
	if config != nil {
		m.configure(config)
	}
	return m, nil
}

// CheckServer reports whether Pick takes name as a server.
func CheckServer(name string) error {
	_, err := serverNamed(name)
	return err
}

// ServerName returns the one name of the server that name stands for: "redis-7.2" for "Redis 7.2.4".
// It returns a name that [CheckServer] refuses as it is.
func ServerName(name string) string {
	s, err := serverNamed(name)
	if err != nil {
		return name
	}
	return s.name
}

// become makes m the named server, which is to hold the data of a dump.
func (m *Model) become(name string, info parser.Info) error {
	s, err := serverNamed(name)
	if err != nil {
		return err
	}
	var own Model
	own.becomeWriterOf(info)
	m.server, m.projected = s, s.name != own.name
	if !m.loads(info) {
		m.addCaveat("%s cannot load a dump of RDB version %d; the memory figures assume that the data reaches it another way", m.name, info.Version)
	}
	return nil
}

// forkNames are of the servers that write the dumps of Redis, but have no model of their own.
var forkNames = map[string]string{"keydb": "KeyDB", "dragonfly": "Dragonfly"}

// becomeWriterOf makes m the server that wrote a dump, or the nearest that has a model.
func (m *Model) becomeWriterOf(info parser.Info) {
	product := "redis"
	if info.Server == "valkey" || info.Valkey {
		product = "valkey"
	}
	writer := parseRelease(product + info.ServerVersion)
	writer.product = product
	named := writer.nearest()
	if isPrerelease(info.ServerVersion) {
		named = writer.following()
	}
	byFormat, formatKnown := writerOfFormat(product, info)
	switch {
	case forkNames[info.Server] != "":
		m.server = redis62 // whose format both write
		m.addCaveat("%s lays out its data in its own way, so the memory figures are those of %s", forkNames[info.Server], m.name)
	case parseRelease(named.name) == writer && (named.loads(info) || !formatKnown):
		m.server = named
	case writer.major == 0 || writer.major >= developmentBuild:
		m.server = byFormat
		m.addCaveat("the dump names no release of a server, so the memory figures are those of %s, which fits its RDB version", m.name)
	case formatKnown && !named.writes(info):
		m.server = byFormat
		m.addCaveat("the dump names %s, but its RDB version is that of %s, so the memory figures are that release's", writer, m.name)
	default:
		m.server = named
		m.addCaveat("there is no memory model of %s, so the figures are those of %s", writer, m.name)
	}
	if info.Bits == 32 {
		m.addCaveat("a 32-bit server wrote the dump, but the memory figures are those of a 64-bit one")
	}
	m.standsIn = len(m.caveats) > 0
}

func (m *Model) addCaveat(format string, args ...any) {
	m.caveats = append(m.caveats, fmt.Sprintf(format, args...))
}

// formatLike returns the newest RDB version that s knows under the header of a dump.
func (s *server) formatLike(info parser.Info) int {
	if info.Valkey {
		return s.valkeyVersion
	}
	return s.rdbVersion
}

func (s *server) loads(info parser.Info) bool { return info.Version <= s.formatLike(info) }

func (s *server) writes(info parser.Info) bool {
	return info.Version == s.formatLike(info) && info.Valkey == (s.valkeyVersion > 0)
}

// writerOfFormat returns the product's newest release that writes a dump's format, and a measured one
// if there is any. If none writes it, it returns the oldest that loads it, or else the newest.
func writerOfFormat(product string, info parser.Info) (found server, writes bool) {
	releases := releasesOf(product)
	for _, s := range releases {
		if s.writes(info) && (s.measured || !found.measured) {
			found, writes = s, true
		}
	}
	if writes {
		return found, true
	}
	if releases[0].loads(info) {
		return releases[0], false
	}
	return newestOf(product), false
}
