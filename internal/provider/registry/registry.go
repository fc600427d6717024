// Package registry describes a package of resource types to the rest of Purlin. One Entry
// gives all that the generator, a run, explain, doctor and the sandbox need to know, so
// none of them asks which cloud it has. The entries live with their providers, and
// package builtin lists those that Purlin comes with.
package registry

import (
	"context"
	"io/fs"
	"net/http"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Entry is one package. Only Name and New are required. Making one does no I/O and reads
// no schema, since every command does it.
type Entry struct {
	// Name starts the tokens of its types.
	Name string
	// New is called once for an open stack, when it turns out to use the package.
	New func(Env) (provider.Factory, error)

	// Version is set for a provider that is released apart from Purlin. A saved plan holds for that version only.
	Version func() string
	// Prepare, if set, is called beside the build of a program that may use the package, to do ahead what takes time.
	// It returns, at the latest, when the context ends.
	Prepare func(context.Context)

	Types    Types
	Settings Settings
	Explain  Explain
	Doctor   *Doctor
	Sandbox  Sandbox
	// Survey is set if the package can find what exists.
	Survey *Survey
	// References, if set, tells an adoption which inputs of an object name others. Otherwise they are matched by value. It does no I/O.
	References func(provider.Object) []Reference
	// Transfer is for a move of resources to another stack.
	Transfer Transfer
	// Dialect translates for programs on Pulumi's SDK.
	Dialect func(Env) dialect.Dialect
	// Members is set in place of New if each module of the package is a provider of its own. It is
	// called for every open stack, so it does no more than list those that the project has added.
	Members func(env Env, others Registry) Members
}

// Registry finds the entry of a package.
type Registry struct {
	// Listed are the packages that are known in advance. They are the ones that a search
	// covers, and whose names are known well enough to catch a misspelled config key.
	Listed []*Entry
	// Resolve, if set, is asked for any other package. It returns nil if there is none.
	Resolve func(name string) *Entry
	// Plugins, if set, serves the packages that Find does not know. It is called once for an open stack, and does no I/O.
	Plugins func(Env) Plugins
}

// Plugins are the packages that another tool's plugins serve. Any name may be one, so none of them claims a config key.
type Plugins struct {
	Entry   func(name string) *Entry
	Dialect dialect.Dialect
	// Examine is doctor's check of a package, given its objects in state.
	Examine func(ctx context.Context, name string, objects []provider.Stored) (Health, error)
}

// Find returns a package's entry, or nil.
func (r Registry) Find(name string) *Entry {
	for _, entry := range r.Listed {
		if entry.Name == name {
			return entry
		}
	}
	if r.Resolve == nil {
		return nil
	}
	return r.Resolve(name)
}

// Project says where a project's own files are. The zero Project has none.
type Project struct {
	Dir string
	// FS holds them if the project has no folder.
	FS fs.FS
	// Libraries, if set, finds the project's libraries at first need.
	Libraries func() ([]Library, error)
}

// Env is what an open stack lends to one package.
type Env struct {
	Project Project
	Schemas schema.Source
	Getenv  func(string) string
	// Log, if set, is to be told of each HTTP exchange.
	Log *httplog.Log
	// Transport is the stack's pool of connections.
	Transport http.RoundTripper
	// OnClose adds to what is done when the stack is closed.
	OnClose func(func() error)
	// Notice, if set, is told of anything that takes time.
	Notice func(string)
	// Force is set when the run may take fields that others manage.
	Force bool
	// StandIn is nil outside a sandbox. It returns the address of the package's stand-in,
	// which it starts at first need.
	StandIn func(context.Context) (string, error)
	// CheckHarmless fails in a sandbox, unless the project has declared the named provider or type harmless.
	CheckHarmless func(name string) error
	// Handlers starts the project's program for the types that it writes in Go.
	Handlers goal.OpenHandlers
	// Outputs reads those of another stack in the same state.
	Outputs func(ctx context.Context, project, stack string) (value.Object, error)
}

// InSandbox reports whether nothing real may be reached.
func (e Env) InSandbox() bool { return e.StandIn != nil }
