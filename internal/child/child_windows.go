package child

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Isolate hands the pipes down, and gives the program a process group of its own so
// that Ctrl-C does not reach it. It returns what the program knows the pipes by.
func Isolate(cmd *exec.Cmd, pipes ...*os.File) string {
	var handles []syscall.Handle
	var names []string
	for _, pipe := range pipes {
		handle := syscall.Handle(pipe.Fd())
		handles = append(handles, handle)
		names = append(names, fmt.Sprint(handle))
		// If this fails, so does starting the program.
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, AdditionalInheritedHandles: handles}
	return strings.Join(names, ",")
}

// Confine returns a function that ends the program and whatever it started. They go in
// a job that ends when its handle closes, as it does when this process dies. Where no
// job can be had, the runtime still exits when its pipe closes.
func Confine(p *os.Process) func() {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() { _ = p.Kill() }
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = p.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() {
		_ = p.Kill()
		_ = windows.CloseHandle(job)
	}
}

// Detach is Isolate for a process that must outlive this one and its console.
func Detach(cmd *exec.Cmd, pipes ...*os.File) string {
	names := Isolate(cmd, pipes...)
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
	return names
}

// Inherited opens a pipe that was handed down to this process, and keeps it from this one's own children.
func Inherited(handle uintptr) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, "pipe")
}
