package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/memory"
)

// A Worker consumes the keys of a [Scan], a batch at a time. Each lane has its own.
type Worker interface {
	// Add takes a selected key. Workers run in parallel, so it must not change what they share.
	Add(k *Key)
	// Commit ends a batch. Commits come one at a time, in the dump's order. A batch
	// that lies past a failure is never committed.
	Commit() error
}

// A VisitingWorker also looks inside values.
type VisitingWorker interface {
	Worker
	// Visitors is called once. They see the value of each key that passes the
	// Head tests of the selection. Add follows if it passes the Size tests too.
	Visitors() []parser.Visitor
}

// A WatchingWorker also sees the keys that are not selected.
type WatchingWorker interface {
	Worker
	// Watcher is called once. Its visitor sees every key. From Begin on,
	// mayBeSelected tells whether the key has passed the tests that come before its value.
	Watcher(mayBeSelected func() bool) parser.Visitor
}

// An OrderedWorker may change what workers share in the middle of a batch, as to write a value that it cannot hold.
type OrderedWorker interface {
	Worker
	// SetWait is called once. waitForTurn blocks until every earlier batch is committed, and
	// returns the error of one that failed. After it, no other lane commits before this one has.
	SetWait(waitForTurn func() error)
}

// A PreparingWorker has work that needs a whole batch, but not its turn, such as compression.
type PreparingWorker interface {
	Worker
	// Prepare follows the last Add of a batch, and like Add runs in parallel.
	Prepare()
}

// A MeteredWorker asks more of a key's memory than its Cost.
type MeteredWorker interface {
	Worker
	// SetMeter is called once. During Add, the key is the last that the meter has measured.
	SetMeter(*memory.Meter)
}
