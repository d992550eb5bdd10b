package report

// A Key is one key's row.
type Key struct {
	DB int `json:"db"`
	KeyName

	Type                string `json:"type" redact:"safe"`
	Encoding            string `json:"encoding" redact:"safe"`
	Elements            int64  `json:"elements"`
	ValueBytes          int64  `json:"value_bytes"`
	DumpBytes           int64  `json:"dump_bytes"`
	MemoryBytes         int64  `json:"memory_bytes"` // what a server allocates for the key
	MemoryUsage         int64  `json:"memory_usage"` // what MEMORY USAGE key SAMPLES 0 replies
	LargestElementBytes int64  `json:"largest_element_bytes"`
	Big                 bool   `json:"big"`
	// Library and Format decide what can be done about a big key. They are given where they are known.
	Library string      `json:"library,omitempty" redact:"safe"`
	Format  ValueFormat `json:"format,omitempty"` // of a string

	Slot        Slot   `json:"slot"`
	Source      Shard  `json:"source"`
	ExpiresAtMs *int64 `json:"expires_at_ms"`
	IdleSeconds *int64 `json:"idle_seconds"`
	LFUCounter  *int64 `json:"lfu_counter"`
}

// Top holds the keys that lead each ranking. Ties break on database, then name.
type Top struct {
	Rankings
	ByType []TypeRankings `json:"by_type"` // in the order of Report.Types
	Idle   []Key          `json:"idle"`    // empty unless the server ran an LRU policy
	Hot    []Key          `json:"hot"`     // empty unless the server ran an LFU policy
}

// Lists returns every ranking. A key may be in several.
func (t *Top) Lists() [][]Key {
	lists := [][]Key{t.Memory, t.ValueBytes, t.Elements, t.Idle, t.Hot}
	for _, ofType := range t.ByType {
		lists = append(lists, ofType.Memory, ofType.ValueBytes, ofType.Elements)
	}
	return lists
}

// Rankings list the largest keys by each measure, largest first.
type Rankings struct {
	Memory     []Key `json:"memory"`
	ValueBytes []Key `json:"value_bytes"`
	Elements   []Key `json:"elements"`
}

// TypeRankings are the Rankings among the keys of one type.
type TypeRankings struct {
	Type string `json:"type" redact:"safe"`
	Rankings
}
