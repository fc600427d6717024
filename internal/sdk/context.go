package sdk

import (
	"context"
	"sync"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Context is one run of a program. It is safe for concurrent use.
type Context struct {
	start    wire.Start
	dir      string
	lifetime context.Context // ends when the engine goes away
	out      *wire.Writer
	results  *wire.Queue[*wire.Result]

	mu        sync.Mutex
	closed    bool // the function has returned, so what follows no longer changes
	resources []*Resource
	byURN     map[urn.URN]*Resource
	names     nameIndex
	callbacks []*node
	exports   map[string]*node

	problems []*wire.Problem
	lookups  map[int]chan *wire.Found
	calls    int
	// settingsAsked is as wire.Done's Settings.
	settingsAsked map[string]bool
}

// Start returns what the engine said about the run.
func (c *Context) Start() wire.Start { return c.start }

// Lifetime returns a context that ends with the run.
func (c *Context) Lifetime() context.Context { return c.lifetime }

// report makes the run fail, whether or not the program heeds the error: a resource
// that silently went undeclared would be deleted.
func (c *Context) report(problem *wire.Problem) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.problems = append(c.problems, problem)
	return problem
}

func (c *Context) reported() []*wire.Problem {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.problems
}

func (c *Context) addCallback(n *node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.callbacks = append(c.callbacks, n)
	}
}

func tooLate() *flaw {
	return &flaw{
		cause: "this is declared inside a callback, or after the program's function returned, where no preview could show it",
		next:  "declare it in the function itself, and pass it Outputs",
	}
}

// Export adds a stack output.
func (c *Context) Export(name string, v any) {
	n := &node{site: callSite(2), args: []template{capture(map[string]any{name: v})}}
	n.compute = func(args []cell) (cell, error) {
		if args[0].flaw != nil {
			return cell{}, args[0].flaw
		}
		return args[0], nil
	}
	if f := c.addExport(name, n); f != nil {
		c.reportAt(n.site, "export ", f)
	}
}

func (c *Context) addExport(name string, n *node) *flaw {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch first := c.exports[name]; {
	case c.closed:
		return tooLate().under(value.Key(name))
	case name == "":
		return &flaw{value.Keys(name), "the name is empty", "name the output"}
	case first != nil:
		return &flaw{value.Keys(name), "this name is exported at " + c.source(first.site) + " too", "rename one of them"}
	}
	c.exports[name] = n
	return n.args[0].flaw
}

func (c *Context) reportAt(s site, fieldPrefix string, f *flaw) {
	problem := f.problem()
	problem.Source, problem.Field = c.source(s), fieldPrefix+problem.Field
	_ = c.report(problem)
}
