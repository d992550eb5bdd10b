// Package library recognises the keys of common client libraries by their names and types.
//
// The layouts are a table, in layouts.go. Some are distinctive, such as celery-task-meta-*.
// Others, such as Sidekiq's sorted set "dead", count only if the data set shows that it has the library.
package library

import (
	"slices"
	"sync"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A Name is a library as reports call it.
type Name string

// The libraries.
const (
	Asynq          Name = "asynq"
	Bull           Name = "bull"
	BullMQ         Name = "bullmq"
	Celery         Name = "celery"
	Django         Name = "django"
	ExpressSession Name = "express-session"
	Laravel        Name = "laravel"
	PHPSession     Name = "php-session"
	Rails          Name = "rails"
	Redisson       Name = "redisson"
	RQ             Name = "rq"
	Sidekiq        Name = "sidekiq"
	SpringSession  Name = "spring-session"
)

// A Layout is one kind of key that a library writes.
type Layout struct {
	Library Name
	// Pattern is a family pattern with the separator ":".
	Pattern string
	// Type is as TYPE replies, or empty for any.
	Type string
	// NamedByApp says that the library only puts a short prefix before a name of the application's.
	NamedByApp bool
	// Cached says that the key goes through the library's cache, whose settings decide how its value is stored.
	Cached bool

	// distinctive says that other software is unlikely to write such a key.
	distinctive bool
}

// A Set is the layouts that apply to one data set. It is safe for concurrent use.
type Set struct {
	byType map[string]typeLayouts // the empty type stands for all others
}

type typeLayouts struct {
	layouts []Layout
	matcher *keyname.Matcher
}

// Distinctive returns the layouts that need no other evidence than the key itself.
var Distinctive = sync.OnceValue(func() *Set {
	var layouts []Layout
	for i := range libraries {
		layouts = append(layouts, libraries[i].named(libraries[i].defaultName)...)
	}
	return newSet(slices.DeleteFunc(layouts, func(l Layout) bool { return !l.distinctive }))
})

// Detect returns the layouts of the libraries that have written some of these families.
func Detect(families []report.Family) *Set {
	distinctive, found := Distinctive(), map[Name]bool{}
	for i := range families {
		if layout := distinctive.OfFamily(&families[i]); layout != nil {
			found[layout.Library] = true
		}
	}
	layouts := bullLayouts(families)
	for i := range libraries {
		l := &libraries[i]
		names := l.namesIn(families)
		isPresent := found[l.name] || slices.Contains(names, l.defaultName)
		layouts = append(layouts, slices.DeleteFunc(l.named(l.defaultName), func(l Layout) bool { return !isPresent && !l.distinctive })...)
		for _, name := range names {
			layouts = append(layouts, l.named(name)...)
		}
	}
	return newSet(layouts)
}

// Label sets the Library of each family.
func Label(families []report.Family) {
	layouts := Detect(families)
	for i := range families {
		families[i].Library = ""
		if layout := layouts.OfFamily(&families[i]); layout != nil {
			families[i].Library = string(layout.Library)
		}
	}
}

func newSet(layouts []Layout) *Set {
	s := &Set{byType: map[string]typeLayouts{}}
	for _, typ := range []string{str, list, set, zset, hash, stream, anyType} {
		own := slices.DeleteFunc(slices.Clone(layouts), func(l Layout) bool { return l.Type != typ && l.Type != anyType })
		patterns := make([]*keyname.Pattern, len(own))
		for i := range own {
			patterns[i] = mustCompile(own[i].Pattern)
		}
		s.byType[typ] = typeLayouts{own, keyname.NewMatcher(patterns)}
	}
	return s
}

func mustCompile(pattern string) *keyname.Pattern {
	compiled, err := keyname.CompilePattern(report.Pattern(pattern), ":")
	if err != nil {
		panic(err) // the patterns are those of the table, with names escaped
	}
	return compiled
}

// OfKey returns the layout of a key, or nil.
func (s *Set) OfKey(name []byte, typ string) *Layout {
	candidates, known := s.byType[typ]
	if !known {
		candidates = s.byType[anyType]
	}
	if first := candidates.matcher.First(name); first >= 0 {
		return &candidates.layouts[first]
	}
	return nil
}

// OfFamily returns the layout of a family's keys, or nil. A family of several
// types or of leftovers has one only if all that starts as it does is the library's.
func (s *Set) OfFamily(f *report.Family) *Layout {
	typ := anyType
	if len(f.Types) == 1 && !f.Pattern.IsRemainder() {
		typ = f.Types[0]
	}
	return s.OfKey(keyname.AsName(f.Pattern), typ)
}
