// Package spool holds more data than fits in memory. A [Spool] is one run of bytes, and
// [Partitions] are records that are read back in groups, by a hash of their keys.
//
// Both stay in memory up to a limit, and only then create a temporary file. Only its
// owner can read that file, and it is gone when the program ends, even by a kill.
//
// Writes and reads return no errors: the first one stays in the [Set], to be checked once.
package spool

import (
	"cmp"
	"fmt"
	"os"
	"slices"
)

// A Set owns the files of some spools and partitions, and keeps their first error. Only one
// goroutine at a time may use it, or anything made from it. The zero Set is ready to use.
type Set struct {
	files   []*os.File
	readBuf []byte
	err     error
}

// Err returns the first error. After one, nothing more is written to a file or read from it.
func (s *Set) Err() error { return s.err }

// Fail keeps err, unless it is nil or another came first.
func (s *Set) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Close frees the files. It returns only the errors of doing so.
func (s *Set) Close() (err error) {
	for _, f := range s.files {
		err = cmp.Or(err, f.Close())
	}
	s.files = nil
	return err
}

func (s *Set) failOnDisk(err error) {
	if err != nil {
		s.Fail(fmt.Errorf("using a temporary file (TMPDIR sets where): %w", err))
	}
}

// A file is a temporary file that is created by the first write.
type file struct {
	set *Set
	f   *os.File
}

func (f *file) writeAt(p []byte, at int64) {
	if f.f == nil && f.set.err == nil {
		created, err := createTemp()
		if err != nil {
			f.set.failOnDisk(err)
			return
		}
		f.f, f.set.files = created, append(f.set.files, created)
	}
	if f.set.err == nil {
		_, err := f.f.WriteAt(p, at)
		f.set.failOnDisk(err)
	}
}

func (f *file) readAt(p []byte, at int64) {
	if f.set.err == nil {
		_, err := f.f.ReadAt(p, at)
		f.set.failOnDisk(err)
	}
}

func (f *file) truncate(size int64) {
	if f.set.err == nil {
		f.set.failOnDisk(f.f.Truncate(size))
	}
}

// close frees the file before its set is closed.
func (f *file) close() {
	if f.f != nil {
		f.set.files = slices.DeleteFunc(f.set.files, func(open *os.File) bool { return open == f.f })
		f.set.failOnDisk(f.f.Close())
	}
}
