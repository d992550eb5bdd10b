package scan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/internal/text"
)

// A flag is one field of a Filter, as the command line and a saved report spell it.
type flag struct {
	name   string
	values func() []string // the flag is given once for each; a switch that is on has one, which is not written
	set    func(value string) error
	bare   bool // it is a switch
}

func (f *Filter) flags() []flag {
	return []flag{
		listFlag("--match", &f.Match, strings.Clone, parseText),
		listFlag("--exclude", &f.Exclude, strings.Clone, parseText),
		listFlag("--family", &f.Families, strings.Clone, parseText),
		listFlag("--row", &f.Rows, strings.Clone, parseText),
		listFlag("--keys-from", &f.KeysFrom, strings.Clone, parseText),
		listFlag("--regex", &f.Regexps, strings.Clone, parseText),
		listFlag("--type", &f.Types, strings.Clone, parseText),
		listFlag("--db", &f.DBs, strconv.Itoa, strconv.Atoi),
		listFlag("--contains", &f.Contains, strings.Clone, parseText),
		listFlag("--contains-regex", &f.ContainsRegexps, strings.Clone, parseText),
		switchFlag("--ignore-case", &f.IgnoreCase),
		limitFlag("--min-memory", &f.MinMemory, text.ExactSize, text.ParseSize),
		limitFlag("--min-elements", &f.MinElements, func(n int64) string { return strconv.FormatInt(n, 10) }, text.ParseCount),
		switchFlag("--big", &f.Big),
		switchFlag("--no-ttl", &f.NoTTL),
		switchFlag("--expired", &f.Expired),
		limitFlag("--expires-within", &f.ExpiresWithin, exactDuration, text.ParseDuration),
		limitFlag("--idle-over", &f.IdleOver, exactDuration, text.ParseDuration),
	}
}

// Flags returns the filter as command-line flags, quoted for a shell. Equal selections give equal lists.
func (f Filter) Flags() []string {
	canonical := f.Canonical()
	var texts []string
	for _, flag := range canonical.flags() {
		for _, value := range flag.values() {
			if flag.bare {
				texts = append(texts, flag.name)
			} else {
				texts = append(texts, flag.name+" "+text.ShellWord(value))
			}
		}
	}
	return texts
}

// ParseFilter is the inverse of [Filter.Flags], of this release or an earlier one.
func ParseFilter(texts []string) (Filter, error) {
	var f Filter
	known := f.flags()
	for _, text := range texts {
		name, word, _ := strings.Cut(text, " ")
		i := slices.IndexFunc(known, func(flag flag) bool { return flag.name == name })
		if i < 0 {
			return Filter{}, fmt.Errorf("this release does not know the selection %s", text)
		}
		if err := known[i].set(unquote(word)); err != nil {
			return Filter{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	return f, nil
}

// unquote undoes [text.ShellWord].
func unquote(word string) string {
	if quoted, ok := strings.CutPrefix(word, "'"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), `'\''`, "'")
	}
	return word
}

func listFlag[T string | int](name string, list *[]T, format func(T) string, parse func(string) (T, error)) flag {
	return flag{
		name: name,
		values: func() (values []string) {
			for _, item := range *list {
				values = append(values, format(item))
			}
			return values
		},
		set: func(value string) error {
			item, err := parse(value)
			*list = append(*list, item)
			return err
		},
	}
}

func limitFlag[T ~int64](name string, limit *T, format func(T) string, parse func(string) (T, error)) flag {
	return flag{
		name: name,
		values: func() []string {
			if *limit <= 0 {
				return nil
			}
			return []string{format(*limit)}
		},
		set: func(value string) (err error) {
			*limit, err = parse(value)
			return err
		},
	}
}

func switchFlag(name string, on *bool) flag {
	return flag{
		name: name, bare: true,
		values: func() []string {
			if !*on {
				return nil
			}
			return []string{"on"}
		},
		set: func(string) error {
			*on = true
			return nil
		},
	}
}

func parseText(text string) (string, error) { return text, nil }

// exactDuration writes d in the largest unit that divides it.
func exactDuration(d time.Duration) string {
	for _, unit := range []struct {
		span time.Duration
		name string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}} {
		if d%unit.span == 0 {
			return strconv.FormatInt(int64(d/unit.span), 10) + unit.name
		}
	}
	return strconv.FormatInt(d.Milliseconds(), 10) + "ms"
}
