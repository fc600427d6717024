// Package doctor checks what a stack needs in order to run, and says how to mend what it
// lacks. It only reads, starts no server, and answers within a time limit whatever a
// server does. It reaches a package's server by that package's own check, and only if
// the project uses it. It returns findings, and prints nothing.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Status is the verdict of one check.
type Status string

// The verdicts.
const (
	OK     Status = "ok"
	Note   Status = "note"   // worth knowing, and stops no run
	Broken Status = "broken" // the project needs it
)

// Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Options choose the stack to examine.
type Options struct {
	workspace.Options
	// Timeout bounds the whole examination. It is 20 seconds if zero.
	Timeout time.Duration

	// Transport, if set, stands in for the network.
	Transport http.RoundTripper
}

// exam is one run of the checks, with the facts that they share.
type exam struct {
	Options
	w       *workspace.Workspace // nil if it cannot be opened
	openErr error
	state   func() (*state.Snapshot, error)
	program func() (program, error)
}

// Run makes the checks at once, and returns their findings in a fixed order.
func Run(ctx context.Context, options Options) []Finding {
	options.Untouched, options.Timeout = true, cmp.Or(options.Timeout, 20*time.Second)
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	e := &exam{Options: options}
	e.w, e.openErr = workspace.Open(ctx, options.Options)
	if e.openErr == nil {
		defer e.close(ctx)
	}
	e.state = sync.OnceValues(func() (*state.Snapshot, error) { return e.loadState(ctx) })
	e.program = sync.OnceValues(func() (program, error) { return listProgram(ctx, e.w.Project) })

	checks := []check{
		{"go", e.checkGo}, {"project", e.checkProject}, {"runtime", e.inProject(e.checkRuntime)},
		{"state", e.inProject(e.checkState)}, {"secrets", e.inProject(e.checkSecrets)},
	}
	for _, entry := range e.packages() {
		if entry.Doctor != nil {
			checks = append(checks, check{entry.Doctor.Check, func(ctx context.Context) Finding { return e.checkPackage(ctx, entry) }})
		}
	}
	findings := make([]Finding, len(checks))
	var running sync.WaitGroup
	for i, c := range checks {
		running.Go(func() {
			findings[i] = c.run(ctx)
			findings[i].Check = c.name
		})
	}
	running.Wait()
	return slices.Concat(findings, e.checkPlugins(ctx), e.checkTools(ctx))
}

// close does not wait past the time limit for a store that is still connecting.
func (e *exam) close(ctx context.Context) {
	_, _ = bounded(ctx, func() (struct{}, error) { return struct{}{}, e.w.Close() }) // nothing was written
}

type check struct {
	name string
	run  func(context.Context) Finding
}

// inProject passes over a check that has no meaning without a project.
func (e *exam) inProject(run func(context.Context) Finding) func(context.Context) Finding {
	if e.w == nil {
		return func(context.Context) Finding { return note("not checked, as no project is open", "") }
	}
	return run
}

// outside reports whether the folder is in no project at all, as opposed to a broken one.
func (e *exam) outside() bool { return errors.Is(e.openErr, project.ErrNotFound) }

var errLate = errors.New("there was no answer in time")

// bounded gives up on work that does not heed its context, such as a credential plugin.
func bounded[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return *new(T), errLate
	}
}

func ok(format string, args ...any) Finding {
	return Finding{Status: OK, Message: fmt.Sprintf(format, args...)}
}

func note(message, next string) Finding { return Finding{Status: Note, Message: message, Next: next} }

// broken words an error. Its own next step, if it has one, outranks the given one.
func broken(err error, next string) Finding {
	var messages, steps []string
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		if parts.Next != "" {
			steps = append(steps, parts.Next)
		}
		parts.Next = ""
		messages = append(messages, parts.Error())
	}
	return Finding{Status: Broken, Message: strings.Join(messages, "\n"), Next: cmp.Or(strings.Join(steps, "; "), next)}
}
