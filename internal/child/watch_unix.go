//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Watch sees to it that an isolated process and whatever it started end when this process does, even if that is killed.
// Release ends them too. On a machine with no shell it does nothing.
func Watch(p *os.Process) (release func()) {
	// The watcher joins the group and waits for the end of a pipe that only this process holds.
	watcher := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	watcher.Env, watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true, Pgid: p.Pid}
	pipe, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return func() {}
	}
	return func() {
		_ = pipe.Close()
		_ = watcher.Wait() // it is always killed
	}
}
