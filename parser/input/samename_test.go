package input

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
)

func TestTwoDumpsOfOneNameAreRefused(t *testing.T) {
	twice := tarOf(tree{"dump.rdb": aDump + "1", "./dump.rdb": aDump + "2"})
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, content := range []string{aDump + "1", aDump + "2"} {
		must(must(archive.Create("dump.rdb")).Write([]byte(content)))
	}
	must(0, archive.Close())

	_, _, fromPipe := readStream(twice)
	_, _, fromTar := findDumps(fileOf(t, twice))
	_, _, fromZip := findDumps(fileOf(t, zipped.String()))
	for how, err := range map[string]error{"pipe": fromPipe, "tar": fromTar, "zip": fromZip} {
		if !errors.Is(err, ErrSameName) || !strings.Contains(err.Error(), "dump.rdb") {
			t.Errorf("%s: got %v", how, err)
		}
	}
}

func TestARepeatedNameThatLosesNoDumpIsAllowed(t *testing.T) {
	stored := tarOf(tree{"dump.rdb": aDump, "./dump.rdb": "-> dump.rdb", "README": "old", "./README": "new"},
		"dump.rdb", "./dump.rdb", "README", "./README")
	if inputs, _, err := readFound(fileOf(t, stored)); err != nil || len(inputs) != 1 {
		t.Errorf("got %q, %v", inputs, err)
	}
}
