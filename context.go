package purlin

import (
	"context"

	"github.com/purlin-iac/purlin/internal/sdk"
)

// Run runs a program for the purlin command that started this process. Call it once,
// from main. If the program fails, the process exits.
func Run(program func(*Context) error) {
	sdk.Main(func(c *sdk.Context) error { return program((*Context)(c)) })
}

// Context is one run of a program. It is safe for concurrent use.
type Context sdk.Context

func (c *Context) core() *sdk.Context { return (*sdk.Context)(c) }

// Project returns the name of the Purlin project.
func (c *Context) Project() string { return c.core().Start().Project }

// Stack returns the name of the stack, such as "dev".
func (c *Context) Stack() string { return c.core().Start().Stack }

// Preview reports whether this run only makes a plan. What the program declares must
// not depend on it.
func (c *Context) Preview() bool { return c.core().Start().Preview }

// Context returns a context that is cancelled when the run ends, for the program's own calls.
func (c *Context) Context() context.Context { return c.core().Lifetime() }

// Export makes value an output of the stack. It takes what [Any] takes. To use a name
// twice fails the run.
func (c *Context) Export(name string, value any) { c.core().Export(name, value) }

// ErrNotFound is what the error of a generated Lookup function wraps when there is no such object.
var ErrNotFound error = sdk.NotFound{}
