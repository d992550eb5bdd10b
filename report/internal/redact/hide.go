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
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.IsExported() {
				continue
			}
			if p, ok := reflect.TypeAssert[*string](value.Addr()); ok && field.Name == "Pattern" {
				*p = n.Pattern(*p)
			} else if p, ok := reflect.TypeAssert[**string](value.Addr()); ok && field.Name == "Pattern" && *p != nil {
				*p = new(n.Pattern(**p))
			} else {
				n.walk(value)
			}
		}
	}
	n.regroup(v)
}

// hideText reports whether v is of a type that is hidden as a whole.
func (n *Names) hideText(v reflect.Value) bool {
	switch v := v.Addr().Interface().(type) {
	case *time.Time, *report.Stats:
	case *report.KeyName:
		n.key(v)
	case *report.Settings:
		n.settings(v)
	case *report.SearchIndex:
		v.Name, v.Prefixes = n.Part(v.Name, 0), slices.Clone(v.Prefixes)
		for i, prefix := range v.Prefixes {
			v.Prefixes[i] = n.Pattern(prefix)
		}
	case *report.ValuePart:
		v.Name = n.Part(v.Name, v.SampledKeys)
	case *report.ElementDifference:
		if v.Name != "" {
			v.Name = n.Part(v.Name, 0)
		}
	case *[]report.Advice:
		*v = n.advice(*v)
	case *report.Prefix, *[]report.Insight, *[]report.KeySplit: // they are made anew from the rest
		reflect.ValueOf(v).Elem().SetZero()
	default:
		return false
	}
	return true
}
