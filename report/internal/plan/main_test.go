//go:build integration

package plan_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rdblens/rdblens/report/cli"
)

// TestMain puts the test binary on the PATH as rdblens, for the line that undoes a plan.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rdblens": cli.Main})
}
