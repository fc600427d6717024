//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate hands the pipes down, and gives the program a process group of its own so
// that Ctrl-C does not reach it. It returns what the program knows the pipes by.
func Isolate(cmd *exec.Cmd, pipes ...*os.File) string {
	cmd.ExtraFiles = pipes
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return "3,4"
}

// Confine returns a function that ends the program and whatever it started.
func Confine(p *os.Process) func() {
	return func() {
		_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
		_ = p.Kill() // it may have left its group
	}
}

// Detach is Isolate for a process that must outlive this one, its process group and its terminal.
func Detach(cmd *exec.Cmd, pipes ...*os.File) string {
	names := Isolate(cmd, pipes...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return names
}

// Inherited opens a pipe that was handed down to this process, and keeps it from this one's own children.
func Inherited(handle uintptr) *os.File {
	syscall.CloseOnExec(int(handle))
	return os.NewFile(handle, "pipe")
}
