package cli

import (
	"bytes"
	"testing"
)

func TestKeyDiffsMeetTheirSchema(t *testing.T) {
	validate := validator(t, "../../docs/schema/keydiff.schema.json")
	all := serverDumps + "redis-8.8.0-all.rdb"
	for _, args := range [][]string{
		{all, all},
		{all, serverDumps + "redis-8.8.0-edge.rdb"},
		{all, serverDumps + "valkey-9.1.0-all.rdb", "--redact"},
		{serverDumps + "redis-8.8.0-empty.rdb", serverDumps + "redis-8.8.0-empty.rdb"},
	} {
		if err := validate(outputOf(t, append([]string{"diff", "--keys", "-f", "json"}, args...)...)); err != nil {
			t.Errorf("%q: %v", args, err)
		}
	}
	one := outputOf(t, "diff", "--keys", "-f", "json", "--match", "events:orders", "../../testdata/stored/shop-v1.rdb.gz", "../../testdata/shop.rdb")
	if err := validate(one); err != nil || !bytes.Contains(one, []byte(`"kind": "entry"`)) {
		t.Errorf("error %v in the elements of one key:\n%s", err, one)
	}
}

func TestSumsOfWritesMeetTheirSchema(t *testing.T) {
	validate := validator(t, "../../docs/schema/log.schema.json")
	for _, flags := range [][]string{nil, {"--redact"}, {"--match", "no such key"}} {
		if err := validate(outputOf(t, append([]string{"log", "-f", "json", "../../testdata/aof/redis-8.8.0-appendonlydir"}, flags...)...)); err != nil {
			t.Errorf("%q: %v", flags, err)
		}
	}
}
