package console

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// A Staging holds files under temporary names until they are whole. It is safe
// for concurrent use, since an interrupt abandons it while a command still runs.
type Staging struct {
	mu        sync.Mutex
	files     []*StagedFile
	abandoned bool
}

// A StagedFile lies beside the file that it will replace, so that one rename does it.
type StagedFile struct {
	*os.File
	Target string // absolute, and through no link
	// inPlace says that the target has an owner whom this user cannot give a file, so a rename would take it from them.
	inPlace bool
}

var errAbandoned = errors.New("the run has ended")

// Create starts the file that is to be at path, with the owner and mode of any that is there.
// A private one is for its owner alone.
func (a *Staging) Create(path string, private bool) (*StagedFile, error) {
	target, err := followLinks(path)
	if err != nil {
		return nil, err
	}
	// A rename would also replace a file that is read-only.
	old, err := statWritable(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.abandoned {
		return nil, errAbandoned
	}
	allowed := fs.ModePerm
	if private {
		allowed = 0o700
	}
	temporary := filepath.Join(filepath.Dir(target), ".rdblens-"+rand.Text()[:12]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666&allowed)
	if err != nil {
		return nil, err
	}
	staged := &StagedFile{File: file, Target: target}
	if old != nil {
		_ = file.Chmod(old.Mode() & allowed) // some file systems have no modes
		staged.inPlace = errors.Is(copyOwner(file, old), fs.ErrPermission)
	}
	a.files = append(a.files, staged)
	return staged, nil
}

// Publish moves closed files into place. An interrupt waits for all of them.
func (a *Staging) Publish(files []*StagedFile) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.abandoned {
		return errAbandoned
	}
	for _, file := range files {
		if err := file.publish(); err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Target, cmp.Or(errors.Unwrap(err), err))
		}
		a.files = slices.DeleteFunc(a.files, func(f *StagedFile) bool { return f == file })
	}
	return nil
}

func (f *StagedFile) publish() error {
	if !f.inPlace {
		return os.Rename(f.Name(), f.Target)
	}
	src, err := os.Open(f.Name())
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.Create(f.Target)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return cmp.Or(err, dst.Sync(), dst.Close(), os.Remove(f.Name()))
}

// Abandon removes every file that is not published, and refuses more.
func (a *Staging) Abandon() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, file := range a.files {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
	a.files, a.abandoned = nil, true
}

func statWritable(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// followLinks returns the file that a write to path would reach, which need not exist yet.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		next, err := os.Readlink(path)
		if err != nil {
			return filepath.Abs(path)
		}
		path = next
		if !filepath.IsAbs(next) {
			path = folder + string(filepath.Separator) + next
		}
	}
	return "", errors.New("too many links")
}
