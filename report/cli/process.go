package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rdblens/rdblens/report/internal/console"
)

// Main runs the process's own command line, and exits.
func Main() {
	runProcess(time.Now)
}

func runProcess(now func() time.Time) {
	// Signals are held back until the unfinished files are gone, then raised
	// again, so that a shell sees the program end as any other would.
	stop, closedPipe := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(stop, s)
		}
	}
	signal.Notify(closedPipe, syscall.SIGPIPE)

	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		s, _ := (<-stop).(syscall.Signal)
		cancel(&console.ExitError{Code: console.ExitSignal + int(s), Err: errors.New("interrupted")})
	}()
	code := Run(ctx, os.Args[1:], &console.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: now})

	if code > console.ExitSignal {
		signal.Stop(stop)
		signal.Stop(closedPipe)
		raise(syscall.Signal(code - console.ExitSignal))
	}
	os.Exit(code)
}

// raise ends the process by s, where the system can.
func raise(s syscall.Signal) {
	if s == syscall.SIGPIPE {
		// Go dies of this signal only when a write causes it.
		_, _ = os.Stdout.WriteString("\n")
	} else if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // another thread may be the one to receive it
	}
}
