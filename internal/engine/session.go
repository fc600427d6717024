package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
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
	// urnsAtStart indexes the current records of the stored state.
	urnsAtStart func() map[urn.URN]*state.Record
	places      *places
	guard       dataGuard
	// heldBack says why, for each resource that the run was asked to cover and cannot.
	heldBack failures
	// noKey is set once it turns out that the stack's secrets cannot be opened.
	noKey atomic.Pointer[secrets.NoKeyError]
	// hasSettingsFile and newEndpoints are what the last plan found for the apply to record.
	hasSettingsFile bool
	newEndpoints    map[string]string
	// calls bounds the calls to clouds that are in flight.
	calls *provider.Run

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
	s := &session{Stack: st, req: req, ctx: ctx, warnings: map[string]bool{}, changed: map[urn.URN]bool{}, providers: newProviders(),
		calls: provider.NewRun(cmp.Or(st.Parallel, DefaultParallel))}
	s.scrubber = cmp.Or(st.Scrubber, new(secrets.Scrubber))
	s.base, s.journal = stored, newJournal(ctx, st, stored.Clone(), writer, command)
	s.config, s.places = sync.OnceValues(s.openConfig), newPlaces()
	s.urnsAtStart = sync.OnceValue(stored.Current)
	s.guard = dataGuard{granted: map[state.Key]bool{}, used: map[string]bool{}}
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
	s.calls.Do(call)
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
