package plan_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

func TestAPlanIsTheSameOnAnyNumberOfCores(t *testing.T) {
	dump, now := filepath.Join(t.TempDir(), "shop.rdb"), time.Now()
	rdblens := func(cores int, args ...string) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		var out strings.Builder
		if code := cli.Run(t.Context(), args, &console.Env{Stdout: &out, Stderr: &out, Getenv: os.Getenv, Now: func() time.Time { return now }}); code != 0 {
			t.Fatalf("exit code %d\n%s", code, &out)
		}
		return out.String()
	}
	rdblens(2, "sample", "--keys", "20000", "-o", dump)
	args := []string{"plan", "delete", "--match", "user:*", dump}
	if one := rdblens(1, args...); one != rdblens(8, args...) || strings.Count(one, "\n#has ") < 2*32 {
		t.Error("the plans differ, or lack witnesses")
	}
}
