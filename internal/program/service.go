package program

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/child"
)

const (
	serviceStartLimit = time.Minute
	maxHeldLines      = 100
)

// Service is a command that has printed the loopback port on which it listens, and runs until Close.
type Service struct {
	process *process
	port    chan string
	address string
	unwatch func()
	// output is the pipe that it prints to. A mark written there shows when all before it has been passed on.
	output  *os.File
	mark    string
	marked  chan struct{}
	drained func() string

	mu      sync.Mutex
	show    func(line string)
	held    []string // printed while nobody listened
	started bool
}

// Serve starts the command, with the environment that Run gives. The context bounds the start only.
func (c Command) Serve(ctx context.Context) (*Service, error) {
	printed, output, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &Service{
		process: &process{printed: printed}, output: output,
		port: make(chan string, 1), mark: rand.Text(), marked: make(chan struct{}, 1),
	}
	if err := s.process.launch(c.command(output)); err != nil {
		closeAll(printed, output)
		return nil, err
	}
	s.unwatch, s.drained = child.Watch(s.process.started), s.process.relayTo(s.take)
	select {
	case port := <-s.port:
		s.address = "127.0.0.1:" + port
		return s, nil
	case <-s.process.exited:
		err = fmt.Errorf("it ended before it named its port (%s)", s.process.state)
	case <-time.After(serviceStartLimit):
		err = errors.New("it named no port within a minute")
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	s.Close()
	if len(s.held) > 0 {
		err = fmt.Errorf("%w; it printed: %s", err, strings.Join(s.held, "\n"))
	}
	return nil, err
}

func (c Command) command(output *os.File) *exec.Cmd {
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, output, output
	cmd.Env = append(child.WithoutKeys(cmd.Environ()), c.Env...)
	child.Isolate(cmd)
	return cmd
}

// Address returns the gRPC target of the service.
func (s *Service) Address() string { return s.address }

func (s *Service) take(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started {
		if _, err := strconv.ParseUint(line, 10, 16); err == nil {
			s.started = true
			s.port <- line
			return
		}
	}
	line, isMarked := strings.CutSuffix(line, s.mark)
	switch {
	case isMarked && line == "":
	case s.show != nil:
		s.show(line)
	case len(s.held) < maxHeldLines:
		s.held = append(s.held, line)
	}
	if isMarked {
		s.show = nil
		s.marked <- struct{}{}
	}
}

// Relay passes on what the service prints, until stop has returned. That waits for all that was printed before it was called.
func (s *Service) Relay(show func(line string)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.held {
		show(line)
	}
	s.show, s.held = show, nil
	return func() {
		if _, err := s.output.WriteString(s.mark + "\n"); err == nil {
			<-s.marked
		}
	}
}

// Ended reports whether the process is gone.
func (s *Service) Ended() bool {
	select {
	case <-s.process.exited:
		return true
	default:
		return false
	}
}

// Close ends the service and whatever it started. It is called once.
func (s *Service) Close() {
	s.process.kill()
	<-s.process.exited
	s.unwatch()
	closeAll(s.output)
	s.drained()
}
