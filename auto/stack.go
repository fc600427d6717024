// Package auto previews, applies, refreshes and destroys stacks from inside a Go process.
// The engine and both providers are linked in: it needs no purlin or go command and no
// project folder, and it downloads nothing, prints nothing and handles no signal.
//
// [Project] and [Stack] are plain descriptions. Each call opens what it needs and has
// closed it again when it returns, so there is nothing to close, and any number of calls
// may run at once. Runs on one stack take turns through its lock, also with other
// processes and with the purlin command, which reads and writes the same state.
//
// # Cancellation
//
// Once a run's context ends it starts no new step. Steps that are under way get
// [Options.Grace] to finish and be saved. Any that take longer are left to the cloud, and
// the next run settles them from the journal, as it does after a crash. The run's error
// then matches the context's with [errors.Is].
package auto

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Project is what a group of stacks has in common. Name and State are required.
type Project struct {
	// Name is a part of every URN. It is the name in purlin.yaml.
	Name string
	// State is where the stacks are kept: the path of a SQLite file, or a sqlite://,
	// postgres:// or gs:// URL.
	State string
	// Files holds the project's gen and quirks folders, whose schemas and rules outrank
	// the built-in ones. Fill it with
	//
	//	//go:embed gen/*/*/*/purlin-schema.json
	//	var files embed.FS
	//
	// and add quirks and policies to that line if there are such folders, and
	// purlin.providers.json if the project has hosted providers.
	Files fs.FS
	// Policies are folders of rules that hold besides those in Files, as with the command's
	// --policies. Each must have a rule. The folders in PURLIN_POLICIES count too.
	Policies []fs.FS

	// Key is the age identity (AGE-SECRET-KEY-…) that encrypts secrets in state.
	// Passphrase does the same, at the price of a second and 256 MiB in each call that
	// meets a secret. If both are empty, PURLIN_KEY, PURLIN_KEY_FILE and
	// PURLIN_PASSPHRASE count. No key is ever made, or looked for in the home folder.
	Key, Passphrase string

	// Getenv stands in for os.Getenv for variables such as GOOGLE_PROJECT,
	// PURLIN_GOOGLE_ENDPOINT and KUBECONFIG.
	Getenv func(name string) string
	// Sandbox, if set, keeps the stacks away from anything real.
	Sandbox *Sandbox
}

// Stack is one deployment of a project. Its first Preview or Up makes it.
type Stack struct {
	Project Project
	// Name has up to 100 letters, digits, dots, hyphens and underscores.
	Name string
	// Program declares the resources, as the function given to [purlin.Run] does. It is
	// called more than once in a run, and a panic in it fails that run only. Refresh and
	// Destroy need it only if it gives credentials to an explicit provider.
	Program func(*purlin.Context) error
	// Config holds the settings of the program and the default providers, such as
	// "google:project", as `purlin config set` takes them. Secrets holds those that are
	// secret. No settings file is read or written.
	Config, Secrets map[string]string
}

// Stacks returns the names of the stacks in the project's state, sorted.
func (p Project) Stacks(ctx context.Context) (names []string, err error) {
	err = Stack{Project: p, Name: "any"}.open(ctx, workspace.RunOptions{}, func(w *workspace.Workspace) error {
		names, err = w.Stack.Store.Stacks(ctx)
		return err
	})
	return names, err
}

// Outputs returns what the program exported in the last Up. It takes no lock.
func (s Stack) Outputs(ctx context.Context) (outputs map[string]Value, err error) {
	err = s.open(ctx, workspace.RunOptions{}, func(w *workspace.Workspace) error {
		stored, err := w.Stack.Load(ctx)
		if err != nil {
			return err
		}
		opened, err := w.Stack.Keyring.Vault(stored.Envelope).Open(stored.Outputs)
		outputs = valuesOf(opened)
		return err
	})
	return outputs, err
}

// Resources returns the stack's cloud objects as state has them. It takes no lock and
// asks no cloud.
func (s Stack) Resources(ctx context.Context) (resources []Resource, err error) {
	err = s.open(ctx, workspace.RunOptions{}, func(w *workspace.Workspace) error {
		stored, err := w.Stack.Load(ctx)
		if err != nil {
			return err
		}
		stored, err = stored.Convert(w.Stack.Keyring.Vault(stored.Envelope).Open)
		if err != nil {
			return err
		}
		resources = resourcesOf(stored)
		return nil
	})
	return resources, err
}

// Remove drops the stack's state and history. It refuses a stack that still has
// resources, so call Destroy first.
func (s Stack) Remove(ctx context.Context) error {
	return s.open(ctx, workspace.RunOptions{LockTimeout: defaultLockTimeout}, func(w *workspace.Workspace) (err error) {
		writer, err := w.Stack.Lock(ctx, "stack rm", nil)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, writer.Unlock()) }()
		stored, err := w.Stack.Load(ctx)
		if err != nil {
			return err
		}
		if err := stored.CheckNoTransfer(s.Name); err != nil {
			return err
		}
		if !isEmpty(stored) {
			return &Error{Cause: fmt.Errorf("stack %q still has resources", s.Name), Next: "call Destroy first"}
		}
		return writer.Drop(ctx)
	})
}

// isEmpty counts an open intent as an object, since it may have made one.
func isEmpty(stored *state.Snapshot) bool {
	return len(resourcesOf(stored)) == 0 && len(stored.Intents) == 0
}
