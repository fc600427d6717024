package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"regexp"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Store keeps the stacks of one project. It is safe for concurrent use, also from
// several processes.
type Store interface {
	// Stacks returns the stacks' names, sorted.
	Stacks(ctx context.Context) ([]string, error)
	// Load returns a consistent snapshot, or ErrNoStack. It needs no lock. A state
	// that is corrupt or of a newer format is refused and left as it is.
	Load(ctx context.Context, stack string) (*Snapshot, error)
	// History returns the stack's notes, oldest first.
	History(ctx context.Context, stack string) ([]Note, error)
	// TryLock takes the stack's lock, or returns a *LockedError at once. The stack
	// need not exist. The lock ends with its holder.
	TryLock(ctx context.Context, stack string, holder Holder) (Writer, error)
	Close() error
}

// Writer is the holder of a stack's lock. One goroutine uses it at a time.
type Writer interface {
	// Append applies entries in order, all or none, and returns once they are
	// durable. A new stack must be given its Meta. After Unlock it fails.
	Append(ctx context.Context, entries ...Entry) error
	// Drop removes the stack and its history.
	Drop(ctx context.Context) error
	Unlock() error
}

// ErrNoStack means that nothing was ever stored under the name.
var ErrNoStack = errors.New("the stack does not exist")

// ErrReadOnly is wrapped by the error of TryLock, Append or Drop when the store may
// be read but not written.
var ErrReadOnly = errors.New("no access to write the state")

// Holder says who has a lock.
type Holder struct {
	User    string    `json:"user"`
	PID     int       `json:"pid"`
	Command string    `json:"command"`
	Since   time.Time `json:"since"`
}

// NewHolder describes this process running a command.
func NewHolder(command string) Holder {
	name := "unknown"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	if host, err := os.Hostname(); err == nil {
		name += "@" + host
	}
	return Holder{User: name, PID: os.Getpid(), Command: command, Since: time.Now().UTC()}
}

// LockedError means that another run holds the lock. Holder is zero if unknown.
type LockedError struct {
	Stack  string
	Holder Holder
}

func (e *LockedError) Error() string {
	if e.Holder.User == "" {
		return fmt.Sprintf("stack %q is locked by another run", e.Stack)
	}
	return fmt.Sprintf("stack %q is locked by %s (%s, process %d, since %s)",
		e.Stack, e.Holder.User, e.Holder.Command, e.Holder.PID, e.Holder.Since.Format(time.RFC3339))
}

// NewerError means that a later release wrote the state.
type NewerError struct{ Format int }

func (e *NewerError) Error() string {
	return e.Unwrap().Error()
}

// Unwrap returns the same problem as a *diag.Error.
func (e *NewerError) Unwrap() error {
	cause := fmt.Errorf("the state has format %d, and this Purlin reads up to format %d; it was left untouched", e.Format, Format)
	return &diag.Error{Cause: cause, Next: "upgrade Purlin"}
}

// Corrupt returns the error for a state that cannot be read or breaks an invariant.
func Corrupt(where string, cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("the state in %s is damaged, and was left untouched: %w", where, cause),
		Next:  "restore it from a backup, or move it aside and run `purlin state import` with an export",
	}
}

// CheckName rejects a stack name that is unsafe in a file name, a URL or a URN.
func CheckName(stack string) error {
	if ok, _ := regexp.MatchString(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$`, stack); !ok {
		return &diag.Error{
			Cause: fmt.Errorf("%q is not a stack name", stack),
			Next:  "use up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit",
		}
	}
	return nil
}
