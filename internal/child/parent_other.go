//go:build unix && !linux

package child

import "syscall"

// dieWithParent has no help from the kernel here; the runtime exits when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
