package report

// A Capacity says how full a server is. Of several shards, it describes the fullest.
type Capacity struct {
	Source         string `json:"source" redact:"safe"`
	MaxMemoryBytes int64  `json:"maxmemory_bytes"`
	UsedBytes      int64  `json:"used_bytes"`
	// Estimated says that UsedBytes is the keys and their tables, without the server's
	// own overhead and buffers. Otherwise it is the dump's UsedMemory.
	Estimated bool `json:"estimated"`
}
