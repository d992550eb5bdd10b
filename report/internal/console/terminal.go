package console

import (
	"io"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// StdinIsTerminal reports whether a read of standard input would wait for the keyboard.
func (env *Env) StdinIsTerminal() bool {
	file, ok := env.Stdin.(*os.File)
	return ok && IsTerminal(file)
}

// Width returns the columns of the terminal that w is, or 0.
func Width(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}
