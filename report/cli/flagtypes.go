package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/text"
)

// The functions here define flags whose default is what *p already holds.

// sizeFlag defines a flag for a size as redis.conf spells it, such as 10kb.
func sizeFlag(flags *pflag.FlagSet, p *int64, name, usage string) {
	flags.Var(&value[int64]{p: p, kind: "SIZE", parse: text.ParseSize, format: text.ExactSize}, name, usage)
}

// durationFlag defines a flag for a span such as 10m or 30d.
func durationFlag(flags *pflag.FlagSet, p *time.Duration, name, usage string) {
	flags.Var(&value[time.Duration]{p: p, kind: "DURATION", parse: text.ParseDuration, format: time.Duration.String}, name, usage)
}

// timeFlag defines a flag for a date or a time. One with no zone is in UTC.
func timeFlag(flags *pflag.FlagSet, p *time.Time, name, usage string) {
	parse := func(text string) (time.Time, error) {
		for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02 15:04"} {
			if moment, err := time.Parse(layout, text); err == nil {
				return moment, nil
			}
		}
		return time.Time{}, fmt.Errorf("%q is not a time; write one such as 2027-03-31 or 2027-03-31T08:00:00Z", text)
	}
	flags.Var(&value[time.Time]{p: p, kind: "TIME", parse: parse}, name, usage)
}

// listFlag defines a flag that may repeat, and that also takes several items with commas between.
func listFlag[T any](flags *pflag.FlagSet, p *[]T, parseItem func(string) (T, error), name, usage string) {
	parse := func(text string) ([]T, error) {
		list := *p
		for word := range strings.SplitSeq(text, ",") {
			item, err := parseItem(strings.TrimSpace(word))
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		return list, nil
	}
	flags.Var(&value[[]T]{p: p, kind: "LIST", parse: parse}, name, usage)
}

// anyWord is the parser for a list whose items are checked later.
func anyWord(word string) (string, error) { return word, nil }

// countFlag defines a flag for a whole number that is not negative, such as 5000 or 5,000.
func countFlag[T int | int64](flags *pflag.FlagSet, p *T, name, usage string) {
	parse := func(s string) (T, error) {
		n, err := text.ParseCount(s)
		return T(n), err
	}
	format := func(n T) string { return strconv.FormatInt(int64(n), 10) }
	flags.Var(&value[T]{p: p, kind: "N", parse: parse, format: format}, name, usage)
}

// nameFlag defines a flag for text that must not be empty, as it is when a script's variable is unset.
func nameFlag(flags *pflag.FlagSet, p *string, name, usage string) {
	parse := func(text string) (string, error) {
		if text == "" {
			return "", errors.New("the value is empty")
		}
		return text, nil
	}
	flags.Var(&value[string]{p: p, kind: "NAME", parse: parse, format: strings.Clone}, name, usage)
}

// choose returns the choice that text spells.
func choose(s string, choices []string) (string, error) {
	if word := strings.ToLower(s); slices.Contains(choices, word) {
		return word, nil
	}
	return "", fmt.Errorf("%q is not %s%s", s, text.Alternatives(choices), didYouMean(s, choices))
}

const completionWords = "words"

// completeWith has a shell offer words for a flag's argument.
func completeWith(flags *pflag.FlagSet, name string, words ...string) {
	flags.Lookup(name).Annotations = map[string][]string{completionWords: words}
}

// A value is a [pflag.Value] made of a parser and a formatter.
type value[T any] struct {
	p      *T
	kind   string
	parse  func(string) (T, error)
	format func(T) string // nil if the help shows no default
}

func (v *value[T]) Type() string { return v.kind }

func (v *value[T]) String() string {
	if v.format == nil {
		return ""
	}
	return v.format(*v.p)
}

func (v *value[T]) Set(text string) error {
	parsed, err := v.parse(text)
	if err == nil {
		*v.p = parsed
	}
	return err
}
