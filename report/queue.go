package report

// A Queue is a list or sorted set that seems to hold jobs which have yet to run.
type Queue struct {
	DB int `json:"db"`
	// Key, KeyBase64, KeyTruncated and KeyHidden are as in a Key.
	Key          string `json:"key"`
	KeyBase64    []byte `json:"key_base64,omitempty"`
	KeyTruncated bool   `json:"key_truncated,omitempty"`
	KeyHidden    bool   `json:"key_hidden,omitempty"`
	Source       string `json:"source"`
	Type         string `json:"type"`
	MemoryBytes  int64  `json:"memory_bytes"`
	// Waiting leaves out the jobs that are scheduled for after the save.
	Waiting int64 `json:"waiting"`
	// OldestSeconds is how long the oldest job had waited at the save. It is null if the jobs do not tell.
	OldestSeconds *int64 `json:"oldest_seconds"`
}

// KeyRow returns the queue's row, with only the fields that name it.
func (q *Queue) KeyRow() *Key {
	return &Key{DB: q.DB, Key: q.Key, KeyBase64: q.KeyBase64, KeyTruncated: q.KeyTruncated, KeyHidden: q.KeyHidden, Source: q.Source, Type: q.Type}
}
