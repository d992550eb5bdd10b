// Package settings decides whether results that were made apart may be added up or compared.
//
// A report stores its settings as text. Here they are read back into values and
// given one spelling, so that only a difference in meaning counts.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// ErrIncompatible says that two results were made with settings under which their figures do not go together.
var ErrIncompatible = errors.New("incompatible settings")

// HiddenPattern stands in the selection of a redacted report for a pattern that could give a name away.
const HiddenPattern = "<redacted>"

// Canonical holds the settings that change a report's figures.
type Canonical struct {
	Separator    string
	Depth        int
	Groups       []string
	Big          report.BigLimits
	Server       string
	ServerConfig []string // only what differs from a server's defaults
	Allocator    string
	Selection    scan.Filter
}

// Of reads the settings of a report. Its error is an [ErrIncompatible].
func Of(s report.Settings) (Canonical, error) {
	filter, err := scan.ParseFilter(s.Filters)
	if err != nil {
		return Canonical{}, fmt.Errorf("%w: %w", ErrIncompatible, err)
	}
	return Canonical{
		Separator: s.Separator, Depth: s.Depth, Groups: s.Groups, Big: s.Big, Selection: filter.Canonical(),
		Server: memory.ServerName(s.Server), ServerConfig: configChanges(s.ServerConfig), Allocator: cmp.Or(s.Allocator, memory.Bundled.String()),
	}, nil
}

func configChanges(lines []string) []string {
	config, err := memory.ReadConfig(strings.NewReader(strings.Join(lines, "\n")))
	if err != nil {
		return lines // the first release saved any word as an eviction policy
	}
	return config.Changes()
}

// CheckSame fails unless results made with theirs may be added to those of a run that has ours.
func CheckSame(ours, theirs report.Settings) error {
	run, runErr := Of(ours)
	input, inputErr := Of(theirs)
	if err := cmp.Or(runErr, inputErr); err != nil {
		return err
	}
	if d, differs := run.Differs(input); differs {
		return fmt.Errorf("%w: it was made with %s, but this run has %s", ErrIncompatible, d.Theirs, d.Ours)
	}
	return nil
}

// A Difference is one setting on two sides, each worded as the flags that give it.
type Difference struct{ Ours, Theirs string }

// Differs returns the first setting in which c and other differ.
func (c Canonical) Differs(other Canonical) (Difference, bool) {
	switch {
	case c.Separator != other.Separator:
		return Difference{describe("--separator", c.Separator), describe("--separator", other.Separator)}, true
	case c.Depth != other.Depth:
		return Difference{"--depth " + strconv.Itoa(c.Depth), "--depth " + strconv.Itoa(other.Depth)}, true
	case !slices.Equal(c.Groups, other.Groups):
		return Difference{describe("--group", c.Groups...), describe("--group", other.Groups...)}, true
	case c.Big != other.Big:
		return Difference{describeBig(c.Big), describeBig(other.Big)}, true
	case c.Server != other.Server:
		return Difference{describe("--server", c.Server), describe("--server", other.Server)}, true
	case !slices.Equal(c.ServerConfig, other.ServerConfig):
		return Difference{describe("--server-config", c.ServerConfig...), describe("--server-config", other.ServerConfig...)}, true
	case c.Allocator != other.Allocator:
		return Difference{"--allocator " + c.Allocator, "--allocator " + other.Allocator}, true
	case !c.Selection.Equal(other.Selection):
		return Difference{describeSelection(c.Selection), describeSelection(other.Selection)}, true
	}
	return Difference{}, false
}

// HidesSelection reports whether redaction has taken a pattern out of the
// selection. Two that look equal may then select different keys.
func (c Canonical) HidesSelection() bool {
	return slices.Contains(c.Selection.Patterns(), HiddenPattern)
}

func describe(flag string, values ...string) string {
	if text := strings.Join(values, ", "); text != "" {
		return fmt.Sprintf("%s %q", flag, text)
	}
	return "no " + flag
}

func describeBig(big report.BigLimits) string {
	return fmt.Sprintf("big-key limits of %d bytes for a string and %d elements or %d bytes for a collection",
		big.StringBytes, big.Elements, big.CollectionBytes)
}

func describeSelection(f scan.Filter) string {
	return cmp.Or(strings.Join(f.Flags(), " "), "no selection")
}
