//go:build unix && !linux

package controlplane

import (
	"os/exec"
	"syscall"
)

// startTied starts a child that dies with this process. These systems have no
// parent-death signal, so a shell leads the child's process group, and kills the
// group when the pipe that only this process holds is closed.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", "read line; kill -9 0")
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	release = func() {
		lifeline.Close()
		_ = watcher.Wait() // it kills itself with its group
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watcher.Process.Pid}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
