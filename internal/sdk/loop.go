package sdk

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// task is what becomes of a node in one run.
type task struct {
	node    *node
	waiters []*task
	pending int  // how many of the tasks that it waits for have not settled
	failed  bool // it failed, or something that it waits for did
	cell    cell // for a resource, its outputs
	id      value.Value
	reads   []string // the outputs of a resource that anything uses
	origins *origins
	absent  []wire.Absence // among the arguments of a call
}

// loop evaluates a graph on one goroutine, with no recursion along its edges.
type loop struct {
	ctx      *Context
	tasks    map[*node]*task
	ready    []*task
	calls    []*task // of data sources, in the order sent
	inFlight int     // resources and calls that are sent and have no result yet
	walks    int     // numbers the walks over origins
}

func newLoop(c *Context) *loop { return &loop{ctx: c, tasks: map[*node]*task{}} }

// add makes tasks for a node and all that it waits for.
func (l *loop) add(root *node) *task {
	var unlinked []*task
	taskFor := func(n *node) *task {
		if l.tasks[n] == nil {
			l.tasks[n] = &task{node: n}
			unlinked = append(unlinked, l.tasks[n])
		}
		return l.tasks[n]
	}
	first := taskFor(root)
	for len(unlinked) > 0 {
		t := unlinked[len(unlinked)-1]
		unlinked = unlinked[:len(unlinked)-1]
		t.node.eachInput(func(input Output) {
			if l.isForeign(input) {
				return
			}
			other := taskFor(input.node)
			other.waiters = append(other.waiters, t)
			t.pending++
			if input.isResourceField() && !slices.Contains(other.reads, input.key) {
				other.reads = append(other.reads, input.key)
			}
		})
		if t.pending == 0 {
			l.ready = append(l.ready, t)
		}
	}
	return first
}

func (l *loop) isForeign(o Output) bool { return o.node.owner != nil && o.node.owner != l.ctx }

// eachInput visits all that a node waits for.
func (n *node) eachInput(visit func(Output)) {
	for _, arg := range n.args {
		for _, h := range arg.holes {
			visit(h.Output)
		}
	}
	if r := n.resource; r != nil {
		for _, other := range append([]*Resource{r.parent, r.provider}, r.dependsOn...) {
			if other != nil {
				visit(other.URN())
			}
		}
	}
}

// run works until every task has settled or the engine has gone away.
func (l *loop) run() {
	for {
		for len(l.ready) > 0 && l.ctx.lifetime.Err() == nil {
			t := l.ready[0]
			l.ready = l.ready[1:]
			l.start(t)
		}
		if l.inFlight == 0 {
			return
		}
		results := l.ctx.results.Take()
		if results == nil {
			return
		}
		for _, result := range results {
			l.inFlight--
			l.settle(l.take(result))
		}
	}
}

// take stores a result, and returns its task.
func (l *loop) take(result *wire.Result) *task {
	if result.Call > 0 {
		return l.takeAnswer(result)
	}
	t := l.tasks[&l.ctx.resources[result.Resource].node]
	t.failed = result.Failed
	t.id = result.ID
	t.cell.value = result.Outputs.Value()
	return t
}

func (l *loop) start(t *task) {
	switch r := t.node.resource; {
	case r != nil && !t.failed && l.register(t):
		l.inFlight++
		return
	case r != nil:
		t.failed = true
		l.ctx.out.Send(wire.FromProgram{Abandon: &r.position})
	case t.failed:
	case t.node.call == nil:
		l.compute(t)
	case l.invoke(t):
		l.inFlight++
		return
	}
	l.settle(t)
}

func (l *loop) settle(t *task) {
	for _, waiter := range t.waiters {
		waiter.failed = waiter.failed || t.failed
		waiter.pending--
		if waiter.pending == 0 {
			l.ready = append(l.ready, waiter)
		}
	}
	t.waiters = nil
}

func (l *loop) read(o Output) cell {
	if l.isForeign(o) {
		return cell{flaw: &flaw{cause: "the Output belongs to another run of a program", next: "do not keep Outputs in package-level variables"}}
	}
	switch t := l.tasks[o.node]; {
	case o.node.resource == nil && o.node.call == nil:
		return t.cell
	case o.key == idKey:
		return cell{value: t.id}.secretIf(false)
	case o.key == urnKey:
		return cell{value: value.String(string(o.node.resource.urn))}
	default:
		return t.cell.part(t.cell.value.Fields()[o.key])
	}
}

func (l *loop) args(n *node) []cell {
	args := make([]cell, len(n.args))
	for i, arg := range n.args {
		args[i] = arg.fill(l.read)
	}
	return args
}

func (l *loop) compute(t *task) {
	args := l.args(t.node)
	t.origins = l.originsOf(t.node)
	err := l.ctx.guard(func() (err error) {
		if t.node.callback {
			if err := l.conceal(args); err != nil {
				return err
			}
		}
		t.cell, err = t.node.compute(args)
		return err
	})
	if t.node.unconcealed {
		l.ctx.out.Send(wire.FromProgram{Conceal: &wire.Conceal{Secrets: t.cell.value}}) // nothing waits for the answer
	}
	if err == nil {
		return
	}
	t.failed = true
	problem, isNew := l.ctx.describe(err)
	if !isNew {
		return
	}
	if problem.Source == "" {
		problem.Source = l.ctx.source(t.node.site)
	}
	if !t.node.callback { // the problem may quote its arguments; a callback's are concealed already
		if err := l.conceal(args); err != nil {
			problem.Cause = err.Error()
		}
	}
	_ = l.ctx.report(problem)
}

// describe turns an error of the user's code into a problem, unless it only hands
// back one that is reported already.
func (c *Context) describe(err error) (problem *wire.Problem, isNew bool) {
	if errors.As(err, &problem) && slices.Contains(c.reported(), problem) {
		return problem, false
	}
	switch err := err.(type) { //nolint:errorlint // a wrapped one must keep its wrapper's words
	case *wire.Problem:
		return err, true
	case *flaw:
		return err.problem(), true
	case aborted:
		problem, _ = c.describe(err.error)
		if problem.Source == "" {
			problem.Source = c.source(err.site)
		}
		return problem, true
	}
	return &wire.Problem{Cause: err.Error()}, true
}

// register sends a resource's goal, and reports whether it could.
func (l *loop) register(t *task) bool {
	r, args := t.node.resource, l.args(t.node)
	inputs, id := args[0], args[1]
	id.flaw = id.flaw.under(value.Key("id"))
	if id.flaw == nil && r.kind == wire.External && id.value.IsZero() {
		id.flaw = emptyID()
		if given := t.node.args[1]; id.isAbsent() && isPlaceholder(given.tree) {
			id.flaw.cause += ", because " + l.nameOf(given.holes[0].Output) + " is absent"
		}
	}
	for _, f := range []*flaw{inputs.flaw, id.flaw} {
		if f != nil {
			_ = l.ctx.report(r.problem(f))
			return false
		}
	}
	goal := &wire.Register{
		Resource: r.position, Kind: r.kind, Source: r.place(), Inputs: annotate(inputs.value, r.directives).Fields(),
		Dependencies: l.dependencies(r), Aliases: r.aliases, Lifecycle: r.lifecycle, Reads: t.reads, Absent: l.absences(inputs.gaps),
	}
	if !id.isAbsent() {
		goal.ID = new(id.value)
	}
	if r.parent != nil {
		goal.Parent = &r.parent.position
	}
	if r.provider != nil {
		goal.Provider = &r.provider.position
	}
	if r.kind != wire.Provider { // a lookup may still need a provider's settings
		t.node.args = nil
	}
	l.ctx.out.Send(wire.FromProgram{Register: goal})
	return true
}
