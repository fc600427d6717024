//go:build unix

package postgrestest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// confine makes a command run in dir, and not as root, which PostgreSQL refuses.
func confine(cmd *exec.Cmd, dir string) error {
	cmd.Dir = dir
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(dir, nobody, nobody)
}
