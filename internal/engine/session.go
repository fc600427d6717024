package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// session is one command on one stack. It wires the parts together, and puts their work in order.
type session struct {
	stack *Stack
	req   Request
	// beforeApply is the stack's BeforeApply, or nil.
	beforeApply func() error

	base     *baseline
	journal  *journal
	control  *control
	events   *events
	scrubber *secrets.Scrubber
	keys     *keys
	held     *heldBack
	warnings *warnings
	tally    *tally

	providers *providers
	finder    *finder
	reads     *reads
	endpoints *endpoints
	guard     *dataGuard
	enforcer  *enforcer
	runner    *runner
	decider   *decider
	planner   *planner
	mutator   *mutator
}

// baseline is the state that the next plan starts from. The parts of a session share it.
// The session replaces it between their calls: after decrypting, recovering, and each round.
type baseline struct{ *state.Snapshot }

// newSession starts from the stored state. The session only reads if writer is nil.
func (st *Stack) newSession(ctx context.Context, req Request, stored *state.Snapshot, writer state.Writer, command string) *session {
	s := &session{stack: st, req: req, beforeApply: st.BeforeApply, base: &baseline{stored}, warnings: new(warnings), tally: newTally()}
	s.scrubber = cmp.Or(st.Scrubber, new(secrets.Scrubber))
	s.events = &events{listener: st.Events, scrubber: s.scrubber}
	s.journal = newJournal(ctx, st, stored.Clone(), writer, command)
	s.control = newControl(ctx, req.Stop, s.journal, cmp.Or(st.Parallel, DefaultParallel))
	s.keys = &keys{keyring: st.Keyring, scrubber: s.scrubber}
	s.held = &heldBack{selection: req.Selection.Indexed(), base: s.base}
	config := sync.OnceValues(func() (value.Object, error) { return s.keys.openConfig(st.Config) })
	s.control.calls.Host = newHost(st, config, s.scrubber, s.events)

	packages := &packages{resolve: st.Packages}
	s.providers = &providers{
		packages: packages, base: s.base, journal: s.journal, keys: s.keys, warnings: s.warnings, control: s.control,
		places: newPlaces(), config: config, project: st.Project, stack: st.Name,
		instances: &instances{packages: packages, control: s.control, scrubber: s.scrubber, readOnly: writer == nil},
		defaults:  map[string]*instance{}, declared: map[urn.URN]*instance{}, byRecord: map[state.Key]*instance{},
	}
	s.finder = &finder{providers: s.providers, base: s.base, control: s.control, scrubber: s.scrubber}
	s.reads = &reads{providers: s.providers, control: s.control, scrubber: s.scrubber, warnings: s.warnings}
	s.endpoints = &endpoints{packages: packages, base: s.base, held: s.held, reads: s.reads}
	s.guard = &dataGuard{
		consent: req.Consent, config: config, base: s.base, providers: s.providers, reads: s.reads, control: s.control,
		warnings: s.warnings, granted: map[state.Key]bool{}, used: map[string]bool{},
	}
	s.enforcer = &enforcer{
		describeAll: req.Describe, warnings: s.warnings, events: s.events,
		describer: &describer{base: s.base, providers: s.providers, scrubber: s.scrubber},
	}
	s.runner = &runner{
		program: req.Program, project: st.Project, stack: st.Name, config: config, advise: st.Advise,
		control: s.control, events: s.events, scrubber: s.scrubber, providers: s.providers, finder: s.finder,
		expansions: new(expansions),
	}
	s.decider = &decider{
		trustState: req.TrustState, providers: s.providers, reads: s.reads, finder: s.finder, scrubber: s.scrubber, warnings: s.warnings,
	}
	s.planner = &planner{
		mode: req.Mode, quick: req.Quick, trustState: req.TrustState, isProgramSetting: st.IsProgramSetting, inherited: st.Inherited,
		base: s.base, held: s.held, keys: s.keys, warnings: s.warnings,
		providers: s.providers, reads: s.reads, finder: s.finder, decider: s.decider, runner: s.runner,
	}
	s.mutator = &mutator{
		journal: s.journal, control: s.control, keys: s.keys, events: s.events, scrubber: s.scrubber,
		urnsAtStart: sync.OnceValue(stored.Current),
	}
	return s
}

// close ends the reads that nobody waited for, and then the providers.
func (s *session) close() error {
	s.control.endQuestions()
	s.reads.wait()
	return s.providers.instances.close()
}

// start does what comes before any call to a provider.
func (s *session) start() error {
	if err := s.endpoints.check(); err != nil {
		return err
	}
	s.held.holdExcludedIntents()
	err := s.openSecrets()
	if !s.keys.noteIfMissing(err) {
		return err
	}
	s.held.holdSecrets(s.keys.needed)
	return nil
}

// openSecrets decrypts the state. It comes before any other use of the session.
func (s *session) openSecrets() error {
	if !s.base.HasSecret() {
		return nil
	}
	opened, err := s.keys.openState(s.base.Snapshot)
	if err == nil {
		s.base.Snapshot, s.journal.snapshot = opened, opened.Clone()
	}
	return err
}

// rebase starts from the state as it is now, with nothing read.
func (s *session) rebase() {
	s.base.Snapshot = s.journal.freeze()
	s.reads.forget()
}

func (s *session) run() error {
	if err := s.enforcer.load(s.control.askCtx, s.stack, s.req); err != nil {
		return err
	}
	if err := s.start(); err != nil {
		return err
	}
	if s.req.Mode != plan.Up || len(s.base.Intents) > 0 {
		s.learnCredentials()
	}
	if err := s.recoverAll(); err != nil {
		return err
	}
	if err := s.runRounds(); err != nil {
		return err
	}
	s.forgetDepartures()
	if len(s.req.Selection.Replaces) > 0 {
		s.journal.forgetRenewals()
	}
	return nil
}

// report makes a run's error fit to show: without secrets, and without the noise of
// calls that were cut short on purpose.
func (s *session) report(err error) error {
	if err == nil {
		return nil
	}
	stopped := s.control.stopped()
	var problems []error
	for _, problem := range diag.Split(err) {
		cutShort := stopped && (errors.Is(problem, context.Canceled) || errors.Is(problem, ErrInterrupted))
		if !cutShort && !errors.Is(problem, errNotRun) {
			problems = append(problems, s.scrubber.ScrubError(problem))
		}
	}
	if stopped {
		problems = append(problems, cmp.Or(s.control.writeCtx.Err(), ErrInterrupted))
	}
	if len(problems) == 0 {
		return err
	}
	return errors.Join(problems...)
}
