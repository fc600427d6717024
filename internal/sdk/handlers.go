package sdk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"sync"
	"syscall"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// ErrUnsure is purlin.ErrUnsure.
var ErrUnsure = errors.New("the outcome is unknown")

// writesUnderWay holds, by token, a channel that is closed when that write's handler has returned.
// Inside the engine's process a handler can outlive its run, and the next run must not overtake it.
var writesUnderWay sync.Map

// serveHandlers answers calls until the engine closes its end.
func serveHandlers(stack wire.Open, in *wire.Reader, out *wire.Writer) {
	out.Send(wire.FromHandlers{Types: describeTypes()})
	lifetime, end := context.WithCancel(context.Background())
	defer end()
	places := &Context{dir: workingDir()}
	var cancels sync.Map // by call
	for {
		var message wire.ToHandlers
		if in.Read(&message) != nil {
			return
		}
		if message.Cancel != nil {
			if cancel, running := cancels.Load(*message.Cancel); running {
				cancel.(context.CancelFunc)()
			}
		}
		request := message.Handle
		if request == nil {
			continue
		}
		ctx, cancel := context.WithCancel(lifetime)
		cancels.Store(request.Call, cancel)
		call := &Call{Context: ctx, about: About{stack.Project, stack.Stack, request.Name, request.Token}}
		go definedType(request.Type).handle(places, call, request, func(reply *wire.Handled) {
			cancels.Delete(request.Call)
			cancel()
			out.Send(wire.FromHandlers{Handled: reply})
		})
	}
}

// handle runs one handler, and answers however that ends.
func (t *CustomType) handle(places *Context, call *Call, request *wire.Handle, answer func(*wire.Handled)) {
	reply := &wire.Handled{Call: request.Call, Outcome: wire.Unsure, Problem: &wire.Problem{Cause: "it ended its goroutine without returning"}}
	defer answer(reply)
	release, err := awaitTurn(call)
	if err != nil {
		reply.Problem.Cause = "an earlier try of this write is still running"
		return
	}
	defer release()

	var receiver reflect.Value
	returned := false
	err = places.guard(func() error {
		receiver, _ = t.decode(request.Fields) // a field whose Go type has changed starts empty
		old, _ := t.decode(request.Old)
		reply.Old, _ = t.encode(old.Elem())
		for _, pointer := range []reflect.Value{receiver, old} {
			if f := t.configure(pointer.Elem(), request.Settings); f != nil {
				returned = true
				return f
			}
		}
		err := t.Handlers[request.Method](call, receiver.Interface(), old.Interface())
		returned = true
		return err
	})
	// The fields count after an error too: they may hold the id, or a secret that the error repeats.
	unfit := places.guard(func() error {
		var f *flaw
		if reply.Fields, f = t.encode(receiver.Elem()); f != nil && request.Method != wire.Delete {
			return f
		}
		return nil
	})
	switch {
	case err != nil:
		reply.Problem, _ = places.describe(err)
		if returned {
			reply.Outcome = outcomeOf(call, request.Method, err)
		}
	case unfit != nil:
		reply.Problem, _ = places.describe(unfit)
	default:
		reply.Outcome, reply.Problem = wire.Succeeded, nil
	}
}

// awaitTurn returns once no other handler runs with the call's token.
func awaitTurn(call *Call) (release func(), err error) {
	if call.about.Token == "" {
		return func() {}, nil
	}
	done := make(chan struct{})
	for {
		earlier, busy := writesUnderWay.LoadOrStore(call.about.Token, done)
		if !busy {
			return func() {
				writesUnderWay.Delete(call.about.Token)
				close(done)
			}, nil
		}
		select {
		case <-earlier.(chan struct{}):
		case <-call.Done():
			return nil, call.Err()
		}
	}
}

// outcomeOf says what a handler's error means. An error that can strike after a request was sent leaves the outcome open.
func outcomeOf(ctx context.Context, method wire.Method, err error) wire.Outcome {
	lostReply := []error{ErrUnsure, context.Canceled, context.DeadlineExceeded, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE}
	var timeout interface{ Timeout() bool }
	switch {
	case ctx.Err() != nil, slices.ContainsFunc(lostReply, func(target error) bool { return errors.Is(err, target) }):
		return wire.Unsure
	case errors.As(err, &timeout) && timeout.Timeout():
		return wire.Unsure
	case errors.Is(err, NotFound{}):
		return wire.Missing
	case method == wire.Create && errors.Is(err, fs.ErrExist):
		return wire.Taken
	}
	return wire.Refused
}
