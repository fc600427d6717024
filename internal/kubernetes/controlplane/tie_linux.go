package controlplane

import (
	"os/exec"
	"syscall"
)

// startTied starts a child that dies with this process. Its own process group
// keeps Ctrl-C from reaching it while running steps finish.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() {}, cmd.Start()
}
