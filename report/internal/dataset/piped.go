package dataset

import (
	"cmp"
	"io"
	"iter"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A pipedArchive is a tar archive on a pipe. Its members become shards one by one, each once the last has been read.
type pipedArchive struct {
	whole   *shard
	stream  *input.Stream
	logs    spool.Set // the files of any, which go when the program ends
	members []*shard  // those that have arrived
	ended   bool
}

// openArchive makes s stand for the archive in file, and gives it what its first member shows.
func (s *shard) openArchive(file *input.File) {
	s.archive = &pipedArchive{whole: s}
	s.archive.stream = s.request.search().NewStream(file, keepIn(&s.archive.logs))
	s.reading.Store(file)
	// A saved report has been read whole, so it is known already whether a dump replaces it.
	for s.archive.member(0).settings != nil && s.archive.isReplaced(0) {
		s.archive.members = s.archive.members[1:]
	}
	first := s.archive.member(0)
	s.settings, s.err = first.settings, first.err
}

// member returns the member with an index of at most one past the last, or nil after the end.
// What is wrong with the archive as a whole makes a last member that cannot be read.
func (a *pipedArchive) member(i int) *shard {
	if i == len(a.members) && !a.ended {
		a.receive()
	}
	if i == len(a.members) {
		return nil
	}
	return a.members[i]
}

func (a *pipedArchive) receive() {
	source, replaces, err := a.stream.Next()
	if err == nil {
		s := &shard{Source: source, operand: cmp.Or(a.whole.operand, a.whole.Name()), env: a.whole.env, request: a.whole.request, replacesLast: replaces, peeked: true}
		s.peekStream()
		a.members = append(a.members, s)
		return
	}
	a.ended = true
	_ = a.stream.Close() // it was only read
	if err != io.EOF {
		a.members = append(a.members, &shard{Source: input.Source{Path: a.whole.Name() + input.AfterDamage}, request: a.whole.request, peeked: true, err: adviseOnInput(err)})
	}
}

func (a *pipedArchive) isReplaced(i int) bool {
	next := a.member(i + 1)
	return next != nil && next.replacesLast
}

// inOrder yields every shard, with the members of a piped archive in its place. Once a shard has
// been read, isReplaced waits for the next, and tells whether that holds the same data and is to count instead.
func (d *Set) inOrder() iter.Seq2[*shard, func() bool] {
	return func(yield func(s *shard, isReplaced func() bool) bool) {
		for _, s := range d.shards {
			if s.archive == nil && !yield(s, func() bool { return false }) {
				return
			}
			for i := 0; s.archive != nil && s.archive.member(i) != nil; i++ {
				if !yield(s.archive.member(i), func() bool { return s.archive.isReplaced(i) }) {
					return
				}
			}
		}
	}
}

// knownShards returns the shards that count, as far as they have arrived.
func (d *Set) knownShards() (known []*shard) {
	for _, s := range d.shards {
		if s.archive == nil {
			known = append(known, s)
			continue
		}
		for i, member := range s.archive.members {
			if i > 0 && member.replacesLast {
				known = known[:len(known)-1]
			}
			known = append(known, member)
		}
	}
	return known
}

func (d *Set) hasPipedArchive() bool {
	return slices.ContainsFunc(d.shards, func(s *shard) bool { return s.archive != nil })
}

// noteSkippedMembers is for after the read, since only then is it known what a piped archive holds.
func (d *Set) noteSkippedMembers() {
	for _, s := range d.shards {
		if s.archive != nil {
			d.noteSkipped(s.archive.stream.Skipped())
		}
	}
}
