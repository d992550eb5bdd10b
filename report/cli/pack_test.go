package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// writeStrings is the script command "strings FILE FORMAT N", which writes a dump of N strings, whose names have their numbers in FORMAT.
func writeStrings(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[2])
	ts.Check(err)
	dump := []byte("REDIS0011")
	for i := range n {
		name := fmt.Sprintf(args[1], i)
		dump = fmt.Appendf(dump, "\x00%c%s\x01v", len(name), name)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(dump, "\xff\x00\x00\x00\x00\x00\x00\x00\x00"...), 0o600))
}

// gzipFile is the script command "gzip FILE", which writes FILE.gz.
func gzipFile(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".gz"), packed.Bytes(), 0o666))
}

// tarFiles is the script command "tar ARCHIVE FILE...", which keeps the order of the files.
func tarFiles(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, name := range args[1:] {
		content := ts.ReadFile(name)
		ts.Check(w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		ts.Check(err)
	}
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o666))
}

// writeCommands is the script command "commands FILE COMMAND...", which writes an AOF.
func writeCommands(ts *testscript.TestScript, _ bool, args []string) {
	var log []byte
	for _, command := range args[1:] {
		words := strings.Fields(command)
		if strings.HasPrefix(command, "#") {
			log = append(log, command+"\r\n"...)
			continue
		}
		log = fmt.Appendf(log, "*%d\r\n", len(words))
		for _, word := range words {
			log = fmt.Appendf(log, "$%d\r\n%s\r\n", len(word), word)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), log, 0o666))
}
