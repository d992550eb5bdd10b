package formats

import (
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/view"
)

func TestTable(t *testing.T) {
	table := &view.Table{NameTitle: "Key", Columns: []view.Column{{Title: "Size"}, {Title: "Type", Words: true, Drop: 1}, {Title: "Unused"}}}
	table.Add("用户:1:购物车:一二三四五六七八九十", view.Bytes(1536), view.Text("哈希")).Note = "split it in two"
	table.Add("bell\a", view.Bytes(9), view.Text("string"))
	table.Add("no figures")
	table.Add("", view.Bytes(1))
	for width, want := range map[int]string{
		0: `
      SIZE  TYPE    KEY
  1.50 KiB  哈希    用户:1:购物车:一二三四五六七八九十
    └ split it in two
       9 B  string  bell\a
                    no figures
       1 B
`,
		30: `
      SIZE  KEY
  1.50 KiB  用户:1:购物车:一…
    └ split it in two
       9 B  bell\a
            no figures
       1 B
`,
	} {
		var got strings.Builder
		s := Terminal{Width: width}.screen(&got)
		s.table(table)
		if err := s.out.Flush(); err != nil || "\n"+got.String() != want {
			t.Errorf("width %d: error %v, got\n%swant%s", width, err, &got, want)
		}
	}
}
