//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// recipeFile matches a code block that opens with a comment naming a file.
var recipeFile = regexp.MustCompile("(?s)```\\w+\n((?:#!/bin/sh\n)?# (\\w+\\.\\w+).*?)```")

// TestRecipes runs testdata/recipes, with the files of docs/recipes.md in each script's folder.
// Programs in a script's bin folder stand in for those of the system.
func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, "testdata/recipes")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		for _, block := range recipeFile.FindAllSubmatch(page, -1) {
			if err := os.WriteFile(filepath.Join(env.WorkDir, string(block[2])), block[1], 0o666); err != nil {
				return err
			}
		}
		env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+env.Getenv("PATH"))
		return setup(env)
	}
	testscript.Run(t, params)
}
