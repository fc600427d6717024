// Package internal holds the source of the packages below it, for `purlin sdk --full`.
// It is a package apart so that an edit to the engine does not rebuild every program.
// Package project picks what to copy.
package internal

import "embed"

// Source returns the source and its embedded data, by paths from this folder.
func Source() embed.FS { return source }

// A pattern cannot exclude, so the tests come too. That costs about a megabyte, and no new
// folder or data file can be forgotten. The linker keeps one copy of equal files, so data
// that its own package embeds costs nothing more.
//
//go:embed *
var source embed.FS
