package controlplane

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// server is one child process.
type server struct {
	name, log string
	cmd       *exec.Cmd
	done      chan struct{}
}

// exitError says that a server ended by itself.
type exitError struct{ name, state, lastWords string }

func (e *exitError) Error() string {
	return fmt.Sprintf("%s ended early (%s):\n%s", e.name, e.state, e.lastWords)
}

func startServer(name, program string, args []string, logPath string) (*server, error) {
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	// The user's proxies and ETCD_* settings must not reach the servers. Older
	// releases of etcd ask for consent to run on anything but amd64.
	cmd.Env = []string{"ETCD_UNSUPPORTED_ARCH=" + runtime.GOARCH}

	s := &server{name: name, log: logPath, cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(s.done)
		// Linux ties a child to the thread that started it, so the thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		release, err := startTied(cmd)
		if started <- err; err == nil {
			_ = cmd.Wait() // exited reports the state
			release()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	return s, nil
}

// exited returns nil while the server runs.
func (s *server) exited() error {
	select {
	case <-s.done:
		log, _ := os.ReadFile(s.log) // without a log the exit state must do
		return &exitError{s.name, s.cmd.ProcessState.String(), lastLines(log)}
	default:
		return nil
	}
}

func (s *server) kill() {
	_ = s.cmd.Process.Kill() // fails only if it has ended already
	<-s.done
}

func lastLines(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}
