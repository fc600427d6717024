//go:build unix

package sqlite

import "syscall"

func mayWrite(path string) bool {
	const write = 2
	return syscall.Access(path, write) == nil
}
