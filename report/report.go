// Package report defines the results of an analysis as plain data, and their JSON form.
//
// Every output format is drawn from these values, so the formats cannot
// disagree. Sizes are in bytes. Lists are in a total order, and never null.
package report

import "time"

// SchemaVersion is the version of the JSON form that this release writes.
const SchemaVersion = 1

// A Report describes one data set: a dump, or the dumps of its shards.
type Report struct {
	SchemaVersion int `json:"schema_version"`
	// Complete is false after a partial read, or if commands in an append-only file were left out.
	Complete bool     `json:"complete"`
	Sources  []Source `json:"sources"`
	Totals   Stats    `json:"totals"`
	// KeyspaceTableBytes is the memory of the tables that index the keys. No key's figures include it.
	KeyspaceTableBytes int64 `json:"keyspace_table_bytes"`

	Types     []TypeStats     `json:"types"`     // most memory first
	Encodings []EncodingStats `json:"encodings"` // most memory first
	Databases []DatabaseStats `json:"databases"` // by number
	Families  []Family        `json:"families"`  // most memory first; every key is in exactly one
	Prefixes  Prefix          `json:"prefixes" redact:"drop"`
	Top       Top             `json:"top"`

	// Owners add up to the totals, most memory first. Only a report made with a policy has them.
	Owners []OwnerStats `json:"owners,omitempty"`

	Histograms Histograms `json:"histograms"`
	// Expiry is nil in a report that was saved without it.
	Expiry *Expiry `json:"expiry,omitempty"`
	// StreamGroups are the consumer groups that are furthest behind, the worst first.
	StreamGroups []GroupBacklog `json:"stream_groups"`
	// Slots and HashTags hold the heaviest few. They are empty unless the data set is known to be sharded.
	Slots    []SlotStats    `json:"slots"`
	HashTags []HashTagStats `json:"hash_tags"`

	// Advice is nil unless the values were looked into, as by rdblens advise. The savings come first, and then the questions.
	Advice []Advice `json:"advice,omitzero"`
	// Queues come with Advice, the longest first.
	Queues []Queue `json:"queues,omitzero"`
	// Relief is nil unless there is Advice on all keys, and the Capacity is more than 70% used.
	Relief *Relief `json:"relief,omitempty"`

	// ProjectedShards is how the keys would fall on a cluster of a size that was asked for.
	ProjectedShards []ProjectedShard `json:"projected_shards,omitempty"`

	// Eviction is nil unless the sources have a limit and a policy, and every key is counted.
	Eviction *Eviction `json:"eviction,omitempty"`

	// Capacity, Insights and Splits follow from the other fields. Capacity is nil unless a source has a limit.
	Capacity *Capacity  `json:"capacity,omitempty"`
	Insights []Insight  `json:"insights,omitempty" redact:"drop"` // the most pressing first
	Splits   []KeySplit `json:"splits,omitempty" redact:"drop"`

	Baseline     *Baseline    `json:"baseline,omitempty"`
	GoneFamilies []GoneFamily `json:"gone_families,omitempty"` // since the Baseline, most memory first

	// AsBundled is the same report under the bundled allocator, if Debian's was inferred from this dump.
	// It is what gets compared with reports that were not made so.
	AsBundled *Report `json:"as_bundled,omitempty"`

	Warnings []Warning `json:"warnings"`
	Settings Settings  `json:"settings"`
}

// A Baseline is an earlier state of the data set. Each Family's Before belongs to it.
type Baseline struct {
	Name    string     `json:"name" redact:"safe"`
	SavedAt *time.Time `json:"saved_at"`
	Totals  Stats      `json:"totals"`
}
