package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const (
	mainPackage   = "./cmd/rdblens"
	versionSymbol = "github.com/rdblens/rdblens/report/cli.version"
	allTargets    = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

// runDist builds the release archives and their checksums.
// The same source and Go version give the same bytes.
func runDist(string) error {
	version := pflag.String("version", "devel", "the `version` to stamp into the program and the names")
	dir := pflag.StringP("output", "o", "dist", "the `folder` to write to")
	targets := pflag.String("targets", allTargets, "the `systems` to build for")
	pflag.Parse()
	return release(*dir, *version, strings.Split(*targets, ","))
}

// release writes an archive for each target, and SHA256SUMS.
func release(dir, version string, targets []string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, text := range targets {
		goos, goarch, _ := strings.Cut(text, "/")
		name, archive, err := target{goos, goarch}.archive(version)
		if err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(dir, name))
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums.Bytes(), 0o644)
}

type target struct{ goos, goarch string }

func (t target) archive(version string) (name string, data []byte, err error) {
	executable, extension, pack := "rdblens", ".tar.gz", packTar
	if t.goos == "windows" {
		executable, extension, pack = "rdblens.exe", ".zip", packZip
	}
	binary, err := t.build(version)
	if err != nil {
		return "", nil, err
	}
	licences, err := t.licences()
	if err != nil {
		return "", nil, err
	}
	documents, err := documents()
	if err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{"rdblens", version, t.goos, t.goarch}, "-")
	data, err = pack(folder, append([]file{{executable, 0o755, binary}, {"THIRD-PARTY-LICENSES", 0o644, licences}}, documents...))
	return folder + extension, data, err
}

func (t target) build(version string) (binary []byte, err error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "rdblens")
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X "+versionSymbol+"="+version, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// licences gathers the terms of Go and of each module in the program, which ask to travel with it.
func (t target) licences() ([]byte, error) {
	const format = `{{if .Standard}}Go	{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}	{{.Module.Dir}}{{end}}`
	list, err := t.goCommand("list", "-deps", "-f", format, mainPackage)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(list))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		files, err := readFiles(os.DirFS(dir), "*[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*", "COPYING*", "NOTICE*")
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, f := range files {
			fmt.Fprintf(&all, "==== %s: %s\n\n%s\n", module, f.name, f.data)
		}
	}
	return all.Bytes(), nil
}

// documents are the manual, and the dump that its first command reads.
func documents() ([]file, error) {
	return readFiles(os.DirFS("."), "LICENSE", "*.md", "docs/*.*", "docs/schema/*", "testdata/shop.rdb")
}

func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch, "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(output), nil
}
