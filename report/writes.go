package report

import "time"

// A Write is one command of an append-only file, without its values. Its names are borrowed.
type Write struct {
	Number  int64 // from 1, in its own log
	Stamp   int64 // in Unix seconds, or 0 if the log has no timestamp before it
	DB      int
	Command string
	Keys    []string
	Source  string
}

// A WriteSummary says what the commands of an append-only file wrote.
type WriteSummary struct {
	SchemaVersion int      `json:"schema_version"`
	Sources       []string `json:"sources" redact:"safe"`
	// First and Last are the timestamps of the writes, or null if they have none.
	First *time.Time `json:"first"`
	Last  *time.Time `json:"last"`

	Totals   WriteSums       `json:"totals"`
	Commands []CommandWrites `json:"commands"` // most writes first, as in the two lists below
	// Families and Keys count a command once for each key that it changes, and share its bytes among those.
	Families []FamilyWrites `json:"families"`
	Keys     []KeyWrites    `json:"keys"`

	Warnings []Warning `json:"warnings"`
	Settings Settings  `json:"settings"`
}

// WriteSums count commands, and their length in the log.
type WriteSums struct {
	Writes int64 `json:"writes"`
	Bytes  int64 `json:"bytes"`
}

// Add adds other to s.
func (s *WriteSums) Add(other *WriteSums) {
	s.Writes, s.Bytes = s.Writes+other.Writes, s.Bytes+other.Bytes
}

// CommandWrites are the writes of one command.
type CommandWrites struct {
	Command string `json:"command" redact:"safe"`
	WriteSums
}

// FamilyWrites are the writes to the keys of one family.
type FamilyWrites struct {
	Pattern Pattern `json:"pattern"`
	Keys    int64   `json:"keys"`
	WriteSums
}

// KeyWrites are the writes to one key.
type KeyWrites struct {
	DB int `json:"db"`
	KeyName
	WriteSums
}
