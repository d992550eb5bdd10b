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

// A NewWorker makes the worker of one lane. Calls come one at a time, and never during a commit.
type NewWorker func(*Lane) Worker

// Visit has visitors see the value of each key that passes the tests of the selection that come
// before a value. Add follows if it passes the others too. Only a [NewWorker] may call Visit, Watch and BeforeCommit.
func (l *Lane) Visit(visitors ...parser.Visitor) { l.visitors = append(l.visitors, visitors...) }

// Watch has a visitor see every key, selected or not.
func (l *Lane) Watch(visitor parser.Visitor) { l.watchers = append(l.watchers, visitor) }

// BeforeCommit has prepare follow the last Add of each batch, in parallel with other lanes. It is for work such as compression.
func (l *Lane) BeforeCommit(prepare func()) { l.preparations = append(l.preparations, prepare) }

// MayBeSelected tells a watcher, from its Begin on, whether the key has passed the tests that come before its value.
func (l *Lane) MayBeSelected() bool { return l.passedHead }

// Meter returns the lane's meter. During Add, the key is the last that it has measured.
func (l *Lane) Meter() *memory.Meter { return l.meter.Meter }

// WaitForTurn lets a worker change what workers share in the middle of a batch, as to write a value that it cannot hold.
// It blocks until every earlier batch is committed, and returns the error of one that failed.
// After it, no other lane commits before this one has.
func (l *Lane) WaitForTurn() error { return l.pipeline.waitForTurn(l.number) }
