//go:build !windows

package spool

import (
	"errors"
	"os"
)

// createTemp creates a private file that has no name, so that it goes however the process ends.
func createTemp() (*os.File, error) {
	f, err := os.CreateTemp("", "rdblens-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
