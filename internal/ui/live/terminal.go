package live

import (
	"os"

	"golang.org/x/term"
)

// Suits reports whether file is a terminal that can redraw, with a person watching.
// Some CI systems run a job on a terminal, and keep all that it writes as the log.
func Suits(file *os.File, getenv func(string) string) bool {
	ci := getenv("CI")
	return term.IsTerminal(int(file.Fd())) && getenv("TERM") != "dumb" && (ci == "" || ci == "false" || ci == "0") && takesEscapes(file)
}

// SizeOf returns the room for a frame on a terminal now. A job in the background has none.
func SizeOf(file *os.File) Size {
	if inBackground(file) {
		return Size{}
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 || height == 0 {
		return Size{80, 24}
	}
	return Size{width, height}
}
