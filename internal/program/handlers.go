package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

const (
	// handlerGrace is how long a handler has to answer once its context has ended.
	handlerGrace = 2 * time.Second
	// startLimit bounds the way from a program's start to purlin.Run.
	startLimit = 2 * time.Minute
)

// Handlers starts the program once more, to serve its types. It is a goal.OpenHandlers.
func (b *Binary) Handlers(ctx context.Context, project, stack string, printed func(string)) (goal.Handlers, error) {
	p, err := start(b.path, b.dir)
	if err != nil {
		return nil, fmt.Errorf("starting the program: %w", err)
	}
	drain := p.relayTo(printed)
	end := sync.OnceValue(func() error {
		p.kill()
		<-p.exited
		closeAll(p.requests, p.messages)
		return exitError(p.state, drain())
	})
	return connect(ctx, wire.Open{Project: project, Stack: stack}, p.messages, p.requests, end)
}

// InlineHandlers serves the types that this process registers. It is a goal.OpenHandlers. What they print is not captured.
func InlineHandlers(ctx context.Context, project, stack string, _ func(string)) (goal.Handlers, error) {
	fromEngine, toProgram := io.Pipe()
	fromProgram, toEngine := io.Pipe()
	go func() {
		defer toEngine.Close()
		sdk.Serve(fromEngine, toEngine, nil, func() {})
	}()
	return connect(ctx, wire.Open{Project: project, Stack: stack}, fromProgram, toProgram, func() error {
		return errors.Join(toProgram.Close(), fromProgram.Close(), errCutShort)
	})
}

// handlers is the engine's side of a program that serves its types.
type handlers struct {
	types []wire.Type
	out   *wire.Writer
	// end ends the program, and says how it ended. It may be called any number of times.
	end func() error
	// over is closed once the program has ended, and failure is set.
	over    chan struct{}
	failure error

	mu    sync.Mutex
	calls int
	// waiting holds the calls that have no answer yet, given up or not.
	waiting map[int]pendingCall
}

type pendingCall struct {
	token  string
	method wire.Method
	reply  chan *wire.Handled
}

func connect(ctx context.Context, stack wire.Open, in io.Reader, out io.Writer, end func() error) (goal.Handlers, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, &diag.Error{
		Cause: fmt.Errorf("the program did not reach purlin.Run within %s", startLimit), Next: "look at what main and init do before it",
	})
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = end() })()
	reader := wire.NewReader(in, wire.MaxMessage)
	var first wire.FromProgram
	if reader.Read(&first) != nil {
		if ended := end(); ctx.Err() == nil {
			return nil, ended
		}
		return nil, context.Cause(ctx)
	}
	h := &handlers{out: wire.NewWriter(out), end: end, over: make(chan struct{}), waiting: map[int]pendingCall{}}
	h.out.Send(wire.ToHandlers{Open: &stack})
	var second wire.FromHandlers
	_ = reader.Read(&second) // an older runtime exits, and has no types
	h.types = second.Types
	go h.listen(reader)
	if ctx.Err() != nil {
		h.Close()
		return nil, context.Cause(ctx)
	}
	return h, nil
}

func (h *handlers) Types() []wire.Type { return h.types }

// listen hands out the answers until the program ends.
func (h *handlers) listen(reader *wire.Reader) {
	defer close(h.over)
	for {
		var message wire.FromHandlers
		err := reader.Read(&message)
		if errors.Is(err, io.EOF) {
			h.failure = h.blame(h.end())
			return
		}
		if err != nil || !h.deliver(message.Handled) {
			_ = h.end()
			h.failure = violation("a message is no answer to the call of a handler")
			return
		}
	}
}

func (h *handlers) deliver(reply *wire.Handled) bool {
	if reply == nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	call, expected := h.waiting[reply.Call]
	if expected {
		delete(h.waiting, reply.Call)
		call.reply <- reply
	}
	return expected
}

// blame adds to the program's end the handlers that were running. All calls share the error, so it is told once.
func (h *handlers) blame(ended error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	running := map[string]bool{}
	for _, call := range h.waiting {
		running[h.label(call)] = true
	}
	if len(running) == 0 {
		return ended
	}
	return &diag.Error{
		Cause: fmt.Errorf("%w, during %s", diag.Parts(ended).Cause, strings.Join(slices.Sorted(maps.Keys(running)), " and ")),
		Next:  "see what it printed; a handler must return its error, and neither call os.Exit or log.Fatal nor panic in a goroutine",
	}
}

func (h *handlers) label(call pendingCall) string {
	i := slices.IndexFunc(h.types, func(t wire.Type) bool { return t.Token == call.token })
	return h.types[i].Label(call.method)
}

func (h *handlers) Call(ctx context.Context, request wire.Handle) (*wire.Handled, error) {
	switch {
	case h.Ended():
		return nil, notCalled{h.failure}
	case ctx.Err() != nil:
		return nil, notCalled{context.Cause(ctx)}
	}
	call := pendingCall{request.Type, request.Method, make(chan *wire.Handled, 1)}
	h.mu.Lock()
	h.calls++
	request.Call = h.calls
	h.waiting[request.Call] = call
	h.mu.Unlock()
	h.out.Send(wire.ToHandlers{Handle: &request})

	var givenUp <-chan time.Time
	for done := ctx.Done(); ; {
		select {
		case reply := <-call.reply:
			return reply, nil
		case <-h.over:
			if len(call.reply) > 0 {
				return <-call.reply, nil
			}
			return nil, h.failure
		case <-done:
			h.out.Send(wire.ToHandlers{Cancel: &request.Call})
			done, givenUp = nil, time.After(handlerGrace)
		case <-givenUp:
			return nil, fmt.Errorf("%s did not return when it was told to stop: %w", h.label(call), ctx.Err())
		}
	}
}

func (h *handlers) Ended() bool {
	select {
	case <-h.over:
		return true
	default:
		return false
	}
}

func (h *handlers) Close() (unanswered []string) {
	_ = h.end() // it only says that the program was killed
	<-h.over
	h.out.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, call := range h.waiting {
		unanswered = append(unanswered, call.token)
	}
	return unanswered
}

// notCalled is an error that also matches goal.ErrNotCalled.
type notCalled struct{ error }

func (e notCalled) Unwrap() error      { return e.error }
func (notCalled) Is(target error) bool { return target == goal.ErrNotCalled }
