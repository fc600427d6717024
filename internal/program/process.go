package program

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/child"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Run runs the program in the project's folder, with this process's environment.
func (b *Binary) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	p, err := start(b.path, b.dir)
	if err != nil {
		return fmt.Errorf("starting the program: %w", err)
	}
	defer context.AfterFunc(ctx, p.kill)()
	drain := p.relayTo(monitor.Print)

	s := newSession(monitor, p.requests)
	if err = s.serve(ctx, info, p.messages); err != nil {
		p.kill()
	}
	<-p.exited
	_ = errors.Join(p.requests.Close(), p.messages.Close())
	s.out.Close()
	crashLine := drain()
	noteSecretKeys(b.dir, s.asked)
	monitor.Settings(goal.SettingUse{Asked: s.asked, Source: func() goal.SourceKeys { return SearchSource(b.dir) }})

	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, errCutShort), err == nil && !p.state.Success():
		return exitError(p.state, crashLine)
	case err == nil:
		s.export()
	}
	return err
}

func exitError(state *os.ProcessState, crashLine string) error {
	switch {
	case crashLine != "" && !state.Success():
		return &diag.Error{Cause: errors.New("the program crashed: " + crashLine), Next: "see the stack trace that it printed"}
	case !state.Exited():
		return &diag.Error{
			Cause: fmt.Errorf("the program was ended by a %s", state),
			Next:  "check that it has enough memory, then run the command again",
		}
	case state.Success():
		return &diag.Error{
			Cause: errors.New("the program exited with status 0 before it had finished"),
			Next:  "have main call purlin.Run, and return from the function instead of calling os.Exit",
		}
	}
	return &diag.Error{
		Cause: fmt.Errorf("the program exited with status %d", state.ExitCode()),
		Next:  "see what it printed; return an error from the function instead of calling os.Exit or log.Fatal",
	}
}

// relayTo starts relay. Once the program has exited, drain waits for its result.
func (p *process) relayTo(show func(line string)) (drain func() string) {
	crash := make(chan string, 1)
	go func() { crash <- relay(p.printed, show) }()
	return func() string {
		defer closeAll(p.printed)
		// A daemon that the program started may hold its output open for ever.
		defer time.AfterFunc(2*time.Second, func() { closeAll(p.printed) }).Stop()
		return <-crash
	}
}

// relay passes on what the program prints, and returns the line with which Go
// announced a crash, if it did.
func relay(printed io.Reader, show func(line string)) (crashLine string) {
	const longestLine = 1 << 20 // a longer one is passed on in pieces
	lines := bufio.NewScanner(printed)
	lines.Buffer(nil, longestLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		return bufio.ScanLines(data, atEOF || len(data) == longestLine)
	})
	for lines.Scan() {
		line := lines.Text()
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			crashLine = line
		}
		show(line)
	}
	return crashLine
}

// process is a running program, and our ends of its pipes.
type process struct {
	requests, messages, printed *os.File

	started *os.Process
	kill    func() // ends it and whatever it started
	exited  chan struct{}
	state   *os.ProcessState // set once exited is closed
}

func start(path, dir string) (*process, error) {
	theirRequests, requests, err1 := os.Pipe()
	messages, theirMessages, err2 := os.Pipe()
	printed, theirOutput, err3 := os.Pipe()
	defer closeAll(theirRequests, theirMessages, theirOutput)
	p := &process{requests: requests, messages: messages, printed: printed}

	cmd := exec.Command(path)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, theirOutput, theirOutput
	err := errors.Join(err1, err2, err3)
	if err == nil {
		cmd.Env = append(child.WithoutKeys(cmd.Environ()), wire.PipesVariable+"="+child.Isolate(cmd, theirRequests, theirMessages))
		err = p.launch(cmd)
	}
	if err != nil {
		closeAll(requests, messages, printed)
		return nil, err
	}
	return p, nil
}

func (p *process) launch(cmd *exec.Cmd) error {
	p.exited = make(chan struct{})
	started := make(chan error)
	go p.supervise(cmd, started)
	return <-started
}

func (p *process) supervise(cmd *exec.Cmd, started chan<- error) {
	// Linux ties the program's life to the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		started <- err
		return
	}
	p.started = cmd.Process
	p.kill = sync.OnceFunc(child.Confine(cmd.Process))
	started <- nil
	_ = cmd.Wait() // the state says all that the error would
	p.kill()
	p.state = cmd.ProcessState
	close(p.exited)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
