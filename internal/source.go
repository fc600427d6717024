// Package internal holds the source of the packages below it, for `purlin sdk --full`.
// It is a package apart so that an edit to the engine does not rebuild every program.
// Package project picks what to copy, and its tests fail if anything is missing here.
package internal

import "embed"

// Source returns the source and its embedded data, by paths from this folder.
func Source() embed.FS { return source }

// A pattern cannot exclude, so the endings below stand for "not _test.go". The linker
// keeps one copy of equal files, so data that its own package embeds costs nothing more.
//
//go:embed */*[^t].go */*[^s]t.go */*[^_]????.go */????.go
//go:embed */*/*[^t].go */*/*[^s]t.go */*/*[^_]????.go */*/????.go
//go:embed */*/*/*[^t].go */*/*/*[^s]t.go */*/*/*[^_]????.go */*/*/????.go
//go:embed project/*.txt google/emulator/rules/data google/quirks/data google/quirks/*.yaml kubernetes/*.yaml
//go:embed schema/catalog/catalog.zip schema/discovery/*.yaml
var source embed.FS
