package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Debian's packages of the servers, which link the system's jemalloc.
const (
	DebianRedis60  = "redis-6.0.16-debian"
	DebianRedis70  = "redis-7.0.15-debian"
	DebianRedis80  = "redis-8.0.2-debian"
	DebianValkey80 = "valkey-8.0.1-debian"
	DebianValkey81 = "valkey-8.1.1-debian"
)

// DebianNames lists Debian's servers, in the order of [Names].
func DebianNames() []string {
	return []string{DebianRedis60, DebianRedis70, DebianRedis80, DebianValkey80, DebianValkey81}
}

// debianSuites has, for each server, the suite of its package, and then any that holds its libraries.
var debianSuites = map[string][]string{
	DebianRedis60:  {"bullseye"},
	DebianRedis70:  {"bookworm"},
	DebianRedis80:  {"trixie"},
	DebianValkey80: {"bookworm-backports", "bookworm"},
	DebianValkey81: {"trixie"},
}

// unpackDebian unpacks a server's package, and all that it depends on, under prefix. Nothing is
// installed in the system, so no service starts, and a package of any suite runs on its own libraries.
func unpackDebian(name, prefix string) error {
	scratch, err := os.MkdirTemp("", "apt")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	product, _, _ := strings.Cut(name, "-")
	packages, err := downloadDebian(product+"-tools", debianSuites[name], scratch)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(prefix, "bin"), 0o755); err != nil {
		return err
	}
	root := filepath.Join(prefix, "root")
	for _, file := range packages {
		if _, err := run("dpkg-deb", "--extract", file, root); err != nil {
			return err
		}
	}
	return writeLaunchers(product, root, filepath.Join(prefix, "bin"))
}

// downloadDebian has apt fetch a package and its dependencies into dir, from the mirror that the system uses.
func downloadDebian(name string, suites []string, dir string) (files []string, err error) {
	mirrors, err := run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
	if err != nil {
		return nil, err
	}
	mirror, _, _ := strings.Cut(mirrors, "\n")
	if mirror == "" {
		return nil, fmt.Errorf("apt knows no mirror of Debian to take %s from; run apt-get update", name)
	}
	var sources []byte
	for _, suite := range suites {
		sources = fmt.Appendf(sources, "deb [target=Packages signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n", mirror, suite)
	}
	if err := os.WriteFile(filepath.Join(dir, "sources.list"), sources, 0o644); err != nil {
		return nil, err
	}
	private := []string{
		"-qq", "-o", "Dir::Etc::SourceList=" + filepath.Join(dir, "sources.list"), "-o", "Dir::Etc::SourceParts=-",
		"-o", "Dir::State=" + dir, "-o", "Dir::State::Status=" + os.DevNull, "-o", "Dir::Cache::Archives=" + dir,
	}
	if _, err := run("apt-get", append(private, "update")...); err != nil {
		return nil, err
	}
	if _, err := run("apt-get", append(private, "install", "--download-only", "--no-install-recommends", name+"/"+suites[0])...); err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.deb"))
}

// writeLaunchers writes scripts into bin that start the programs under root with that tree's own loader.
func writeLaunchers(product, root, bin string) error {
	loaders, _ := filepath.Glob(filepath.Join(root, "lib", "*-linux-gnu", "ld-linux*"))
	merged, _ := filepath.Glob(filepath.Join(root, "usr", "lib", "*-linux-gnu", "ld-linux*"))
	loaders = append(loaders, merged...)
	if len(loaders) == 0 {
		return fmt.Errorf("no dynamic loader under %s", root)
	}
	libraries := filepath.Base(filepath.Dir(loaders[0]))
	// One executable is both the checker and the server, by the name that it is run under.
	programs := filepath.Join(root, "usr", "bin", product)
	if err := os.Link(programs+"-check-rdb", programs+"-server"); err != nil {
		return err
	}
	for _, suffix := range []string{"-cli", "-check-rdb", "-server"} { // the last marks the install as whole
		script := fmt.Sprintf("#!/bin/sh\nexec %q --library-path %q %q \"$@\"\n", loaders[0],
			filepath.Join(root, "lib", libraries)+":"+filepath.Join(root, "usr", "lib", libraries), programs+suffix)
		if err := os.WriteFile(filepath.Join(bin, "redis"+suffix), []byte(script), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// run runs a program to its end, and returns what it printed.
func run(program string, args ...string) (string, error) {
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return string(output), nil
}
