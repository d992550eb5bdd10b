package report

// Stats are the sums over a set of keys.
type Stats struct {
	Keys             int64 `json:"keys"`
	Elements         int64 `json:"elements"`
	ValueBytes       int64 `json:"value_bytes"`
	DumpBytes        int64 `json:"dump_bytes"`
	MemoryBytes      int64 `json:"memory_bytes"`
	NoTTLKeys        int64 `json:"no_ttl_keys"`
	NoTTLMemoryBytes int64 `json:"no_ttl_memory_bytes"`
	ExpiredKeys      int64 `json:"expired_keys"`
	BigKeys          int64 `json:"big_keys"`
}

// Add adds other to s.
func (s *Stats) Add(other *Stats) {
	s.Keys += other.Keys
	s.Elements += other.Elements
	s.ValueBytes += other.ValueBytes
	s.DumpBytes += other.DumpBytes
	s.MemoryBytes += other.MemoryBytes
	s.NoTTLKeys += other.NoTTLKeys
	s.NoTTLMemoryBytes += other.NoTTLMemoryBytes
	s.ExpiredKeys += other.ExpiredKeys
	s.BigKeys += other.BigKeys
}

// TypeStats sum the keys of one type, named as TYPE replies.
type TypeStats struct {
	Type string `json:"type" redact:"safe"`
	Stats
}

// EncodingStats sum the keys of one encoding, named as OBJECT ENCODING replies after loading.
type EncodingStats struct {
	Encoding string `json:"encoding" redact:"safe"`
	Stats
}

// DatabaseStats sum the keys of one database.
type DatabaseStats struct {
	DB int `json:"db"`
	Stats
}

// OwnerStats sum the keys that a policy gives to one owner. The empty owner has those that it gives to none.
type OwnerStats struct {
	Owner string `json:"owner" redact:"safe"`
	Stats
}

// SlotStats sum the keys of one cluster slot.
type SlotStats struct {
	Slot        Slot  `json:"slot"`
	Keys        int64 `json:"keys"`
	MemoryBytes int64 `json:"memory_bytes"`
}

// HashTagStats sum the keys that share a {tag}, and so a slot.
type HashTagStats struct {
	Tag         Part  `json:"tag"` // escaped for display
	Slot        Slot  `json:"slot"`
	Keys        int64 `json:"keys"`
	MemoryBytes int64 `json:"memory_bytes"`
	Approximate bool  `json:"approximate"` // the sums may be short
	// Hidden says that a * in Tag stands for hidden text. Slot is then 0.
	Hidden bool `json:"hidden,omitempty"`
}

// Histograms spread the keys over fixed buckets, in ascending order. Empty buckets are kept.
type Histograms struct {
	// TTL is by time left when the dump was saved. It opens with BucketNoTTL and BucketExpired, and ends with BucketAbsurd.
	TTL  []Bucket `json:"ttl"`
	Size []Bucket `json:"size"` // by memory
	Idle []Bucket `json:"idle"` // by time since last use; empty if no key has one
}

// A Bucket is one bar of a histogram.
type Bucket struct {
	Label       string `json:"label" redact:"safe"` // such as "under 1h"; a bucket starts where the one before it ends
	Keys        int64  `json:"keys"`
	MemoryBytes int64  `json:"memory_bytes"`
}

// The labels of the TTL buckets that call for action.
const (
	BucketNoTTL   = "no TTL"
	BucketExpired = "expired"
	BucketAbsurd  = "10y or more"
)

// A ProjectedShard sums the keys that would fall in one range of slots, if the data set were a cluster's.
type ProjectedShard struct {
	FirstSlot Slot `json:"first_slot"`
	LastSlot  Slot `json:"last_slot"` // inclusive
	// Hidden says that the slots are 0, and the shards in order of memory, since a heavy one would tell the slot of a hidden key.
	Hidden bool `json:"hidden,omitempty"`
	Stats
}
