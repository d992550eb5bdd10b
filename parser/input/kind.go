package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Kind is what a file holds, once it is decompressed.
type Kind uint8

// The kinds. [Source.Open] accepts the first four, and leaves it to the caller to judge them.
const (
	Unknown Kind = iota
	Dump
	Commands // an append-only file that does not start with a dump
	JSON
	Empty
	Tar
	Zip
	LFSPointer
	Encrypted
	Markup            // such as the error page of a failed download
	UTF16             // a dump that went through a redirection in Windows PowerShell
	CLIOutput         // what redis-cli --rdb prints on stderr
	Compressed        // a second time
	DragonflySnapshot // a .dfs file, which holds only a part or a summary of the data
)

var kindNames = [...]string{
	Unknown:           "unknown content",
	Dump:              "a dump",
	JSON:              "JSON",
	Empty:             "an empty file",
	Commands:          "a file of commands",
	Tar:               "a tar archive",
	Zip:               "a zip archive",
	LFSPointer:        "a Git LFS pointer",
	Encrypted:         "an encrypted file",
	Markup:            "an HTML or XML page",
	UTF16:             "a dump that was converted to UTF-16 text",
	CLIOutput:         "a file with the messages of redis-cli in it",
	Compressed:        "a file that was compressed twice",
	DragonflySnapshot: "a part of a snapshot in Dragonfly's own format",
}

// String names the kind as it would stand in a sentence: "a tar archive".
func (k Kind) String() string { return kindNames[k] }

// A KindError says that a file is something other than a dump.
type KindError struct{ Kind Kind }

func (e *KindError) Error() string { return "this is " + e.Kind.String() }

// headBytes of a file are enough to tell its kind. A tar archive needs the most.
const headBytes = 512

const byteOrderMark = "\ufeff"

var commandsStart = regexp.MustCompile(`^(\*\d+\r?\n\$|#TS:\d+\r?\n)`)

func kindOf(head []byte) Kind {
	raw := string(head)
	text := strings.TrimLeft(strings.TrimPrefix(raw, byteOrderMark), " \t\r\n")
	switch {
	case raw == "":
		return Empty
	case isTarHeader(head):
		return Tar // this comes first, since an archive starts with the name of a file, which may be anything
	case hasPrefix(raw, "REDIS0", "VALKEY0"):
		return Dump
	case hasPrefix(text, "{", "\xff\xfe{\x00"):
		return JSON
	case commandsStart.MatchString(raw):
		return Commands
	case hasPrefix(raw, "PK\x03\x04", "PK\x05\x06"):
		return Zip
	case hasPrefix(text, "version https://git-lfs."):
		return LFSPointer
	case hasPrefix(text, "age-encryption.org/", "-----BEGIN AGE", "-----BEGIN PGP MESSAGE", "Salted__"):
		return Encrypted
	case hasPrefix(strings.ToLower(text), "<!doctype", "<html", "<?xml"):
		return Markup
	case hasPrefix(raw, "\xff\xfeR\x00E\x00D\x00", "\xff\xfeV\x00A\x00L\x00"):
		return UTF16
	case hasPrefix(text, "sending REPLCONF", "SYNC sent to", "Warning: Using a password", "Could not connect to"):
		return CLIOutput
	case isCompressed(head):
		return Compressed
	}
	return Unknown
}

// isTarHeader goes by the checksum, since the oldest format has no magic. It sums the block with its own field as spaces.
func isTarHeader(head []byte) bool {
	const blockBytes, sumAt, sumBytes = 512, 148, 8
	if len(head) < blockBytes {
		return false
	}
	stated, err := strconv.ParseInt(strings.Trim(string(head[sumAt:sumAt+sumBytes]), " \x00"), 8, 64)
	sum := int64(' ' * sumBytes)
	for _, b := range slices.Concat(head[:sumAt], head[sumAt+sumBytes:blockBytes]) {
		sum += int64(b)
	}
	return err == nil && stated == sum
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
