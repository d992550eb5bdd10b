package text

import (
	"cmp"
	"strings"
)

// EmptyName stands for the name of no bytes, which would show as nothing.
const EmptyName = `""`

// A Phrase is prose that keeps the names in it apart, so that each format can set them as code.
type Phrase []Fragment

// A Fragment may hold any bytes. Each format escapes it.
type Fragment struct {
	Text string
	Code bool
}

// Say starts a phrase with plain words.
func Say(words ...string) Phrase {
	return Phrase(nil).Then(words...)
}

// Then adds plain words.
func (p Phrase) Then(words ...string) Phrase {
	return append(p, Fragment{Text: strings.Join(words, "")})
}

// Code adds text that comes from the data or is typed, whole.
func (p Phrase) Code(text string) Phrase {
	return append(p, Fragment{Text: text, Code: true})
}

// Name adds a name, cut short enough for a sentence.
func (p Phrase) Name(name string) Phrase {
	const longest = 60
	return p.Code(cmp.Or(Clip(name, longest), EmptyName))
}

func (p Phrase) String() string {
	var text strings.Builder
	for _, f := range p {
		text.WriteString(f.Text)
	}
	return text.String()
}
