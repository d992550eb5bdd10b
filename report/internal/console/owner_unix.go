//go:build unix

package console

import (
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(file *os.File, from fs.FileInfo) error {
	owner := from.Sys().(*syscall.Stat_t)
	return file.Chown(int(owner.Uid), int(owner.Gid))
}
