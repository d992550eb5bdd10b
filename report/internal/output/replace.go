package output

import (
	"io"
	"os"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/console"
)

// Replace says which existing files an output may take the place of. It never takes that of an input.
type Replace int

// The rules of replacement.
const (
	// ReplaceResults spares a dump or an append-only file. After "-o shards/*.rdb", the first shard is no input.
	ReplaceResults Replace = iota
	// ReplaceNothing is for a command that would put an example in place of the real thing.
	ReplaceNothing
	// ReplaceDumpsByForce is ReplaceResults, for a command that exports data and has the flag --force.
	ReplaceDumpsByForce
	// ReplaceDumps is for a command that writes dumps, once the user has forced it.
	ReplaceDumps
)

// check refuses the file at path, unless the rule lets it be replaced.
func (r Replace) check(path string) error {
	info, err := os.Stat(path)
	if err != nil || isStream(path) || info.IsDir() || r == ReplaceDumps {
		return nil //nolint:nilerr // there is nothing to lose, and opening the path reports any fault
	}
	if r == ReplaceNothing && info.Size() > 0 {
		return console.Advise(console.Usagef("-o %s: the file exists, and this command never replaces one", path), "Remove it, or choose another name.")
	}
	switch isData, err := input.HoldsData(path); {
	case err != nil:
		return writeError(path, err)
	case isData && r == ReplaceDumpsByForce && isExportedCommands(path):
	case isData && r == ReplaceDumpsByForce:
		return console.Advise(console.Usagef("-o %s would overwrite a dump or an append-only file", path), "Choose another name, or add --force.")
	case isData:
		return console.Advise(console.Usagef("-o %s would overwrite a dump or an append-only file", path), "Put the output's own name after -o.")
	}
	return nil
}

// isExportedCommands reports whether the file is an earlier export. Only its name tells it from an append-only file.
func isExportedCommands(path string) bool {
	plain, _ := splitCompression(path)
	if FormatOf(plain, []*Format{RESP}) == nil {
		return false
	}
	id, err := input.Source{Path: path}.Identify()
	return err == nil && id.Kind == input.Commands
}

// findSameFile returns the one of inputs that is the regular file at path, under any name or link.
func findSameFile(path string, inputs []string, stdin io.Reader) (string, bool) {
	target, err := os.Stat(path)
	if path == stdoutPath || err != nil || !target.Mode().IsRegular() {
		return "", false
	}
	for _, name := range inputs {
		info, err := os.Stat(name)
		if file, ok := stdin.(*os.File); ok && name == input.Stdin {
			info, err = file.Stat()
		}
		if err == nil && os.SameFile(target, info) {
			return name, true
		}
	}
	return "", false
}
