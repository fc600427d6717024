// Package engine runs a stack: it settles what an earlier run left in flight, asks
// the program and the providers for a plan, and carries that plan out in parallel.
// Every mutation's intent is on disk before it starts, and no step runs that the
// plan did not show. The engine knows no cloud and prints nothing: it emits events.
package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// Defaults for what a Stack or a resource leaves unset.
const (
	DefaultParallel = provider.DefaultParallel
	DefaultTimeout  = time.Hour
)

// ErrInterrupted means that a run stopped because it was asked to.
var ErrInterrupted = errors.New("interrupted; all that was done is saved in state")

// Stack is one deployment of a project, with all that is needed to run it.
type Stack struct {
	Project, Name string
	Store         state.Store
	Keyring       *secrets.Keyring
	// NewBox supplies the key when the state gets its first secret.
	NewBox func() (*secrets.Box, error)
	// Config is called only when the program or a provider needs it.
	Config func() (value.Object, error)
	// Inherited, if set, returns the part of Config that comes from the project and not from the stack.
	Inherited func() (value.Object, error)
	// Packages resolves the name that a type's token starts with. It is asked once in a run for each name.
	Packages func(name string) (Package, error)
	// IsProviderSetting, if set, reports whether a config key is meant for a default provider.
	IsProviderSetting func(key string) bool
	// Advise, if set, words the next step after a resource's failure, for a program that is not on Purlin's SDK.
	Advise func(*diag.Error) string

	// Admit, if set, sees the state that a run or an edit starts from, and may refuse it. It
	// is given nil for a stack that is about to be made.
	Admit func(context.Context, *state.Snapshot) error
	// SettingsFile, if set, reports whether the stack has a settings file. It is told whether
	// the last apply had one, and may refuse to plan without it.
	SettingsFile func(had bool) (has bool, err error)
	// BeforeApply, if set, is called when a plan of the program is approved, before any of its steps.
	BeforeApply func() error
	// Policies, if set, loads the rules for a run. It returns nil if there are none.
	Policies func(context.Context) (Policies, error)

	// Revision, if set, returns the commit that history records for a run. A preview does not ask.
	Revision func(context.Context) state.Revision

	Parallel    int
	LockTimeout time.Duration
	// LockPoll is how long the pauses between tries for the lock may grow.
	LockPoll time.Duration
	// Events is called for one event at a time.
	Events func(Event)
	// Scrubber, if set, learns the secrets of every run.
	Scrubber *secrets.Scrubber
}

// Package is the provider of the types whose tokens start with one name.
type Package struct {
	New provider.Factory
	// ConfigPrefixes start the config keys that set up the default provider. A later
	// one outranks an earlier.
	ConfigPrefixes []string
	// Credentials names the settings of an explicit provider that must not be stored.
	Credentials func(settings value.Object) []string
	// Ambient returns the defaults that the environment offers a provider with these settings.
	// A package with a Placement must have it.
	Ambient func(settings value.Object) provider.Defaults
	// Placement and Endpoint, if set, keep the package's resources where they are.
	Placement *Placement
	Endpoint  func() *Endpoint
	// Apart, if set, reports whether two objects are known to be on servers that no one provider reaches.
	Apart func(a, b provider.Object) bool
}

// PackagesOf returns a Stack.Packages for a fixed set.
func PackagesOf(packages map[string]Package) func(string) (Package, error) {
	return func(name string) (Package, error) {
		pkg, known := packages[name]
		if !known {
			return pkg, &diag.Error{
				Cause: fmt.Errorf("there is no provider for the package %q", name),
				Next:  "run `purlin types` to see what can be managed",
			}
		}
		return pkg, nil
	}
}

// Request describes one run.
type Request struct {
	Mode plan.Mode
	// Program declares the resources. Other modes than Up run it only to learn the
	// credentials of explicit providers.
	Program   goal.Program
	Selection plan.Selection
	// TrustState reads from the cloud only what the program changes.
	TrustState bool
	// Quick leaves to the apply those checks that cost a request for each object.
	Quick   bool
	Consent Consent
	// OneRound refuses resources that the first plan could not show.
	OneRound bool
	// Describe gives the plan its Subjects.
	Describe bool
	// NoPolicies is for a caller that only draws the plan.
	NoPolicies bool

	// Seed, from an Unmade plan, is what the stack is made with if it does not exist.
	Seed string
	// Expect sees the state once it is locked, and may refuse it before any write.
	Expect func(*state.Snapshot) error
	// Show sees the plan, even one that has errors.
	Show func(*plan.Plan)
	// Approve sees a plan without errors before it is applied, and may refuse it. Both
	// are called again for each further round.
	Approve func(*plan.Plan) error
	// Stop, once closed, lets running steps finish and starts no more.
	Stop <-chan struct{}
}

// Outcome is what a run did.
type Outcome struct {
	// Summary counts the steps that were performed.
	Summary plan.Summary
	// Outputs are the stack's outputs afterwards.
	Outputs value.Object
}

// Preview returns the plan. It waits for no lock and needs to write nothing.
func (st *Stack) Preview(ctx context.Context, req Request) (p *plan.Plan, err error) {
	snapshot, unmade, err := st.loadOrMake(ctx)
	if err != nil {
		return nil, err
	}
	if err := snapshot.CheckNoTransfer(st.Name); err != nil {
		return nil, err
	}
	s := st.newSession(ctx, req, snapshot, nil, "preview")
	defer func() { err = errors.Join(err, s.scrubber.ScrubError(s.close())) }()
	if err := s.enforcer.load(s.control.askCtx, st, req); err != nil {
		return nil, err
	}
	if err := s.start(); err != nil {
		return nil, err
	}
	if req.Mode != plan.Up {
		s.learnCredentials()
	}
	p, _, err = s.makePlan()
	if p != nil {
		p.Unmade = unmade
	}
	return p, s.report(s.held.addReasons(err))
}

// Apply locks the stack, settles open intents, plans, and carries the plan out.
func (st *Stack) Apply(ctx context.Context, req Request) (outcome Outcome, err error) {
	err = st.locked(ctx, req, string(req.Mode), true, func(s *session) error {
		defer func() { outcome = Outcome{Summary: s.tally.summary, Outputs: s.journal.outputs()} }()
		return s.held.addReasons(s.run())
	})
	return outcome, err
}
