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
	var names []string
	first := mustCompile(strings.ReplaceAll(l.signs[0].Pattern, placeholder, "*"))
	for i := range families {
		if !hasSign(&families[i], first, l.signs[0].Type) {
			continue
		}
		name := l.defaultName
		if strings.Contains(l.signs[0].Pattern, placeholder) {
			name = string(first.Captures(keyname.AsName(families[i].Pattern))[0])
		}
		if !strings.Contains(name, "*") && !slices.Contains(names, name) && l.hasOtherSigns(families, name) {
			names = append(names, name)
		}
	}
	return names
}

func (l *library) hasOtherSigns(families []report.Family, name string) bool {
	for _, sign := range l.signs[1:] {
		pattern := mustCompile(strings.ReplaceAll(sign.Pattern, placeholder, keyname.EscapeMarks(name)))
		if !slices.ContainsFunc(families, func(f report.Family) bool { return hasSign(&f, pattern, sign.Type) }) {
			return false
		}
	}
	return true
}

func hasSign(f *report.Family, pattern *keyname.Pattern, typ string) bool {
	return slices.Contains(f.Types, typ) && pattern.Match(keyname.AsName(f.Pattern))
}

// bullLayouts returns a layout for each queue of Bull. Its keys are named as
// those of its successor BullMQ, but a queue has no hash "meta" beside its counter and its jobs.
func bullLayouts(families []report.Family) (layouts []Layout) {
	has := func(pattern report.Pattern, types ...string) bool {
		compiled := mustCompile(string(pattern))
		return slices.ContainsFunc(families, func(f report.Family) bool {
			return slices.ContainsFunc(types, func(typ string) bool { return hasSign(&f, compiled, typ) })
		})
	}
	counter := mustCompile("bull:*:id")
	for i := range families {
		if !hasSign(&families[i], counter, str) {
			continue
		}
		queue := string(counter.Captures(keyname.AsName(families[i].Pattern))[0])
		if queue != "*" {
			queue = keyname.EscapeMarks(queue)
		}
		if prefix := "bull:" + queue; has(report.Pattern(prefix+":*"), hash, zset, list) && !has(report.Pattern(prefix+":meta"), hash) && !has(`bull:\*:meta`, hash) && !has(report.Pattern(prefix+":events"), stream) {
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
