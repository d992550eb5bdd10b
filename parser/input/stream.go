package input

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// A Stream gives the inputs in a tar archive that can be read only once, such as one on a pipe.
//
// What a folder stands for depends on all its files, but a stream must take or leave each as it arrives. So it
// takes a member that would be an input if the archive ended there, and holds that choice against those that follow.
// The files of a log are of use only together, so it keeps them, and gives the logs last.
type Stream struct {
	reader   *tarReader
	archive  *archive
	search   Search
	keep     Keep
	verified bool
	logs     []Source // that are yet to be given, once the archive has ended

	taken   []*member
	current *File // the last that Next gave

	// What follows current, once it has been looked for.
	upcoming *File
	err      error

	skipped []Skip
}

// A Keep reads content to its end, and returns a copy.
type Keep func(content io.Reader) (*io.SectionReader, error)

// NewStream takes over a file of the kind [Tar].
func (s Search) NewStream(file *File, keep Keep) *Stream {
	a := newArchive(*file.source)
	a.openMember = func(m *member, f *File) error {
		f.stored.src = io.NewSectionReader(m.kept, 0, m.kept.Size())
		return nil
	}
	return &Stream{reader: newTarReader(file, file), archive: a, search: s, keep: keep}
}

// Next returns the next input, which can be opened once, and must be closed before the next call.
//
// If replaces is true, the input before this one has proved to be the same data again, as an old copy
// is when a dump follows it, and must be left out of the results. After the last input, the error is io.EOF.
// Any other is an [*Error], of the class [ErrOrder] if the inputs given are not those that the archive stands for.
func (s *Stream) Next() (source Source, replaces bool, err error) {
	s.lookAhead()
	if s.err == io.EOF {
		return s.nextLog()
	} else if s.err != nil {
		return Source{}, false, failure(s.archive.source.Name(), s.err)
	}
	s.current, s.upcoming = s.upcoming, nil
	inputs := s.inputsSoFar()
	if last := len(s.taken) - 1; last >= 0 && !inputs[s.taken[last]] {
		s.taken, replaces = s.taken[:last], true
	}
	source = *s.current.source
	s.taken = append(s.taken, source.member)
	source.arrived = s.current
	return source, replaces, nil
}

// Skipped returns the members that were left out. It is complete once Next has returned io.EOF.
func (s *Stream) Skipped() []Skip { return s.skipped }

// Close closes the archive's file.
func (s *Stream) Close() error { return s.reader.file.Close() }

// lookAhead reads up to the next input, or to the end.
func (s *Stream) lookAhead() {
	if s.current != nil && s.current.ahead != nil {
		s.current.ahead.wait() // it reads from the archive too
	}
	for s.upcoming == nil && s.err == nil {
		file, err := s.reader.nextFile(s.archive)
		s.err = err
		switch {
		case err != nil:
		case (isLogName(file.source.Path) || manifestOf(file.source.Path) != "") && !isManifestName(file.source.Path):
			file.source.member.kept, s.err = s.keep(file)
		case !s.search.Logs && s.isInput(*file.source):
			s.upcoming = file
		}
	}
}

func (s *Stream) isInput(file Source) bool {
	_, reason := rankFile(file) // this spares most files the search
	return reason == "" && s.inputsSoFar()[file.member]
}

func (s *Stream) inputsSoFar() map[*member]bool {
	f := finder{isListingPartial: true}
	sources, _ := f.findInFolder(s.archive, s.archive.source.Name()) // verify reports what is still wrong at the end
	inputs := map[*member]bool{}
	for _, source := range sources {
		inputs[source.member] = true
	}
	return inputs
}

func (s *Stream) nextLog() (source Source, replaces bool, err error) {
	if !s.verified {
		s.verified = true
		if replaces, err = s.verify(); err != nil {
			return Source{}, false, err
		}
	}
	if len(s.logs) == 0 {
		return Source{}, false, io.EOF
	}
	source, s.logs = s.logs[0], s.logs[1:]
	return source, replaces, nil
}

// verify compares the inputs that were taken with those that the whole archive stands for, and finds the logs.
func (s *Stream) verify() (logReplacesLast bool, err error) {
	f, name := finder{Search: s.search}, s.archive.source.Name()
	sources, err := f.findInFolder(s.archive, name)
	s.skipped = f.skipped
	if err != nil {
		return false, failure(name, err)
	}
	for _, source := range sources {
		if !slices.ContainsFunc(append([]Source{source}, source.Increments...), func(file Source) bool { return file.member.kept == nil }) {
			s.logs = append(s.logs, source)
		} else if !slices.Contains(s.taken, source.member) || source.Manifest.Path != "" {
			missed := fmt.Errorf("%w: only later files show what it is", ErrOrder)
			return false, failure(source.Path, cmp.Or(source.identify().refusal(JSON), missed))
		}
	}
	for i, m := range s.taken {
		if slices.ContainsFunc(sources, func(source Source) bool { return source.member == m }) {
			continue
		}
		if i < len(s.taken)-1 || len(s.logs) == 0 {
			return false, failure(m.path, fmt.Errorf("%w: it was read, but later files show that it is not an input", ErrOrder))
		}
		logReplacesLast = true
	}
	return logReplacesLast, nil
}
