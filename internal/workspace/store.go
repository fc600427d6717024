package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/postgres"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/value"
)

// remoteLockPoll spares a server that many runs are waiting on.
const remoteLockPoll = 2 * time.Second

// Store is where a stack's state is kept. It connects when it is first used.
type Store struct {
	stack      *engine.Stack
	projectDir string
	location   state.Location
	// outsideSandbox returns the location that the stack would have without the sandbox.
	outsideSandbox func() (state.Location, error)
	inSandbox      bool
	note           *storeNote // nil in the sandbox, and without a folder
	getenv         func(string) string
	notice         func(string)
	network        network
}

// newStore chooses the store, and gives it to the engine's stack.
func newStore(options Options, found *project.Project, stack *engine.Stack, network network) (_ *Store, err error) {
	s := &Store{
		stack: stack, projectDir: found.Dir, inSandbox: options.Sandbox, getenv: options.Getenv, notice: options.Notice, network: network,
	}
	given, source := options.State, "the state's location"
	if given == "" {
		given, source = options.Getenv("PURLIN_STATE"), "PURLIN_STATE"
	}
	s.hidePasswords(given)
	s.hidePasswords(found.State)
	if given == "" {
		given, source = cmp.Or(found.State, filepath.Join(LocalDir, "state.db")), "state in purlin.yaml"
	}
	s.outsideSandbox = func() (state.Location, error) {
		at, err := state.ParseLocation(given, found.Dir)
		if err != nil {
			return at, fmt.Errorf("%s: %w", source, err)
		}
		return at, nil
	}
	if options.Sandbox {
		s.location, err = state.ParseLocation("state.db", sandboxDir(found.Dir))
	} else {
		s.location, err = s.outsideSandbox()
	}
	if err != nil {
		return nil, err
	}
	if s.location.Backend != state.SQLite {
		stack.LockPoll = remoteLockPoll
	}
	stack.Store = &lazyStore{
		open:   func(ctx context.Context) (state.Store, error) { return s.open(ctx, s.location, found.Name) },
		absent: s.isAbsent,
	}
	if !options.Sandbox && options.Embedded == nil {
		s.note = &storeNote{
			path: config.NotePath(found.Dir, stack.Name), stack: stack.Name, store: stack.Store, location: s.location, notice: options.Notice,
		}
	}
	return s, nil
}

// Note records, in the project, that the stack has state in its store. A command calls it once that is so.
func (s *Store) Note() { s.note.write(s.location.Backend) }

// Location says where the stack's store is.
func (s *Store) Location() state.Location { return s.location }

// isAbsent reports whether the store is a file that is yet to be made, as taking a lock would do.
func (s *Store) isAbsent() bool {
	return s.location.Backend == state.SQLite && sqlite.IsAbsent(s.location.Address())
}

// hidePasswords keeps those of a state URL out of what a run shows, the program's own lines included.
func (s *Store) hidePasswords(location string) {
	for _, password := range state.Passwords(location) {
		s.stack.Scrubber = cmp.Or(s.stack.Scrubber, new(secrets.Scrubber))
		s.stack.Scrubber.Learn(value.String(password).Secret())
	}
}

func (s *Store) open(ctx context.Context, at state.Location, project string) (state.Store, error) {
	switch at.Backend {
	case state.Postgres:
		return postgres.Open(ctx, at.Address(), project)
	case state.GCS:
		return s.openGCS(ctx, at.Address(), project)
	}
	return sqlite.Open(ctx, at.Address())
}

// Migrate moves the stack to the store at a path or URL, and returns its state there.
func (s *Store) Migrate(ctx context.Context, destination string) (moved *state.Snapshot, to state.Location, err error) {
	if s.inSandbox {
		return nil, to, &diag.Error{
			Cause: errors.New("a stack in the sandbox cannot move, since its resources exist nowhere else"),
			Next:  "leave out --sandbox",
		}
	}
	s.hidePasswords(destination)
	to, err = state.ParseLocation(destination, s.projectDir)
	if err != nil {
		return nil, to, err
	}
	store := &lazyStore{open: func(ctx context.Context) (state.Store, error) { return s.open(ctx, to, s.stack.Project) }}
	if to.Backend != state.SQLite {
		s.stack.LockPoll = remoteLockPoll
	}
	moved, err = s.stack.Migrate(ctx, engine.Migration{Store: store, From: s.location.String(), To: to.String()})
	if err == nil {
		s.note.migrate(moved, to.Backend)
	}
	return moved, to, errors.Join(err, store.Close())
}

// LoadUnguarded returns the stack's state even if the store note tells of another. With evenMigrated
// it also returns the copy that a migration has left behind.
func (s *Store) LoadUnguarded(ctx context.Context, evenMigrated bool) (*state.Snapshot, error) {
	stored, err := s.stack.Store.Load(ctx, s.stack.Name)
	if err == nil && stored.Project == s.stack.Project && (stored.Migration == nil || evenMigrated) {
		return stored, nil
	}
	return s.stack.Load(ctx) // for its refusals
}

// Salvage is LoadUnguarded that also reads a file which has lost its log.
func (s *Store) Salvage(ctx context.Context) (*state.Snapshot, error) {
	stored, err := s.LoadUnguarded(ctx, true)
	if !errors.Is(err, sqlite.ErrLostLog) {
		return stored, err
	}
	s.notice("warning: the state has lost its log, so this export may lack resources that exist")
	return sqlite.Salvage(ctx, s.location.Address(), s.stack.Name)
}

// isOfAnotherProject is for a file, which has one set of stacks for all the projects that share it.
func (s *Store) isOfAnotherProject(ctx context.Context, stack string) bool {
	if s.location.Backend != state.SQLite {
		return false
	}
	stored, err := s.stack.Store.Load(ctx, stack)
	return err == nil && stored.Project != s.stack.Project
}

// realLocalStacks returns the stacks in the real store if that is a file. The sandbox reaches no server.
func (s *Store) realLocalStacks(ctx context.Context) []string {
	at, err := s.outsideSandbox()
	if err != nil || at.Backend != state.SQLite || sqlite.IsAbsent(at.Address()) {
		return nil
	}
	store, err := sqlite.Open(ctx, at.Address())
	if err != nil {
		return nil
	}
	defer store.Close()
	names, _ := store.Stacks(ctx) // trouble there is not the sandbox's
	return names
}
