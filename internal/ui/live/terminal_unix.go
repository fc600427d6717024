//go:build unix

package live

import (
	"os"

	"golang.org/x/sys/unix"
)

func takesEscapes(*os.File) bool { return true }

func inBackground(file *os.File) bool {
	front, err := unix.IoctlGetInt(int(file.Fd()), unix.TIOCGPGRP)
	return err == nil && front != unix.Getpgrp()
}
