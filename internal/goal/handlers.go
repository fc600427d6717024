package goal

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Handlers is a program that was started to serve its types that are written in Go. Its function does not run.
type Handlers interface {
	// Types lists those that the program registers.
	Types() []wire.Type
	// Call runs a handler, and may be used concurrently. When ctx ends the handler is told so, and has a
	// moment to answer. After an error the handler's outcome is unknown, unless the error wraps ErrNotCalled.
	Call(ctx context.Context, request wire.Handle) (*wire.Handled, error)
	// Ended reports whether the program has ended by itself.
	Ended() bool
	// Close ends the program, and returns the type of each call that it never answered. Nothing is printed afterwards.
	Close() (unanswered []string)
}

// OpenHandlers starts a program for its handlers. The context bounds the start only.
type OpenHandlers func(ctx context.Context, project, stack string, printed func(line string)) (Handlers, error)

// ErrNotCalled says that a call never reached its handler.
var ErrNotCalled = errors.New("the handler was not called")
