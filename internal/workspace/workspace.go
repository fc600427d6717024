// Package workspace wires one stack of a project to all that it runs with: its
// state store, settings, keys, schemas and providers, or their stand-ins in the
// sandbox. Each is opened at first need, and nothing here prints.
package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
)

// Folders of a project.
const (
	LocalDir  = ".purlin"     // what is never committed
	QuirksDir = quirks.Folder // its own quirk files
)

// Options choose a stack.
type Options struct {
	Dir, Stack string
	Sandbox    bool
	Getenv     func(string) string
	// Notice is told of anything that takes time.
	Notice func(string)
	// Debug, if set, is told of each HTTP exchange of the providers, less its secrets.
	Debug func(string)
	// Untouched is set by a caller that only looks, so that Open writes nothing.
	Untouched bool
	// Guest, if set, opens the project that Project.GuestFile describes.
	Guest func(*Workspace) (Guest, error)
	// Embedded, if set, is the project, and Dir and Sandbox are unset.
	Embedded *Embedded
}

// Workspace is an open stack.
type Workspace struct {
	Project *project.Project
	Stack   *engine.Stack
	Schemas func() (*gen.Schemas, error)
	// Force, if set before a run, takes conflicting fields for every Kubernetes resource.
	Force bool

	options  Options
	location state.Location
	guest    Guest        // nil unless the folder has one
	sandbox  *sandbox     // nil outside the sandbox
	note     *storeNote   // nil in the sandbox, and without a folder
	log      *httplog.Log // nil without Debug

	connections connections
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
	w := &Workspace{Project: found, options: options}
	w.Schemas = sync.OnceValues(w.openSchemas)
	if options.Sandbox {
		w.sandbox = &sandbox{workspace: w, ctx: ctx, dir: filepath.Join(found.Dir, LocalDir, "sandbox")}
	}
	w.Stack = &engine.Stack{
		Project: found.Name, Name: options.Stack, Keyring: secrets.NewKeyring(options.Getenv),
		NewBox: w.configBox, Config: w.openConfig, Packages: engine.PackagesOf(w.packages()), IsProviderSetting: w.isProviderSetting,
	}
	w.Stack.Keyring.Notice = options.Notice
	if options.Debug != nil {
		w.Stack.Scrubber = new(secrets.Scrubber)
		w.log = &httplog.Log{Print: options.Debug, Scrub: w.Stack.Scrubber.Scrub}
	}
	if err := w.chooseStore(); err != nil {
		return nil, err
	}
	w.wireNote()
	if options.Embedded == nil {
		w.Stack.SettingsFile = w.CheckSettingsFile
	}
	if err := w.openGuest(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Options returns what the workspace was opened with.
func (w *Workspace) Options() Options { return w.options }

// Close stops the sandbox and closes the store.
func (w *Workspace) Close() error {
	defer w.connections.close()
	var err error
	if w.sandbox != nil {
		err = w.sandbox.stop()
	}
	return errors.Join(err, w.Stack.Store.Close())
}
