package report

// Expiry says when the keys that have a TTL will go. Keys that had expired by the time of the save are in none of it.
type Expiry struct {
	// Peaks are the seconds in which most keys expire, worst first.
	Peaks []ExpiryPeak `json:"peaks"`
	// Remaining is what is left after an hour, a day and a week, if nothing is written.
	Remaining []Remaining `json:"remaining"`
}

// An ExpiryPeak sums the keys that expire in one second.
type ExpiryPeak struct {
	AtMs        int64 `json:"at_ms"` // the start of the second, in Unix milliseconds
	Keys        int64 `json:"keys"`
	MemoryBytes int64 `json:"memory_bytes"`
	Approximate bool  `json:"approximate"` // the sums may be a little short
	// Families have the most of these keys, going by a sample. A small peak may have none.
	Families []FamilyShare `json:"families"`
}

// A FamilyShare is the part of some keys that one family has, from 0 to 1.
type FamilyShare struct {
	Pattern Pattern `json:"pattern"`
	Share   float64 `json:"share"`
}

// Remaining sums the keys that have yet to expire some time after the save.
type Remaining struct {
	AfterSeconds int64 `json:"after_seconds"`
	Keys         int64 `json:"keys"`
	MemoryBytes  int64 `json:"memory_bytes"`
}
