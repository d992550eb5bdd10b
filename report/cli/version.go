package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

func versionLine() string {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = build.Main.Version
	}
	return fmt.Sprintf("rdblens %s %s %s/%s\n", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
