package testserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// The servers that the project is tested against.
const (
	Redis62  = "redis-6.2.6"
	Redis70  = "redis-7.0.12"
	Redis72  = "redis-7.2.11"
	Redis74  = "redis-7.4.7"
	Redis86  = "redis-8.6.2"
	Redis88  = "redis-8.8.0"
	Valkey90 = "valkey-9.0.3"
	Valkey91 = "valkey-9.1.0"
)

// Names lists upstream's builds, oldest first within Redis and within Valkey.
func Names() []string {
	return []string{Redis62, Redis70, Redis72, Redis74, Redis86, Redis88, Valkey90, Valkey91}
}

// CacheDir returns the folder that keeps servers and generated dumps between runs:
// $RDBLENS_CACHE, or rdblens in the user's cache folder.
func CacheDir() (string, error) {
	if dir := os.Getenv("RDBLENS_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("set RDBLENS_CACHE: %w", err)
	}
	return filepath.Join(dir, "rdblens"), nil
}

// Programs holds the paths of one server's executables.
type Programs struct {
	Server   string // redis-server
	CLI      string // redis-cli
	CheckRDB string // redis-check-rdb
}

// Install returns the programs of the named server. On first use it fetches them into the
// cache, from conda-forge or from Debian. Several processes may call it at once.
func Install(name string) (Programs, error) {
	known := slices.Concat(Names(), DebianNames())
	if !slices.Contains(known, name) {
		return Programs{}, fmt.Errorf("unknown server %q; known: %s", name, strings.Join(known, ", "))
	}
	cache, err := CacheDir()
	if err != nil {
		return Programs{}, err
	}
	if err := os.MkdirAll(filepath.Join(cache, "servers"), 0o755); err != nil {
		return Programs{}, err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(cache, "servers.lock")).Lock()
	if err != nil {
		return Programs{}, err
	}
	defer unlock()

	// Valkey's package has its programs under the Redis names too.
	prefix := filepath.Join(cache, "servers", name)
	programs := Programs{
		Server:   filepath.Join(prefix, "bin", "redis-server"),
		CLI:      filepath.Join(prefix, "bin", "redis-cli"),
		CheckRDB: filepath.Join(prefix, "bin", "redis-check-rdb"),
	}
	if _, err := os.Stat(programs.Server); err == nil {
		return programs, nil
	}
	install := installFromConda
	if slices.Contains(DebianNames(), name) {
		install = unpackDebian
	}
	if err := install(name, prefix); err != nil {
		return Programs{}, errors.Join(fmt.Errorf("install %s: %w", name, err), os.RemoveAll(prefix))
	}
	return programs, nil
}

func installFromConda(name, prefix string) error {
	product, version, _ := strings.Cut(name, "-")
	_, err := run("micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", product+"-server="+version)
	return err
}
