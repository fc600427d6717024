// Package workspace wires one stack of a project to all that it runs with: its
// state store, settings, keys, schemas and providers, or their stand-ins in the
// sandbox. Each is opened at first need, and nothing here prints. It knows no cloud:
// what differs between packages comes from their registry entries.
package workspace

import (
	"context"
	"errors"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/library"
	"github.com/purlin-iac/purlin/internal/project"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/revision"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
)

// Folders of a project.
const (
	LocalDir  = ".purlin" // what is never committed
	QuirksDir = "quirks"  // its own rule files
)

// Options choose a stack, and say how it is to be run.
type Options struct {
	Dir, Stack string
	Packages   registry.Registry
	// Sandbox runs a separate stack on stand-ins, which the workspace starts.
	Sandbox bool
	Getenv  func(string) string
	// State, if set, is where the stack is stored. It outranks PURLIN_STATE and purlin.yaml.
	State string
	// Keyring, if set, takes the place of the one that the environment describes.
	Keyring *secrets.Keyring
	Run     RunOptions
	// PolicyDirs are folders of rules that are imposed on the project. A relative one starts at Dir.
	PolicyDirs []string

	// Notice, if set, is told of anything that takes time.
	Notice func(string)
	// Debug, if set, is told of each HTTP exchange of the providers, less its secrets.
	Debug func(string)
	// Untouched is set by a caller that only looks, so that Open writes nothing.
	Untouched bool
	// OpenForeign, if set, opens the project that Project.PulumiFile describes.
	OpenForeign func(Host) (ForeignProject, error)
	// Embedded, if set, is the project, and Dir and Sandbox are unset.
	Embedded *Embedded
}

// RunOptions hold for every run of a workspace.
type RunOptions struct {
	Parallel int
	// LockTimeout bounds the wait for another run of the stack, and for another user of the sandbox.
	LockTimeout time.Duration
	Events      func(engine.Event)
	// Force, if set, reports whether providers may take fields that others manage. It is asked
	// when a package is first used, since a saved plan decides it, and that needs the stack's keys.
	Force func() bool
}

// Workspace is an open stack. It is complete when Open returns, and callers set none of its fields.
type Workspace struct {
	Project *project.Project
	Stack   *engine.Stack
	Schemas func() (*gen.Schemas, error)

	Settings *Settings
	Keys     *Keys
	Store    *Store
	Stacks   *Stacks
	Packages *Packages

	foreign   ForeignProject // nil unless the folder has one
	libraries func() ([]registry.Library, error)
	// program is the last that was handed out.
	program atomic.Pointer[Program]
}

// Open opens a stack of the project that holds options.Dir.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	if err := state.CheckName(options.Stack); err != nil {
		return nil, err
	}
	found, err := options.findProject()
	if err != nil {
		return nil, err
	}
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	w := &Workspace{Project: found, Stack: options.newStack(found.Name)}
	w.libraries = library.Once(ctx, found, gomodule.Options{Notice: options.Notice})
	w.Schemas = sync.OnceValues(func() (*gen.Schemas, error) { return w.openSchemas(options) })

	files := settingsFiles{projectDir: found.Dir, stack: options.Stack}
	if options.Sandbox {
		files.sandboxDir = sandboxDir(found.Dir)
	}
	network := newNetwork(options.Debug, w.Stack.Scrubber)
	w.Stack.Keyring.KMS = newKMS(ctx, options, network)
	w.Store, err = newStore(options, found, w.Stack, network)
	if err != nil {
		return nil, err
	}
	w.Packages = newPackages(ctx, options, found, w.Schemas, w.libraries, network, w.Store.outputsOf)
	w.Packages.shared.Handlers = w.openHandlers
	w.foreign, err = openForeign(options, found, w.Stack, w.Packages)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.Keys = &Keys{stack: w.Stack, files: files, notice: options.Notice}
	w.Settings = &Settings{
		project: found, files: files, embedded: options.Embedded, foreign: w.foreign,
		keyring: w.Stack.Keyring, keys: w.Keys, packages: w.Packages,
	}
	w.Stacks = &Stacks{project: found, stack: w.Stack, store: w.Store, sandboxDir: files.sandboxDir, foreign: w.foreign}
	w.wireEngine()
	w.Stack.Policies = func(ctx context.Context) (engine.Policies, error) { return w.loadPolicies(ctx, options) }
	return w, nil
}

// openSchemas returns those of the project and of its libraries.
func (w *Workspace) openSchemas(options Options) (*gen.Schemas, error) {
	libraries, err := w.libraries()
	if err != nil {
		return nil, err
	}
	schemas, err := options.openSchemas(w.Project)
	if err != nil {
		return nil, err
	}
	return schemas, schemas.Include(libraries)
}

// newStack returns as much of the engine's stack as the options give.
func (o Options) newStack(project string) *engine.Stack {
	stack := &engine.Stack{
		Project: project, Name: o.Stack, Keyring: o.Keyring,
		Parallel: o.Run.Parallel, LockTimeout: o.Run.LockTimeout, Events: o.Run.Events,
	}
	if stack.Keyring == nil {
		stack.Keyring = secrets.NewKeyring(o.Getenv)
		stack.Keyring.Notice = o.Notice
	}
	if o.Debug != nil {
		stack.Scrubber = new(secrets.Scrubber)
	}
	return stack
}

// wireEngine has the engine call on the workspace's parts.
func (w *Workspace) wireEngine() {
	w.Stack.NewBox = w.Keys.configBox
	w.Stack.Config = w.Settings.open
	w.Stack.IsProviderSetting = w.Packages.isProviderSetting
	if w.foreign != nil && w.Project.PulumiOnly {
		w.Stack.Advise = w.foreign.Advise
	}
	w.Stack.Packages = func(name string) (engine.Package, error) {
		pkg, err := w.Packages.forEngine(name)
		if err == nil && w.foreign != nil {
			pkg.New = w.Settings.withSharedChecked(name, withForeignSettings(w.foreign, name, pkg.New))
		}
		return pkg, err
	}
	if w.Settings.embedded == nil {
		w.Stack.SettingsFile = w.Settings.CheckFile
		w.Stack.Inherited = w.Settings.OfProject().Inherited
		w.Stack.Revision = func(ctx context.Context) state.Revision { return revision.Of(ctx, w.Project.Dir) }
	}
	if note := w.Store.note; note != nil {
		w.Stack.Admit = note.admit
		w.Stack.BeforeApply = func() error {
			w.Store.Note()
			return nil
		}
	}
}

// Close stops the sandbox, and closes the store and all connections.
func (w *Workspace) Close() error {
	defer w.Store.network.pool.CloseIdleConnections()
	return errors.Join(w.Packages.close(), w.Stack.Store.Close())
}
