package console

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func namesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAFileIsReplacedOnlyOncePublished(t *testing.T) {
	for want, publishes := range map[string]bool{"old": false, "new": true} {
		folder := t.TempDir()
		path := filepath.Join(folder, "report.json")
		if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
		var staging Staging
		file, err := staging.Create(path, false)
		if err != nil {
			t.Fatal(err)
		}
		_, err = file.WriteString("new")
		if err = cmp.Or(err, file.Close()); err == nil && publishes {
			err = staging.Publish([]*StagedFile{file})
		}
		staging.Abandon()
		got, readErr := os.ReadFile(path)
		if names := namesIn(t, folder); cmp.Or(err, readErr) != nil || string(got) != want || len(names) != 1 {
			t.Errorf("the file holds %q, want %q; the folder has %q; errors %v, %v", got, want, names, err, readErr)
		}
		if _, err := staging.Create(path, false); !errors.Is(err, errAbandoned) {
			t.Errorf("after the end of the run, Create returns %v", err)
		}
	}
}
