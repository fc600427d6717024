// Package version says which build of Purlin is running. It reads only what the
// toolchain put in the binary, and knows nothing of the stored formats' versions.
package version

import (
	"runtime"
	"runtime/debug"
)

// release is set by the linker for the archives, and never by code.
var release string

// Build describes a binary.
type Build struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
}

// Current returns the running build. Outside an archive its version is the one that
// the go command derived from the checkout, or else "devel".
func Current() Build {
	build := Build{Version: release, Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH}
	if build.Version != "" {
		return build
	}
	build.Version = "devel"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		build.Version = info.Main.Version
	}
	return build
}

func (b Build) String() string {
	return "purlin " + b.Version + " (" + b.Go + ", " + b.OS + "/" + b.Arch + ")"
}
