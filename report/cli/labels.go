package cli

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/formats"
)

// labelFlag defines --label, for a command that writes metrics.
func labelFlag(flags *pflag.FlagSet, p *formats.Metrics) {
	parse := func(text string) (formats.Metrics, error) {
		name, label, found := strings.Cut(text, "=")
		if !found {
			return *p, errors.New("write it as NAME=VALUE, such as dataset=sessions")
		}
		metrics := *p
		err := metrics.AddLabel(strings.TrimSpace(name), unquoted(strings.TrimSpace(label)))
		return metrics, err
	}
	flags.Var(&value[formats.Metrics]{p: p, kind: "LABEL", parse: parse},
		"label", "put the label `NAME=VALUE` on every Prometheus series; repeatable")
}

// unquoted drops the quotes that Prometheus's own syntax has around a value.
func unquoted(text string) string {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}
