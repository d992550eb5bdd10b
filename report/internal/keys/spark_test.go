//go:build integration && spark

package keys_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestSparkFiltersEveryColumn(t *testing.T) {
	requireFilters(t, func(file string, conditions []string) []int {
		args := []string{"--silent", "--master", "local[1]"}
		for _, setting := range []string{
			"spark.ui.enabled=false", "spark.driver.host=127.0.0.1", "spark.sql.catalogImplementation=in-memory",
			"spark.sql.session.timeZone=UTC", "spark.sql.adaptive.enabled=false", "spark.sql.shuffle.partitions=1",
		} {
			args = append(args, "--conf", setting)
		}
		script := "CREATE TEMPORARY VIEW listed USING parquet OPTIONS (path '" + file + "'); " + countQuery("listed", conditions)
		cmd := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("SPARK_HOME"), "bin", "spark-sql"), append(args, "-e", script)...)
		var log strings.Builder
		cmd.Dir, cmd.Stderr, cmd.Env = t.TempDir(), &log, append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &log)
		}
		return decode[int](t, string(out))
	})
}
