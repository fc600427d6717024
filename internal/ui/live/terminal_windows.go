package live

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesEscapes asks the console to obey escape sequences, which an old one cannot.
func takesEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

func inBackground(*os.File) bool { return false }
