//go:build integration

package keys_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

func onServers(t *testing.T, names []string, test func(*testing.T, *testserver.Server)) {
	t.Helper()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, testserver.New(t, name, testserver.Options{}))
		})
	}
}

// save returns the path of a fresh dump.
func save(t *testing.T, server *testserver.Server) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump.rdb")
	check(t, server.Save(path))
	return path
}

func sorted(texts []string) []string {
	return slices.Sorted(slices.Values(texts))
}
