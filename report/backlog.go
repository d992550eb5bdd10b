package report

import (
	"cmp"
	"math"
)

// A Backlog says how far a stream's consumer group was behind at the time of the save.
type Backlog struct {
	Pending int64 `json:"pending"` // entries delivered, but not acknowledged
	Lag     int64 `json:"lag"`     // entries not yet delivered
	// LagEstimated says that the server had not kept count, so Lag may be off by part of one node, about 100 entries.
	LagEstimated  bool  `json:"lag_estimated,omitempty"`
	ConsumerCount int64 `json:"consumer_count"`
	// OldestPendingSeconds is the longest that an entry has been pending since its last delivery. It is null with none pending.
	OldestPendingSeconds *int64 `json:"oldest_pending_seconds"`
	// SilentSeconds is the time since any consumer was last heard from. It is null with no consumers.
	SilentSeconds *int64 `json:"silent_seconds"`
	// LastReadSeconds is the time since an entry was last delivered. It is absent if none ever was, and in older reports.
	LastReadSeconds *int64 `json:"last_read_seconds,omitempty"`
}

// Behind returns the number of entries that the group has yet to deal with.
func (b *Backlog) Behind() int64 { return b.Pending + b.Lag }

// IsStuck reports whether the group has work to do, and has stopped reading. One that
// still reads is not stuck, however much it has in flight. This is what the word means in every command.
func (b *Backlog) IsStuck() bool {
	const many, quarterHour, hour = 1000, 15 * 60, 60 * 60
	stopped := *cmp.Or(b.LastReadSeconds, b.SilentSeconds, b.OldestPendingSeconds, new(int64(math.MaxInt64)))
	return b.Pending >= many && stopped > quarterHour || (b.Pending > 0 || b.Lag >= many) && stopped > hour
}

// A GroupBacklog is the Backlog of one group of one stream.
type GroupBacklog struct {
	DB int `json:"db"`
	KeyName
	Source  Shard `json:"source"`
	Entries int64 `json:"entries"` // in the stream
	Group   Part  `json:"group"`   // escaped for display, and cut at MaxExcerptBytes
	Backlog
}

// KeyRow returns the stream's row, with only the fields that name it.
func (g *GroupBacklog) KeyRow() *Key {
	return &Key{DB: g.DB, KeyName: g.KeyName, Source: g.Source, Type: "stream"}
}
