package sdk

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"syscall"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Main serves the engine that started this process, and ends the process if that
// engine goes away.
func Main(program func(*Context) error) {
	var in, out uintptr
	if _, err := fmt.Sscanf(os.Getenv(wire.PipesVariable), "%d,%d", &in, &out); err != nil {
		fmt.Fprintln(os.Stderr, "This is a Purlin program: run it with `purlin up`, or see its plan with `purlin preview`.")
		os.Exit(1)
	}
	isProgram.Store(true)
	// Processes that the program starts must neither hold the pipes nor be told of them.
	_ = os.Unsetenv(wire.PipesVariable)
	withHandle(syscall.CloseOnExec, in)
	withHandle(syscall.CloseOnExec, out)
	alone := func(c *Context) error {
		processRun.Store(c)
		return program(c)
	}
	if !Serve(os.NewFile(in, "engine"), os.NewFile(out, "engine"), alone, func() { os.Exit(1) }) {
		os.Exit(1)
	}
}

// withHandle bridges the types that systems have for an open file.
func withHandle[H ~int | ~uintptr](call func(H), handle uintptr) { call(H(handle)) }

// Serve runs a program once for the engine at the other end of the pipes, and reports
// whether the program did nothing wrong. Orphaned is called, whatever the program is
// doing, when the engine closes its end.
func Serve(in io.Reader, out io.Writer, program func(*Context) error, orphaned func()) bool {
	writer, reader := wire.NewWriter(out), wire.NewReader(in, wire.MaxMessage)
	defer writer.Close()
	writer.Send(wire.FromProgram{Hello: &wire.Hello{Version: wire.Version}})
	var first struct {
		wire.FromEngine
		wire.ToHandlers
	}
	err := reader.Read(&first)
	if err == nil && first.Open != nil {
		serveHandlers(*first.Open, reader, writer)
		orphaned()
		return true
	}
	if err != nil || first.Start == nil {
		return false
	}
	lifetime, end := context.WithCancel(context.Background())
	defer end()
	c := &Context{
		start: *first.Start, lifetime: lifetime, out: writer, results: wire.NewQueue[*wire.Result](),
		byURN: map[urn.URN]*Resource{}, exports: map[string]*node{}, lookups: map[int]chan *wire.Found{}, settingsAsked: map[string]bool{},
	}
	c.dir = workingDir()
	c.noteHandlerSettings(describeTypes())
	go func() {
		c.listen(reader)
		orphaned()
		end()
		c.results.Close()
	}()
	defer c.enroll()()
	c.finish(c.run(program))
	return len(c.reported()) == 0
}

// finish tells the engine that the run is over. The engine reads nothing after the first such message.
func (c *Context) finish(exports value.Object) {
	c.out.Send(wire.FromProgram{Done: &wire.Done{Exports: exports, Problems: summarize(c.reported()), Settings: c.askedFor()}})
}

func (c *Context) listen(reader *wire.Reader) {
	for {
		var message wire.FromEngine
		switch err := reader.Read(&message); {
		case err == io.EOF: //nolint:errorlint // Read returns it bare
			return
		case err != nil:
			fmt.Fprintln(os.Stderr, "purlin: the engine's reply cannot be read:", err)
			return
		case message.Result != nil:
			c.results.Put(message.Result)
		case message.Found != nil:
			c.answer(message.Found)
		}
	}
}

// run calls the program's function, then evaluates what it declared.
func (c *Context) run(program func(*Context) error) (exports value.Object) {
	err := c.guard(func() error { return program(c) })
	c.mu.Lock()
	c.closed, c.byURN = true, nil
	c.mu.Unlock()
	if err != nil {
		if problem, isNew := c.describe(err); isNew {
			_ = c.report(problem)
		}
	}
	if len(c.reported()) > 0 {
		return nil
	}

	l, urns := newLoop(c), make([]urn.URN, len(c.resources))
	for i, r := range c.resources {
		urns[i] = r.urn
		l.add(&r.node)
	}
	for _, n := range c.callbacks {
		l.add(n)
	}
	names := slices.Sorted(maps.Keys(c.exports))
	for _, name := range names {
		l.add(c.exports[name])
	}
	c.out.Send(wire.FromProgram{Declare: &wire.Declare{URNs: urns}})
	l.run()

	exports = value.Object{}
	for _, name := range names {
		maps.Copy(exports, l.tasks[c.exports[name]].cell.value.Fields())
	}
	return exports
}

// summarize drops repeats, and cuts short the flood that a mistake in a loop makes.
func summarize(problems []*wire.Problem) []*wire.Problem {
	const shown = 20
	var distinct []*wire.Problem
	seen := map[wire.Problem]bool{}
	for _, problem := range problems {
		if !seen[*problem] {
			seen[*problem] = true
			distinct = append(distinct, problem)
		}
	}
	if len(distinct) > shown {
		return append(distinct[:shown], &wire.Problem{Cause: fmt.Sprintf("and %d more problems", len(distinct)-shown)})
	}
	return distinct
}
