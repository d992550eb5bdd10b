package memory

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// A Config is what a server's configuration says about memory.
type Config struct {
	settings
	maxMemory int64
	policy    string
	isBlank   bool              // it has no setting at all, as after a CONFIG GET that could not connect
	stated    map[string]string // the value of each setting, by its newer name
}

// A number is a setting whose value is a count or a size.
type number struct {
	name        string
	value       *int64
	least, most int64
	isSize      bool // it may have a unit
}

// numbers lists the numeric settings that change what a loaded key costs.
func (s *settings) numbers() []number {
	const most = math.MaxInt64
	return []number{
		{"array-slice-size", &s.arraySliceSize, 256, 65536, false},
		{"array-sparse-kmax", &s.arraySparseItems, 0, 65536, false},
		{"hash-max-listpack-entries", &s.hash.entries, 0, most, false},
		{"hash-max-listpack-value", &s.hash.value, 0, most, true},
		{"list-compress-depth", &s.listCompressDepth, 0, most, false},
		{"list-max-listpack-size", &s.listNodeSize, -most, most, false},
		{"set-max-intset-entries", &s.intsetEntries, 0, most, false},
		{"set-max-listpack-entries", &s.set.entries, 0, most, false},
		{"set-max-listpack-value", &s.set.value, 0, most, true},
		{"zset-max-listpack-entries", &s.zset.entries, 0, most, false},
		{"zset-max-listpack-value", &s.zset.value, 0, most, true},
	}
}

func (n number) set(text string) (err error) {
	if n.isSize {
		*n.value, err = parseSize(text)
		return err
	}
	*n.value, err = strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return fmt.Errorf("want a whole number, not %.40q", text)
	case *n.value < n.least || *n.value > n.most:
		return fmt.Errorf("%d is out of range", *n.value)
	}
	return nil
}

// parseSize also takes the top half of a server's unsigned range, which no size can reach.
func parseSize(s string) (int64, error) {
	if bytes, err := strconv.ParseUint(s, 10, 64); err == nil {
		return int64(min(bytes, math.MaxInt64)), nil
	}
	return text.ParseSize(s)
}

// changesFrom returns the numeric settings of s that differ from those of old, by name.
func (s *settings) changesFrom(old *settings) map[string]string {
	changes, before := map[string]string{}, old.numbers()
	for i, n := range s.numbers() {
		if *n.value != *before[i].value {
			changes[n.name] = strconv.FormatInt(*n.value, 10)
		}
	}
	return changes
}

// setter returns the function that takes a setting's value, or nil if the setting has no bearing on memory.
func (c *Config) setter(name string) func(value string) error {
	switch name {
	case "maxmemory":
		return number{value: &c.maxMemory, isSize: true}.set
	case "stream-node-max-bytes":
		return number{value: &c.streamNodeBytes, isSize: true}.set
	case "maxmemory-policy":
		return c.setPolicy
	case "cluster-enabled":
		return c.setCluster
	}
	for _, n := range c.numbers() {
		if n.name == name {
			return n.set
		}
	}
	return nil
}

var evictionPolicies = []string{
	"noeviction", "allkeys-lru", "allkeys-lfu", "allkeys-lrm", "allkeys-random",
	"volatile-lru", "volatile-lfu", "volatile-lrm", "volatile-random", "volatile-ttl",
}

// EvictionPolicies returns the values that maxmemory-policy has in any server.
func EvictionPolicies() []string { return slices.Clone(evictionPolicies) }

func (c *Config) setPolicy(value string) error {
	if !slices.Contains(evictionPolicies, value) {
		return fmt.Errorf("no server has the policy %.40q; choose from %s", value, strings.Join(evictionPolicies, ", "))
	}
	c.policy = value
	return nil
}

func (c *Config) setCluster(value string) error {
	if value != "yes" && value != "no" {
		return fmt.Errorf("want yes or no, not %.40q", value)
	}
	c.cluster = value == "yes"
	return nil
}

// impliedEviction returns what the policy and the limit say of the server's objects.
func (c *Config) impliedEviction() eviction {
	_, rule, _ := strings.Cut(c.policy, "-")
	switch {
	case c.policy == "":
		return evictsAsDumpShows
	case c.maxMemory > 0 && (rule == "lru" || rule == "lfu" || rule == "lrm"):
		return evictsByUse
	}
	return ignoresUse
}

// MaxMemory returns the server's maxmemory, or 0 if it has no limit or c is nil.
// A limit of over 1 PiB, such as 2^63-1, is a way to say that there is none.
func (c *Config) MaxMemory() int64 {
	const highestLimit = 1 << 50
	if c == nil || c.maxMemory > highestLimit {
		return 0
	}
	return c.maxMemory
}

// EvictionPolicy returns the server's maxmemory-policy. It is empty unless c states it: a file of a few settings does not imply the default.
func (c *Config) EvictionPolicy() string {
	if c == nil {
		return ""
	}
	return c.policy
}

// Settings returns what the file set, as "name value", sorted. A nil Config has none.
// Joined into lines, they read back as the same Config.
func (c *Config) Settings() []string {
	if c == nil {
		return nil
	}
	return settingLines(c.stated)
}

// Changes returns the settings that make keys cost other than by default, as "name value", sorted,
// and with sizes in bytes. They are the same however a file spells them. A nil Config has none.
func (c *Config) Changes() []string {
	if c == nil {
		return nil
	}
	changes := c.changesFrom(&defaultSettings)
	if c.cluster {
		changes["cluster-enabled"] = "yes"
	}
	if c.impliedEviction() == evictsByUse {
		changes["maxmemory-policy"] = c.policy
	}
	return settingLines(changes)
}

func settingLines(values map[string]string) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+" "+values[name])
	}
	return lines
}

// configure gives m the settings of c. Where c is silent on cluster mode, the dump's word stands.
func (m *Model) configure(c *Config) {
	cluster := m.cluster
	m.settings, m.configured = c.settings, true
	m.eviction = c.impliedEviction()
	if c.stated["cluster-enabled"] == "" {
		m.cluster = cluster
	}
	if c.isBlank {
		m.addCaveat("the server's configuration is empty, so the memory figures assume the default limits")
	}
}
