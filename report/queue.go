package report

// A Queue is a list or sorted set that seems to hold jobs which have yet to run.
type Queue struct {
	DB int `json:"db"`
	KeyName
	Source      Shard  `json:"source"`
	Type        string `json:"type" redact:"safe"`
	MemoryBytes int64  `json:"memory_bytes"`
	// Waiting leaves out the jobs that are scheduled for after the save.
	Waiting int64 `json:"waiting"`
	// OldestSeconds is how long the oldest job had waited at the save. It is null if the jobs do not tell.
	OldestSeconds *int64 `json:"oldest_seconds"`
}

// KeyRow returns the queue's row, with only the fields that name it.
func (q *Queue) KeyRow() *Key {
	return &Key{DB: q.DB, KeyName: q.KeyName, Source: q.Source, Type: q.Type}
}
