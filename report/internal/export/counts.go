package export

import (
	"fmt"

	"github.com/rdblens/rdblens/report/internal/text"
)

// A counter names something that the user must hear of.
type counter int

const (
	exportedKeys counter = iota
	expiredKeys
	expiredFields
	restoredKeys
	documents
	blessedKeys
	expiringHashes
	largeCommands
	overlongStrings
	deletedPending
	releasedPending
	idempotentStreams
	mergedDBKeys
	memberTTLs
	libraries
	moduleData
	counters // their number
)

type counts [counters]int64

func (c *counts) add(other *counts) {
	for i, n := range other {
		c[i] += n
	}
}

var warningTexts = [counters]struct{ noun, format string }{
	expiredKeys:       {"expired key", "left out %s; --persist restores keys without their TTLs"},
	expiredFields:     {"expired hash field", "left out %s; --persist restores fields without their TTLs"},
	restoredKeys:      {"key", "RESTORE carries %s with a module's data, which needs a matching server: the same module, and the same or a later release"},
	documents:         {"document", "JSON.SET carries %s, which needs RedisJSON or valkey-json"},
	blessedKeys:       {"key", "left out that BLESS exempts %s from eviction; only -f rdb carries that"},
	expiringHashes:    {"key", "hash fields have TTLs in %s, which only Redis 7.4, Valkey 9 and later accept; for an older server, add --persist"},
	largeCommands:     {"key", "a command is over 1 MiB for %s, since an element or a module's value cannot be split"},
	overlongStrings:   {"string", "a server refuses %s of over 512 MiB, unless its proto-max-bulk-len is raised"},
	deletedPending:    {"pending message", "left out %s, deleted or trimmed from the stream already; only -f rdb carries that"},
	releasedPending:   {"pending message", "only Redis 8.8 and later restore %s that XNACK had released"},
	idempotentStreams: {"stream", "left out what XADD IDMP remembers of the producers of %s"},
	mergedDBKeys:      {"key", "--to-db joins databases, and puts %s beside those of another; of keys with the same name, only one stays"},
	memberTTLs:        {"member", "left out KeyDB's TTLs of %s"},
	libraries:         {"script", "left out the functions of %s given to FUNCTION LOAD; -f rdb --functions carries them"},
	moduleData:        {"record", "left out %s of modules' own data, such as search indexes; -f rdb --module-data carries that"},
}

func (c *counts) warnings() (warnings []string) {
	for i, s := range warningTexts {
		if c[i] > 0 && s.format != "" {
			warnings = append(warnings, fmt.Sprintf(s.format, text.Counted(c[i], s.noun)))
		}
	}
	return warnings
}
