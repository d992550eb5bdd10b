package dataset

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
)

// adoptSettings takes from a saved report the settings whose flags were not given.
func adoptSettings(o *analyze.Options, s *report.Settings, given func(flag string) bool) {
	saved := analyze.OptionsOf(*s)
	for flag, adopt := range map[string]func(){
		"top":            func() { o.Top = saved.Top },
		"big-string":     func() { o.Big.StringBytes = saved.Big.StringBytes },
		"big-elements":   func() { o.Big.Elements = saved.Big.Elements },
		"big-collection": func() { o.Big.CollectionBytes = saved.Big.CollectionBytes },
		"separator":      func() { o.Separator = saved.Separator },
		"depth":          func() { o.Depth = saved.Depth },
		"server":         func() { o.Server = saved.Server },
		"mask":           func() { o.Mask = saved.Mask },
		"allocator":      func() { o.Allocator = saved.Allocator },
		"redact":         func() { o.Redact = saved.Redact },
	} {
		if !given(flag) {
			adopt()
		}
	}
	if len(o.Groups) == 0 { // a policy also sets them
		o.Groups = saved.Groups
	}
}
