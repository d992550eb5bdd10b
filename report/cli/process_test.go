//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rdblens/rdblens/report/internal/console"
)

func signalOf(process *exec.Cmd) syscall.Signal {
	status, _ := process.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal()
}

func TestAnInterruptLeavesNoTrace(t *testing.T) {
	dump := readFixture(t, "shop.rdb")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		output := yesterdaysReport(t)
		var stderr strings.Builder
		process := exec.CommandContext(t.Context(), "rdblens", "-", "-o", output, "-o", output+".html")
		process.Stderr = &stderr
		stdin, err := process.StdinPipe()
		if err == nil {
			err = process.Start()
		}
		// This is more than a pipe holds, so once it is written, the read has begun.
		if err == nil {
			_, err = stdin.Write(dump[:len(dump)-1])
		}
		if err == nil {
			err = process.Process.Signal(signal)
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := process.Wait(); signalOf(process) != signal || stderr.String() != "rdblens: interrupted\n" {
			t.Errorf("%v: ended with %v: %s", signal, err, &stderr)
		}
	}
}

func TestAClosedStdoutEndsTheProgramSilently(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err == nil {
		err = reader.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	const dump = "../../testdata/shop.rdb"
	for _, args := range [][]string{{dump}, {dump, "-f", "html"}, {dump, "-f", "json"}, {"keys", dump}, {"check", dump}, {"diff", dump, dump}, {"sample"}, {"help"}} {
		var stderr strings.Builder
		process := exec.CommandContext(t.Context(), "rdblens", args...)
		process.Stdout, process.Stderr = writer, &stderr
		if err := process.Run(); signalOf(process) != syscall.SIGPIPE || stderr.Len() > 0 {
			t.Errorf("%s: ended with %v: %s", args, err, &stderr)
		}
	}
}

func TestAReplacedOutputKeepsItsOwnerAndMode(t *testing.T) {
	uid, gid := os.Getuid(), os.Getgid()
	if uid == 0 { // only root can give a file away
		uid, gid = 4711, 4712
	}
	path := filepath.Join(t.TempDir(), "report.json")
	putFile(t, path, []byte("yesterday"))
	if err := errors.Join(os.Chown(path, uid, gid), os.Chmod(path, 0o640)); err != nil {
		t.Fatal(err)
	}
	code, stderr := runWith(t, nil, io.Discard, "../../testdata/reported/idle-time.rdb", "-o", path)
	info, err := os.Stat(path)
	if err != nil || code != console.ExitOK {
		t.Fatal(err, stderr)
	}
	if owner := info.Sys().(*syscall.Stat_t); int(owner.Uid) != uid || int(owner.Gid) != gid || info.Mode() != 0o640 || info.Size() < 100 {
		t.Errorf("got the owner %d:%d, the mode %v and %d bytes", owner.Uid, owner.Gid, info.Mode(), info.Size())
	}
}
