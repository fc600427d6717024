package child

import "syscall"

// dieWithParent covers the time before the runtime starts to watch its pipe.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
