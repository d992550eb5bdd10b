package export

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/spool"
)

func TestDuplicatesAmongMoreNamesThanAPartitionHolds(t *testing.T) {
	var spools spool.Set
	t.Cleanup(func() { _ = spools.Close() })
	set := nameSet{spools.NewPartitions(4 << 10)}
	for i := range 20_000 {
		set.addAll(0, appendName(nil, 0, []byte("key:"+strconv.Itoa(i))))
		set.addAll(1, appendName(nil, 1, []byte("key:"+strconv.Itoa(i))))
	}
	set.addAll(2, appendName(appendName(nil, 1, []byte("key:7")), 0, []byte("key:8")))
	err := set.check([]string{"a", "b", "c"})
	if !errors.Is(err, ErrCannotMerge) || !strings.HasSuffix(err.Error(), "2 keys, such as key:8 of database 0, which is in both a and c") {
		t.Errorf("got %v", err)
	}
}
