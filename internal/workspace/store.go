package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/postgres"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/value"
)

// remoteLockPoll spares a server that many runs are waiting on.
const remoteLockPoll = 2 * time.Second

// chooseStore gives the stack its store, which connects when it is first used.
func (w *Workspace) chooseStore() (err error) {
	w.hidePasswords(w.options.Getenv("PURLIN_STATE"))
	w.hidePasswords(w.Project.State)
	if w.sandbox != nil {
		w.location, err = state.ParseLocation("state.db", w.sandbox.dir)
	} else {
		w.location, err = w.realLocation()
	}
	if err != nil {
		return err
	}
	if w.location.Backend != state.SQLite {
		w.Stack.LockPoll = remoteLockPoll
	}
	w.Stack.Store = &lazyStore{
		open:   func(ctx context.Context) (state.Store, error) { return w.openStore(ctx, w.location, w.Project.Name) },
		absent: w.HasNoStore,
	}
	return nil
}

// realLocation says where the project's stacks have their state outside the sandbox.
func (w *Workspace) realLocation() (state.Location, error) {
	fromEnv := w.options.Getenv("PURLIN_STATE")
	at, err := state.ParseLocation(cmp.Or(fromEnv, w.Project.State, filepath.Join(LocalDir, "state.db")), w.Project.Dir)
	switch {
	case err == nil:
		return at, nil
	case fromEnv != "":
		return at, fmt.Errorf("PURLIN_STATE: %w", err)
	}
	return at, fmt.Errorf("state in purlin.yaml: %w", err)
}

// Location says where the stack's store is.
func (w *Workspace) Location() state.Location { return w.location }

// HasNoStore reports whether the store is a file that is yet to be made, as taking a lock would do.
func (w *Workspace) HasNoStore() bool {
	return w.location.Backend == state.SQLite && sqlite.IsAbsent(w.location.Address())
}

// hidePasswords keeps those of a state URL out of what a run shows, the program's own lines included.
func (w *Workspace) hidePasswords(location string) {
	for _, password := range state.Passwords(location) {
		w.Stack.Scrubber = cmp.Or(w.Stack.Scrubber, new(secrets.Scrubber))
		w.Stack.Scrubber.Learn(value.String(password).Secret())
	}
}

func (w *Workspace) openStore(ctx context.Context, at state.Location, project string) (state.Store, error) {
	switch at.Backend {
	case state.Postgres:
		return postgres.Open(ctx, at.Address(), project)
	case state.GCS:
		return w.openGCS(ctx, at.Address(), project)
	}
	return sqlite.Open(ctx, at.Address())
}

// Migrate moves the stack to the store at a path or URL, and returns its state there.
func (w *Workspace) Migrate(ctx context.Context, destination string) (moved *state.Snapshot, to state.Location, err error) {
	if w.sandbox != nil {
		return nil, to, errors.New("a stack in the sandbox cannot move, since its resources exist nowhere else\nnext: leave out --sandbox")
	}
	w.hidePasswords(destination)
	if to, err = state.ParseLocation(destination, w.Project.Dir); err != nil {
		return nil, to, err
	}
	store := &lazyStore{open: func(ctx context.Context) (state.Store, error) { return w.openStore(ctx, to, w.Project.Name) }}
	if to.Backend != state.SQLite {
		w.Stack.LockPoll = remoteLockPoll
	}
	moved, err = w.Stack.Migrate(ctx, engine.Migration{Store: store, From: w.location.String(), To: to.String()})
	if err == nil {
		w.note.move(moved, to.Backend)
	}
	return moved, to, errors.Join(err, store.Close())
}

// lazyStore opens a store when it is first used, so a command that needs no state
// needs no server, credentials or file.
type lazyStore struct {
	open func(context.Context) (state.Store, error)
	// absent, if set, reports that there is no store yet. Reading then makes none.
	absent func() bool
	mu     sync.Mutex
	store  state.Store
}

func useStore[T any](ctx context.Context, l *lazyStore, work func(state.Store) (T, error)) (result T, err error) {
	store, err := l.opened(ctx)
	if err != nil {
		return result, err
	}
	return work(store)
}

func (l *lazyStore) opened(ctx context.Context) (state.Store, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		store, err := l.open(ctx)
		if err != nil {
			return nil, err
		}
		l.store = store
	}
	return l.store, nil
}

func (l *lazyStore) isAbsent() bool { return l.absent != nil && l.absent() }

func (l *lazyStore) Stacks(ctx context.Context) ([]string, error) {
	if l.isAbsent() {
		return nil, nil
	}
	return useStore(ctx, l, func(s state.Store) ([]string, error) { return s.Stacks(ctx) })
}

func (l *lazyStore) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	if l.isAbsent() {
		return nil, state.ErrNoStack
	}
	return useStore(ctx, l, func(s state.Store) (*state.Snapshot, error) { return s.Load(ctx, stack) })
}

func (l *lazyStore) History(ctx context.Context, stack string) ([]state.Note, error) {
	return useStore(ctx, l, func(s state.Store) ([]state.Note, error) { return s.History(ctx, stack) })
}

func (l *lazyStore) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	return useStore(ctx, l, func(s state.Store) (state.Writer, error) { return s.TryLock(ctx, stack, holder) })
}

func (l *lazyStore) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		return nil
	}
	return l.store.Close()
}
