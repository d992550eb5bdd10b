package redact

import (
	"reflect"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
)

// Hide returns a result with its names hidden to the given level, and leaves the original as it was.
// Sentences that quote names are dropped, and must be derived again.
func Hide[Result any](result *Result, level Level, of DataSet) *Result {
	shown := *result
	if level > of.Hidden {
		newNames(level, of).walk(reflect.ValueOf(&shown).Elem())
	}
	return &shown
}

// walk hides the text in v. It copies whatever v points to before it changes it.
func (n *Names) walk(v reflect.Value) {
	if n.hideText(v) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			v.Set(copied)
			n.walk(copied.Elem())
		}
	case reflect.Slice:
		if v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			n.walk(v.Index(i))
		}
	case reflect.Map, reflect.Interface:
		v.SetZero()
	case reflect.Struct:
		n.walkFields(v)
	}
	n.regroup(v)
}

// walkFields also drops where a row's key lies, if its name is hidden.
func (n *Names) walkFields(row reflect.Value) {
	for field, value := range row.Fields() {
		switch field.Tag.Get("redact") {
		case "safe":
		case "drop":
			value.SetZero()
		default:
			n.walk(value)
		}
	}
	if named, ok := row.Addr().Interface().(interface{ IsHidden() bool }); !ok || !named.IsHidden() {
		return
	}
	for field, value := range row.Fields() {
		if field.Type == reflect.TypeFor[report.Slot]() || field.Type == reflect.TypeFor[report.Shard]() {
			value.SetZero()
		}
	}
}

// hideText reports whether it has dealt with all of v.
func (n *Names) hideText(v reflect.Value) bool {
	switch v := v.Addr().Interface().(type) {
	case *time.Time, *report.Stats:
	case *string:
		*v = ""
	case *report.KeyName:
		n.key(v)
	case *report.Pattern:
		*v = n.Pattern(*v)
	case *report.Part:
		*v = n.part(*v, 0)
	case *report.ValuePart:
		name := n.part(v.Name, v.SampledKeys)
		n.walkFields(reflect.ValueOf(v).Elem())
		v.Name = name
	case *report.Selection:
		*v = n.selection(*v)
	case *report.AdviceFacts:
		n.facts(v)
	case *report.Advice:
		if n.level == Mask && v.Facts.Key != "" { // the pattern spells that key, or its start
			v.Pattern = hideIdentifiers(v.Pattern, n.identifiers(unquote(v.Facts.Key)))
		}
		return false
	case *report.Settings:
		v.Groups = slices.DeleteFunc(slices.Clone(v.Groups), func(group report.Pattern) bool { return n.Pattern(group) != group })
		return false
	default:
		return false
	}
	return true
}
