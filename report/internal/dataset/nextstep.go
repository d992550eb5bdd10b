package dataset

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/console"
)

var (
	errModified        = errors.New("the file was written to or cut while it was read")
	errUnmarkedLog     = errors.New("commands follow the dump, and nothing before its end shows that it is an AOF")
	errReplacedTooLate = fmt.Errorf("%w: it was read, but the next member is a better copy of the same data", input.ErrOrder)
)

const (
	takeAnother = "Take a new dump with BGSAVE or 'redis-cli --rdb dump.rdb'."
	saveRDB     = "Run 'SAVE RDB' in Dragonfly, or start it with --df_snapshot_format=false, and read the .rdb file that it writes."
	tryPartial  = " With --partial, report, keys, show and export give the keys that can be read."
)

// nextSteps are tried in order.
var nextSteps = []struct {
	cause    error
	advice   string
	salvages bool // --partial gets something out
}{
	{errModified, "Run again once the file is whole. Have a backup job write under another name, and then rename.", false},
	{errUnmarkedLog, "Give the file a name that ends in .aof, and it is replayed.", false},
	{aof.ErrDamaged, "Copy the log again.", true},
	{aof.ErrUnsupported, "Load the log into a server, and save a dump there.", true},
	{aof.ErrLimit, "Load the log into a server, and save a dump there.", false},
	{input.ErrNoManifest, "Copy the whole appendonlydir, and name that.", false},
	{input.ErrFilter, "Decompress it with 'xz -dc', and pipe that into 'rdblens -'.", false},
	{input.ErrArchive, "Copy the archive again, and test it with 'tar -tf' or 'unzip -t'.", false},
	{input.ErrOrder, "Save the archive to a file, and name that.", false},
	{parser.ErrDragonflySnapshot, saveRDB, false},
	{parser.ErrNewer, "Upgrade rdblens.", true},
	{parser.ErrOwnType, "rdblens reads only the types of Redis and Valkey. Take the dump from a copy of the server without such keys.", false},
	{parser.ErrTruncated, "Check that the save or the copy has finished, and that its disk is not full.", true},
	{input.ErrCompression, "Copy the file again, and test it with the tool that compressed it.", false},
	{parser.ErrChecksum, "Some bytes changed after the save. Copy the file again, or take a new dump.", true},
	{parser.ErrCorrupt, "Copy the file again, or take a new dump.", true},
	{parser.ErrUnsupported, "Upgrade rdblens. If the dump is not from a newer server, it is damaged: copy it again.", true},
	{parser.ErrNotRDB, "rdblens reads the dump.rdb that a server saves. " + takeAnother, false},
	{parser.ErrLimit, "No server is known to write this, so the dump may be damaged: copy it again.", false},
	{input.ErrWindow, "Decompress it with the tool that made it, and pipe that into 'rdblens -'.", false},
	{input.ErrNoDumps, "Name the folder that holds dump.rdb; 'CONFIG GET dir' tells a server's.", false},
	{input.ErrTooMany, "Report on them in groups with -o GROUP.json, and then on those reports.", false},
	{fs.ErrPermission, "Run as a user that may read it, or on a copy.", false},
}

var nextStepByKind = map[input.Kind]string{
	input.Empty:             "The job that should have written it may have failed. " + takeAnother,
	input.Tar:               "Name the archive itself, rather than a folder or another archive that holds it.",
	input.Zip:               "A zip archive has its index at the end, so it must be a file of its own: save it, uncompressed, and name it.",
	input.DragonflySnapshot: saveRDB,
	input.LFSPointer:        "Fetch the dump itself with 'git lfs pull'.",
	input.Encrypted:         "Decrypt it, and pipe that into 'rdblens -'.",
	input.Markup:            "The download may have failed; open the file to read why.",
	input.UTF16:             "Redirection in Windows PowerShell does that, and it cannot be undone. " + takeAnother,
	input.CLIOutput:         "Keep standard error out of the file. " + takeAnother,
	input.Compressed:        "Decompress it once, and pipe that into 'rdblens -'.",
}

// adviseOnInput adds what the user can do about an input's failure.
func adviseOnInput(err error) error { return advise(err, false) }

func advise(err error, offersPartial bool) error {
	if wrong, ok := errors.AsType[*input.KindError](err); ok {
		return console.Advise(err, "%s", nextStepByKind[wrong.Kind])
	}
	for _, step := range nextSteps {
		if errors.Is(err, step.cause) && step.salvages && offersPartial {
			return console.Advise(err, "%s", step.advice+tryPartial)
		} else if errors.Is(err, step.cause) {
			return console.Advise(err, "%s", step.advice)
		}
	}
	return err
}
