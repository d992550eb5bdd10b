package values

import (
	"bufio"
	"errors"
	"io"
)

const (
	// maxLayers is enough for JSON in JSON in gzip in base64.
	maxLayers = 5
	// A text may expand to so many bytes, and so many more for each of its own.
	baseExpansion, expansionPerByte = 64 << 20, 100
)

// A layer searches one text at a time: as it is, and unpacked in the layer within.
// It holds a text whole if it can. A longer one streams through it, in windows that overlap.
type layer struct {
	finder  *Finder
	depth   int
	packing *packing // of the text around it; nil for a text as it is stored

	held              []byte
	streams, isBase64 bool
	overlap           int     // how much of held was in the last window
	feeds             []*Feed // what reads the text that streams

	unpacker unpacker
	within   *layer
}

func (l *layer) add(piece []byte) {
	for len(l.held)+len(piece) > MaxHeldBytes {
		n := MaxHeldBytes - len(l.held)
		l.held, piece = append(l.held, piece[:n]...), piece[n:]
		l.searchWindow()
	}
	l.held = append(l.held, piece...)
}

// Write is add for an unpacker. It stops one that writes too much, or has written enough.
func (l *layer) Write(piece []byte) (int, error) {
	f := l.finder
	if f.mayWrite -= int64(len(piece)); f.mayWrite < 0 || f.Found() {
		return 0, errTooLarge
	}
	l.add(piece)
	return len(piece), nil
}

func (l *layer) end() {
	switch {
	case l.streams:
		l.searchWindow()
		for _, feed := range l.feeds {
			feed.Close()
		}
		l.streams, l.overlap, l.feeds = false, 0, nil
	case len(l.held) == 0 && l.depth > 0: // a wrong guess
	case mayBePacked(l.held) || len(l.held) >= l.finder.search.shortest:
		l.searchWhole()
	}
	l.held = l.held[:0]
}

func (l *layer) searchWhole() {
	f, text := l.finder, l.held
	if f.match(text, true); f.Found() {
		return
	}
	if l.depth == 0 {
		f.mayWrite = baseExpansion + expansionPerByte*int64(len(text))
	}
	isText, obstacle := seemsText(text), NoObstacle
	if mayBePacked(text) && l.packing != &jsonEscapes {
		for p, start := range packingsOf(text, isText) {
			err := l.searchWithin(p, nil, text[start:])
			if err == nil && !isText || f.Found() {
				return
			}
			obstacle = max(obstacle, obstacleOf(err, l.guesses(p, start)))
		}
	}
	if !isText && mayBeShortDeflate(text) {
		_ = l.searchWithin(&rawDeflate, nil, text) // with no checksum, neither success nor failure says what the text is
	}
	switch {
	case !isText && looksRandom(text):
		obstacle = max(obstacle, UnknownPacking)
	case len(text) <= f.search.shortest:
	case hasEscape(text):
		obstacle = max(obstacle, obstacleOf(l.searchWithin(&jsonEscapes, nil, text), true))
	case isText:
		for start, end := range base64Runs(text) {
			if start == 0 {
				end = len(text) // it may go on in lines
			}
			obstacle = max(obstacle, obstacleOf(l.searchWithin(&anyBase64, nil, text[start:end]), true))
		}
	}
	f.obstacle = max(f.obstacle, obstacle)
}

func (l *layer) searchWindow() {
	f, fresh := l.finder, l.held[l.overlap:]
	if !l.streams {
		l.beginStream()
	}
	if l.depth == 0 {
		f.mayWrite += expansionPerByte * int64(len(fresh))
	}
	f.match(l.held, false)
	if !l.isBase64 {
		for range base64Runs(l.held) {
			f.obstacle = max(f.obstacle, TooLarge) // only a text that is held whole has its runs decoded
		}
	}
	for _, feed := range l.feeds {
		feed.Add(fresh)
	}
	l.overlap = min(f.search.longest, len(l.held), MaxHeldBytes/2)
	l.held = append(l.held[:0], l.held[len(l.held)-l.overlap:]...)
}

// beginStream starts the regexps, and the likeliest way of unpacking, since there is no second try.
func (l *layer) beginStream() {
	f, head := l.finder, l.held
	l.streams, l.isBase64 = true, false
	if l.depth == 0 {
		f.mayWrite = baseExpansion
	}
	for _, p := range f.search.patterns {
		if p.regexp != nil {
			l.feeds = append(l.feeds, NewFeed(func(text io.Reader) {
				if p.regexp.MatchReader(bufio.NewReader(text)) {
					f.missing &^= p.meets
				}
			}))
		}
	}
	isText := seemsText(head)
	otherwise := NoObstacle
	if !isText && looksRandom(head) {
		otherwise = UnknownPacking
	}
	unpack := func(p *packing, start int) {
		l.feeds = append(l.feeds, NewFeed(func(text io.Reader) {
			_, _ = io.CopyN(io.Discard, text, int64(start))                    // the head has them
			if err := l.searchWithin(p, text, nil); err != nil && !f.Found() { // a match ends the unpacking early
				f.obstacle = max(f.obstacle, obstacleOf(err, l.guesses(p, start)), otherwise)
			}
		}))
	}
	for p, start := range packingsOf(head, isText) {
		if l.packing != &jsonEscapes {
			unpack(p, start)
			return
		}
	}
	for start, end := range base64Runs(head) {
		if start == 0 && (end == len(head) || head[end] <= '\r') {
			l.isBase64 = true
			unpack(&anyBase64, 0)
			return
		}
	}
	if otherwise == NoObstacle && (l.packing != &jsonEscapes || hasEscape(head)) {
		unpack(&jsonEscapes, 0)
	}
	f.obstacle = max(f.obstacle, otherwise)
}

// searchWithin searches what a text holds. That is read from stream, or else it is whole.
func (l *layer) searchWithin(p *packing, stream io.Reader, whole []byte) error {
	switch {
	case l.depth+1 == maxLayers && p == &jsonEscapes:
		return nil
	case l.depth+1 == maxLayers:
		return errTooLarge
	case l.within == nil:
		l.within = &layer{finder: l.finder, depth: l.depth + 1}
	}
	l.within.packing = p
	defer l.within.end()
	return l.unpacker.unpack(l.within, p, stream, whole)
}

// guesses reports whether a text may only by chance look like p from start on.
func (l *layer) guesses(p *packing, start int) bool {
	return p.guess || start > 0 || l.packing != nil && l.packing.guess
}

func obstacleOf(err error, guessed bool) Obstacle {
	switch {
	case errors.Is(err, errTooLarge):
		return TooLarge
	case errors.Is(err, errNoDecoder):
		return UnknownPacking
	case err == nil || guessed:
		return NoObstacle
	}
	return Damaged
}
