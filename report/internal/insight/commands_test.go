package insight

import (
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestOfferedCommands(t *testing.T) {
	plain := CommandsFor(&report.Report{Sources: []report.Source{{Name: "dump.rdb"}}, Settings: report.Settings{Separator: ":", Big: report.DefaultBigLimits()}})
	custom := &report.Report{Sources: []report.Source{{Name: "backup/7000.rdb"}, {Name: "-last night.rdb"}}}
	custom.Settings = report.Settings{
		Separator: "|", Filters: []string{"--family 'a|**'", "--db 2"}, Depth: 2, Groups: []report.Pattern{"b|*"}, Server: "valkey-9.1",
		Big: report.BigLimits{StringBytes: 1, Elements: 2, CollectionBytes: 3},
	}
	const customEnd = " --server valkey-9.1 backup/7000.rdb './-last night.rdb'"
	owned := CommandsFor(&report.Report{Sources: []report.Source{{Name: "dump.rdb"}}, Settings: report.Settings{Separator: ":", Groups: []report.Pattern{"a:*", "b:*"}, PolicyFile: "my rules.yaml"}})
	redacted := CommandsFor(&report.Report{Settings: report.Settings{Separator: ":", Redacted: true}})
	dashed := report.Key{DB: 4, KeyName: report.KeyName{Key: "-x"}, Source: "dump.rdb"}
	for _, c := range [][2]string{
		{plain.KeysOf("user:*:cart"), "rdblens keys --row 'user:*:cart' dump.rdb"},
		{plain.KeysOf("it's $(x)"), `rdblens keys --row 'it'\''s $(x)' dump.rdb`},
		{plain.KeysOf("two\nlines"), ""},
		{plain.KeysWith("--no-ttl"), "rdblens keys --no-ttl dump.rdb"},
		{plain.Show(&report.Key{KeyName: report.KeyName{KeyBase64: []byte("a b\xff")}, Source: "dump.rdb"}), `rdblens show '"a b\xff"' dump.rdb`},
		{plain.Show(&dashed), "rdblens show --db 4 -- -x dump.rdb"},
		{CommandsFor(custom).KeysOf("a|*"), "rdblens keys --row 'a|*' --family 'a|**' --db 2 --separator '|' --depth 2 --group 'b|*'" + customEnd},
		{CommandsFor(custom).KeysWith("--big"),
			"rdblens keys --big --family 'a|**' --db 2 --separator '|' --big-string 1 --big-elements 2 --big-collection 3" + customEnd},
		{owned.KeysOf("c:*"), "rdblens keys --row 'c:*' --policy 'my rules.yaml' dump.rdb"},
		{redacted.Show(&dashed), ""},
		{redacted.KeysOf("a:*"), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got  %s\nwant %s", c[0], c[1])
		}
	}
}
