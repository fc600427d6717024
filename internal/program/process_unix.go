//go:build unix

package program

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate hands the pipes down, and gives the program a process group of its own so
// that Ctrl-C does not reach it. It returns what the program knows the pipes by.
func isolate(cmd *exec.Cmd, pipes ...*os.File) string {
	cmd.ExtraFiles = pipes
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return "3,4"
}

// confine returns a function that ends the program and whatever it started.
func confine(p *os.Process) func() {
	return func() {
		_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
		_ = p.Kill() // it may have left its group
	}
}
