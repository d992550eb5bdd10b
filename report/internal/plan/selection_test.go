package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/internal/scan"
)

func TestAPlanThatRemovesDataNeedsARealSelection(t *testing.T) {
	const everything, remainder = "needs a selection", "remainder pattern"
	for _, c := range []struct {
		filter  scan.Filter
		refusal string
	}{
		{scan.Filter{}, everything},
		{scan.Filter{Match: []string{"*"}}, everything},
		{scan.Filter{Match: []string{"user:*", "?*"}}, everything},
		{scan.Filter{Match: []string{"a*", "[^a]*"}}, everything},
		{scan.Filter{Regexps: []string{""}}, everything},
		{scan.Filter{Regexps: []string{"^.+$"}}, everything},
		{scan.Filter{Regexps: []string{"tmp|"}}, everything},
		{scan.Filter{Exclude: []string{""}}, everything},
		{scan.Filter{MinElements: 1, MinMemory: 1}, everything},
		{scan.Filter{Families: []string{"**"}}, remainder},
		{scan.Filter{Rows: []string{"cache:**"}}, remainder},
		{scan.Filter{KeysFrom: []string{"list"}}, ""},
		{scan.Filter{Families: []string{"a:*", "cache:**"}, NoTTL: true}, remainder},
		{scan.Filter{Match: []string{`cache\\**`}}, remainder},
		{scan.Filter{Families: []string{`star\**`}}, ""},
		{scan.Filter{Match: []string{"*"}, Types: []string{"hash"}}, ""},
		{scan.Filter{Match: []string{"*"}, Regexps: []string{"^tmp"}}, ""},
		{scan.Filter{Exclude: []string{"keep:*"}}, ""},
		{scan.Filter{DBs: []int{3}}, ""},
	} {
		for _, o := range []Options{{Action: Delete}, {Action: Expire, TTL: time.Second}, {Action: Trim, Keep: 1}} {
			o.Batch = 1
			err := o.Validate(&c.filter)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s %+v: got %v, want %q", o.Action, c.filter, err, c.refusal)
			}
		}
	}
}
