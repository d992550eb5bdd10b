package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

// TestMain lets the test binary stand in for rdblens, with its clock stopped at $NOW.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"rdblens": func() {
			now, err := time.Parse(time.RFC3339, os.Getenv("NOW"))
			if err != nil {
				runProcess(time.Now)
			}
			runProcess(func() time.Time { return now })
		},
	})
}

// TestScript runs testdata/script. Beside testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARG...   exec, and require that exit code
//	gzip FILE                   write FILE.gz
//	tar ARCHIVE FILE...         write an archive
//	$TESTDATA                   the testdata folder at the top of the repository
//	$NOW                        the program's clock, in RFC 3339
func TestScript(t *testing.T) {
	testscript.Run(t, scriptParams(t, "testdata/script"))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"strings": writeStrings, "gzip": gzipFile, "tar": tarFiles, "commands": writeCommands, "exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("NOW", "2027-01-15T12:00:00Z")
			return nil
		},
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
