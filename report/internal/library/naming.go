package library

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// placeholder stands in a pattern for a name that an application may change, such as a prefix.
const placeholder = "<name>"

// A library is a row of the table.
type library struct {
	name        Name
	defaultName string // what the placeholder is unless an application changes it
	// signs are keys that together show that the library is in use. The first shows under which name.
	signs   []Layout
	layouts []Layout // the first match wins
}

// named returns the layouts with a name in place of the placeholder.
func (l *library) named(name string) []Layout {
	layouts := slices.Clone(l.layouts)
	for i := range layouts {
		layouts[i].Library = l.name
		layouts[i].Pattern = strings.ReplaceAll(layouts[i].Pattern, placeholder, keyname.EscapeMarks(name))
	}
	if name == l.defaultName {
		return layouts
	}
	// An application's own prefix may also stand before other keys of its own.
	return slices.DeleteFunc(layouts, func(layout Layout) bool { return layout.Type == anyType })
}

// namesIn returns the names under which the families have all of the library's signs.
func (l *library) namesIn(families []report.Family) []string {
	if len(l.signs) == 0 {
		return nil
	}
	names := []string{l.defaultName}
	if first := l.signs[0]; strings.Contains(first.Pattern, placeholder) {
		names = firstStars(families, strings.ReplaceAll(first.Pattern, placeholder, "*"), first.Type)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.Contains(name, "*") || slices.ContainsFunc(l.signs, func(sign Layout) bool {
			return !hasSign(families, strings.ReplaceAll(sign.Pattern, placeholder, keyname.EscapeMarks(name)), sign.Type)
		})
	})
}

// firstStars returns what the first star of a pattern stands for in the families that fit it and have the type.
func firstStars(families []report.Family, pattern, typ string) (texts []string) {
	compiled := mustCompile(pattern)
	for i := range families {
		if found := compiled.Captures(keyname.AsName(families[i].Pattern)); len(found) > 0 && slices.Contains(families[i].Types, typ) {
			texts = append(texts, string(found[0]))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// hasSign reports whether a family fits the pattern, and has one of the types.
func hasSign(families []report.Family, pattern string, types ...string) bool {
	compiled := mustCompile(pattern)
	return slices.ContainsFunc(families, func(f report.Family) bool {
		return slices.ContainsFunc(types, func(typ string) bool { return slices.Contains(f.Types, typ) }) && compiled.Match(keyname.AsName(f.Pattern))
	})
}

// bullLayouts returns a layout for each queue of Bull. Its keys are named as
// those of its successor BullMQ, but a queue has no hash "meta" beside its counter and its jobs.
func bullLayouts(families []report.Family) (layouts []Layout) {
	for _, queue := range firstStars(families, "bull:*:id", str) {
		if queue != "*" {
			queue = keyname.EscapeMarks(queue)
		}
		prefix := "bull:" + queue
		isBullMQ := hasSign(families, prefix+":meta", hash) || hasSign(families, `bull:\*:meta`, hash) || hasSign(families, prefix+":events", stream)
		if !isBullMQ && hasSign(families, prefix+":*", hash, zset, list) {
			layouts = append(layouts, Layout{Library: Bull, Pattern: prefix + ":**"})
		}
	}
	return layouts
}

// SignsFor returns the names of the few keys that would show a library to have written this one.
// They let a caller that has no families give [Detect] what it needs.
func SignsFor(name string) []string {
	signs := []string{"stat:processed", "queues", "_kombu.binding.celery", "_kombu.binding." + name}
	if segments := strings.SplitAfterN(name, ":", 3); len(segments) == 3 {
		queue := segments[0] + segments[1]
		signs = append(signs, queue+"meta", queue+"id", queue+"events")
	}
	return signs
}
