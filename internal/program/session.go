// Package program builds and runs users' Go programs, in a process of their own or
// inside this one, and turns what they send into calls on the engine's monitor. It
// trusts nothing that a program sends, and leaves no process behind.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// errCutShort says that the program's side closed before its last message.
var errCutShort = errors.New("the program ended before it had finished")

// The stages of a declared resource.
const (
	declared int32 = iota
	registered
	succeeded
	failed // or abandoned
)

// session is the engine's side of the protocol, for one run.
type session struct {
	monitor goal.Monitor
	out     *wire.Writer
	lookups sync.WaitGroup
	bulk    bulk

	isDeclared bool
	urns       []urn.URN
	stages     []atomic.Int32
	asked      map[string]bool // the settings that the program says it read
	exports    value.Object    // set once the program has finished and nothing failed
}

func newSession(monitor goal.Monitor, out io.Writer) *session {
	return &session{monitor: monitor, out: wire.NewWriter(out)}
}

// serve follows the program up to its last message.
func (s *session) serve(ctx context.Context, info goal.Info, in io.Reader) error {
	ctx, cancel := context.WithCancel(ctx)
	defer s.lookups.Wait()
	defer cancel()
	reader := wire.NewReader(in, wire.MaxMessage)
	for greeted := false; ctx.Err() == nil; greeted = true {
		var message wire.FromProgram
		err := reader.Read(&message)
		switch {
		case errors.Is(err, io.EOF):
			return errCutShort
		case err != nil:
			return violation(err.Error())
		case !greeted:
			err = s.greet(message.Hello, info)
		case message.Done != nil:
			return s.explainSealed(s.finish(message.Done), info)
		default:
			err = s.handle(ctx, message)
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// explainSealed says why a program failed when its secret settings could not be decrypted. They
// reach it as unknown, which an old runtime (one that reports no settings) cannot handle.
func (s *session) explainSealed(err error, info goal.Info) error {
	if err == nil || s.asked != nil || !info.Config.Value().HasUnknown() {
		return err
	}
	return errors.Join(err, &diag.Error{
		Cause: errors.New("cannot decrypt the stack's secret settings, and the project's runtime is too old to run without them"),
		Next:  "bring their key or passphrase here, or run `purlin sdk` to manage the resources that hold no secret",
	})
}

// export passes on the stack's outputs, unless a step failed.
func (s *session) export() {
	if s.exports != nil {
		s.monitor.Export(s.exports)
	}
}

func violation(what string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the program broke Purlin's protocol: %s", what),
		Next:  "run `purlin sdk` to restore the project's copy of the runtime",
	}
}

func (s *session) greet(hello *wire.Hello, info goal.Info) error {
	switch {
	case hello == nil || hello.Version < 1:
		return violation("it did not state its version")
	case hello.Version > wire.Version:
		return &diag.Error{
			Cause: fmt.Errorf("the project's runtime is newer than this purlin: it speaks protocol %d, and this purlin up to %d",
				hello.Version, wire.Version),
			Next: "upgrade purlin, or run `purlin sdk` to put this version's runtime in the project",
		}
	}
	s.out.Send(wire.FromEngine{Start: &wire.Start{Project: info.Project, Stack: info.Stack, Preview: info.Preview, Config: info.Config}})
	return nil
}

func (s *session) handle(ctx context.Context, message wire.FromProgram) error {
	switch {
	case message.Lookup != nil:
		s.lookups.Go(func() { s.lookup(ctx, message.Lookup) })
		return nil
	case message.Invoke != nil:
		return s.invoke(ctx, message.Invoke)
	case message.Conceal != nil:
		s.monitor.Conceal(message.Conceal.Secrets)
		s.out.Send(wire.FromEngine{Found: &wire.Found{Call: message.Conceal.Call}})
		return nil
	case message.Parse != nil:
		s.out.Send(wire.FromEngine{Found: s.parse(ctx, message.Parse)})
		return nil
	case message.Declare != nil && !s.isDeclared:
		return s.declare(message.Declare.URNs)
	case message.Register != nil:
		return s.register(message.Register)
	case message.Abandon != nil && s.advance(*message.Abandon, failed):
		s.monitor.Abandon(s.urns[*message.Abandon])
		return nil
	}
	return violation("a message is unknown or out of turn")
}

func (s *session) lookup(ctx context.Context, request *wire.Lookup) {
	outputs, err := s.monitor.Lookup(ctx, request.Token, request.ID, request.Settings)
	found := &wire.Found{Call: request.Call, Outputs: outputs, Missing: errors.Is(err, goal.ErrNotFound)}
	if err != nil {
		found.Error = err.Error()
		parts := diag.Parts(err)
		next := parts.Next
		parts.Next = ""
		found.Problems = []*wire.Problem{{Cause: parts.Error(), Next: next}}
	}
	s.out.Send(wire.FromEngine{Found: found})
}

func (s *session) declare(urns []urn.URN) error {
	seen := make(map[urn.URN]bool, len(urns))
	for _, u := range urns {
		if _, err := urn.Parse(string(u)); err != nil || seen[u] {
			return violation(fmt.Sprintf("%q is not a URN, or is declared twice", u))
		}
		seen[u] = true
	}
	s.isDeclared = true
	s.urns = urns
	s.stages = make([]atomic.Int32, len(urns))
	return s.monitor.Declare(urns)
}

// advance moves a resource on from being declared, and reports whether it could.
func (s *session) advance(position int, to int32) bool {
	return position >= 0 && position < len(s.urns) && s.stages[position].CompareAndSwap(declared, to)
}

func (s *session) register(r *wire.Register) error {
	if !s.advance(r.Resource, registered) {
		return violation("a resource is registered twice, or was never declared")
	}
	g, err := s.goal(r)
	if err != nil {
		return err
	}
	position, reads := r.Resource, r.Reads
	s.monitor.Register(g, func(result goal.Result) {
		if result.Failed {
			s.stages[position].Store(failed)
		} else {
			s.stages[position].Store(succeeded)
		}
		s.out.Send(wire.FromEngine{Result: &wire.Result{Resource: position, Failed: result.Failed, ID: result.ID, Outputs: pick(result, reads)}})
	})
	return nil
}

// goal turns a Register, which names other resources by position, into a goal, which has their URNs.
func (s *session) goal(r *wire.Register) (g goal.Goal, err error) {
	settled := func(position *int) urn.URN {
		if position == nil {
			return ""
		}
		if !s.hasSucceeded(*position) {
			err = violation("a resource is registered before one that it waits for")
			return ""
		}
		return s.urns[*position]
	}
	g = goal.Goal{
		URN: s.urns[r.Resource], Kind: goal.Kind(r.Kind), Source: r.Source, Inputs: s.bulk.restore(r.Inputs),
		Parent: settled(r.Parent), Provider: settled(r.Provider), Aliases: r.Aliases,
		Protect: r.Protect, RetainOnDelete: r.RetainOnDelete, Disposable: r.Disposable, DeleteBeforeReplace: r.DeleteBeforeReplace,
		IgnoreChanges: r.IgnoreChanges, ReplaceOnChanges: r.ReplaceOnChanges, Timeout: r.Timeout,
	}
	if g.Inputs == nil {
		g.Inputs = value.Object{}
	}
	if r.ID != nil {
		g.ID = *r.ID
	}
	for _, absence := range r.Absent {
		g.Absent = append(g.Absent, goal.Absence(absence))
	}
	for i := range r.Dependencies {
		g.Dependencies = append(g.Dependencies, settled(&r.Dependencies[i]))
	}
	switch g.Kind {
	case goal.Managed, goal.External, goal.Component, goal.Provider:
		return g, err
	}
	return g, violation(fmt.Sprintf("%q is not a kind of resource", r.Kind))
}

// pick returns the outputs that the program uses.
func pick(result goal.Result, reads []string) value.Object {
	if len(reads) == 0 {
		return nil
	}
	outputs := make(value.Object, len(reads))
	for _, key := range reads {
		if v, ok := result.Outputs[key]; ok {
			outputs[key] = v
		} else if result.Partial {
			outputs[key] = value.Unknown()
		}
	}
	return outputs
}

func (s *session) finish(done *wire.Done) error {
	s.asked = done.Settings
	var problems []error
	for _, p := range done.Problems {
		if p == nil {
			return violation("a problem is empty")
		}
		problems = append(problems, &diag.Error{Resource: p.Resource, Source: p.Source, Field: p.Field, Cause: errors.New(p.Cause), Next: p.Next})
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	var counts [failed + 1]int
	for i := range s.stages {
		counts[s.stages[i].Load()]++
	}
	if !s.isDeclared || counts[declared]+counts[registered] > 0 {
		return violation("it finished before its resources had")
	}
	if counts[failed] == 0 {
		s.exports = done.Exports.Clone()
	}
	return nil
}
