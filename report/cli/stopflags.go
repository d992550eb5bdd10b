package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/internal/text"
)

// defineStop defines the flags that end a log early.
func (f *scanFlags) defineStop(groups *flagGroups) {
	flags := groups.group("Input")
	flags.Var(&value[time.Time]{p: &f.Stop.At, kind: "TIME", parse: parseMoment},
		"at", "read an AOF as it was at `TIME`, such as 2027-01-15T09:30:00Z; needs aof-timestamp-enabled")
	flags.BoolVar(&f.Stop.BeforeFlush, "before-flush", false, "read an AOF as it was before its last FLUSHALL or FLUSHDB")
	flags.Var(&value[int64]{p: &f.Stop.BeforeCommand, kind: "N", parse: parseCommandNumber},
		"before-command", "read an AOF as it was before the command that 'rdblens log -f jsonl' numbers `N`")
}

// definePartial takes what the command gives, such as "the whole keys".
func (f *scanFlags) definePartial(groups *flagGroups, result string) {
	groups.group("Input").BoolVar(&f.Partial, "partial", false, "after damage, give "+result+" that could be read; still exits 3")
}

// parseMoment demands a zone, since the server's may not be this machine's.
func parseMoment(word string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(strings.TrimSpace(word)), " ", "T", 1))
	if err != nil || at.IsZero() {
		return at, errors.New("write a date, a time and a zone, such as 2027-01-15T09:30:00Z or 2027-01-15T17:30:00+08:00")
	}
	return at, nil
}

func parseCommandNumber(word string) (int64, error) {
	n, err := text.ParseCount(word)
	if err == nil && n == 0 {
		err = errors.New("commands are numbered from 1")
	}
	return n, err
}
