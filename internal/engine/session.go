package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// session is one command on one stack.
type session struct {
	*Stack
	req Request
	// ctx bounds writes. askCtx bounds what may be dropped when the run is stopped.
	ctx, askCtx context.Context
	close       context.CancelFunc

	journal *journal
	// base is the state that the plan starts from.
	base      *state.Snapshot
	config    func() (value.Object, error)
	providers providers
	reads     reads
	scrubber  *secrets.Scrubber
	// slots bounds the calls to clouds that are in flight.
	slots chan struct{}

	eventMu  sync.Mutex
	tallyMu  sync.Mutex
	summary  plan.Summary
	changed  map[urn.URN]bool
	warnings map[string]bool
	// replaced holds the old copies that earlier rounds of this run left to delete.
	replaced map[state.Key]bool
}

// newSession starts from the stored state. The session only reads if writer is nil.
func (st *Stack) newSession(ctx context.Context, req Request, stored *state.Snapshot, writer state.Writer, command string) *session {
	s := &session{Stack: st, req: req, ctx: ctx, warnings: map[string]bool{}, changed: map[urn.URN]bool{},
		slots: make(chan struct{}, cmp.Or(st.Parallel, DefaultParallel))}
	s.scrubber = cmp.Or(st.Scrubber, new(secrets.Scrubber))
	s.base, s.journal = stored, newJournal(ctx, st, stored.Clone(), writer, command)
	s.config = sync.OnceValues(func() (value.Object, error) {
		if st.Config == nil {
			return nil, nil
		}
		config, err := st.Config()
		s.scrubber.Learn(config.Value())
		return config, err
	})
	s.askCtx, s.close = context.WithCancel(ctx)
	go func() {
		select {
		case <-req.Stop:
			s.close()
		case <-s.askCtx.Done():
		}
	}()
	return s
}

// openSecrets decrypts the state. It comes before any other use of the session.
func (s *session) openSecrets() error {
	if !s.base.HasSecret() {
		return nil
	}
	vault := s.Keyring.Vault(s.base.Envelope)
	opened, err := s.base.Convert(func(tree value.Object) (value.Object, error) {
		opened, err := vault.Open(tree)
		s.scrubber.Learn(opened.Value())
		return opened, err
	})
	if err == nil {
		s.base, s.journal.snapshot = opened, opened.Clone()
	}
	return err
}

// Load returns the stack's state with its secrets sealed, or state.ErrNoStack.
func (st *Stack) Load(ctx context.Context) (*state.Snapshot, error) {
	stored, err := st.Store.Load(ctx, st.Name)
	switch {
	case errors.Is(err, state.ErrNoStack):
		return nil, fmt.Errorf("%q: %w\nnext: `purlin stack list` shows the stacks, and `purlin up` makes one", st.Name, err)
	case err == nil && stored.Project != st.Project:
		// Going on would plan to delete all that the other project has.
		return nil, fmt.Errorf("stack %q in this state belongs to the project %q, and this is %q\n"+
			"next: give each project its own state; if the project was renamed, export the state under the old name and import it under the new",
			st.Name, stored.Project, st.Project)
	case err == nil && stored.Move != nil:
		return nil, stored.CheckHere(st.Name)
	}
	return stored, err
}

// newState returns the state of a stack just made, with the given seed or a fresh one.
func (st *Stack) newState(seed string) *state.Snapshot {
	meta, snapshot := state.NewMeta(st.Project), state.NewSnapshot()
	meta.Seed = cmp.Or(seed, meta.Seed)
	snapshot.Apply(state.Entry{Meta: meta})
	return snapshot
}

// locked runs work under the stack's lock, and returns once all that it wrote is on disk.
func (st *Stack) locked(ctx context.Context, req Request, command string, create bool, work func(*session) error) (err error) {
	writer, err := st.Lock(ctx, command, req.Stop)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	stored, err := st.Load(ctx)
	isNew := errors.Is(err, state.ErrNoStack) && create && (req.Expect == nil || req.Seed != "")
	if isNew {
		stored, err = st.newState(req.Seed), nil
	}
	if err == nil && req.Expect != nil {
		err = req.Expect(stored)
	}
	if err == nil && isNew {
		err = writer.Append(ctx, stored.AsEntry())
	}
	if err != nil {
		return err
	}
	s := st.newSession(ctx, req, stored, writer, command)
	defer s.close()
	err = work(s)
	return s.report(errors.Join(err, s.journal.finish(err == nil)))
}

// stopped reports whether the run was asked to stop.
func (s *session) stopped() bool {
	select {
	case <-s.req.Stop:
		return true
	default:
		return s.ctx.Err() != nil
	}
}

// halted reports whether no further step may start.
func (s *session) halted() bool { return s.stopped() || s.journal.broken() }

// withSlot runs one call to a cloud within the limit on parallel calls.
func (s *session) withSlot(call func()) {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	call()
}

func (s *session) count(u urn.URN, action plan.Action) {
	s.tallyMu.Lock()
	defer s.tallyMu.Unlock()
	if action != plan.Same {
		s.changed[u] = true
	} else if s.changed[u] {
		return // an earlier round counted it
	}
	s.summary.Add(action)
}
