package tofu_test

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// stack runs the real engine on one provider, and a real store.
type stack struct {
	*engine.Stack
	t     *testing.T
	opts  tofu.Options
	world *tofutest.World

	mu      sync.Mutex
	notices []string
	results map[string]goal.Result // of the last pass, by name
}

func newStack(t *testing.T, p tofutest.Provider) *stack {
	t.Parallel()
	s := &stack{t: t, opts: optionsFor(t, p), world: tofutest.NewWorld(t)}
	s.opts.Plugin.Notice = func(text string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.notices = append(s.notices, text)
	}
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "state.db"))
	s.must(err)
	t.Cleanup(func() { s.must(store.Close()) })
	identity, err := age.GenerateX25519Identity()
	s.must(err)
	keyring := &secrets.Keyring{Identities: identity.String()}
	config := value.Object{}
	if p.Name == "lab" {
		config = value.Object{"lab:dir": value.String(s.world.Dir), "lab:token": value.String("setting-token")}
	}
	s.Stack = &engine.Stack{
		Project: "test", Name: "dev", Store: store, Keyring: keyring,
		NewBox: func() (*secrets.Box, error) { return keyring.NewBox(nil) },
		Config: func() (value.Object, error) { return config, nil },
		Packages: func(string) (engine.Package, error) {
			return engine.Package{New: tofu.New(s.opts), ConfigPrefixes: []string{"lab:"}}, nil
		},
	}
	return s
}

func (s *stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// resource returns a goal. A top-level input such as "@a.id" stands for an output of an earlier one.
func (s *stack) resource(typeName, name, inputs string) goal.Goal {
	u := urn.New("dev", "test", "", "tofu:"+s.opts.Source+":"+typeName, name)
	return goal.Goal{URN: u, Kind: goal.Managed, Inputs: tree(s.t, inputs)}
}

// program registers its goals one after the other.
type program struct {
	stack *stack
	goals []goal.Goal
}

func (p program) Run(_ context.Context, _ goal.Info, monitor goal.Monitor) error {
	var urns []urn.URN
	for _, g := range p.goals {
		urns = append(urns, g.URN)
	}
	if err := monitor.Declare(urns); err != nil {
		return err
	}
	results, failed := map[string]goal.Result{}, false
	for _, g := range p.goals {
		if failed {
			monitor.Abandon(g.URN)
			continue
		}
		answer := make(chan goal.Result, 1)
		monitor.Register(resolve(g, urns, results), func(result goal.Result) { answer <- result })
		results[g.URN.Name()] = <-answer
		failed = results[g.URN.Name()].Failed
	}
	p.stack.results = results
	return nil
}

func resolve(g goal.Goal, urns []urn.URN, results map[string]goal.Result) goal.Goal {
	g.Inputs = g.Inputs.Clone()
	for field, input := range g.Inputs {
		reference, ok := strings.CutPrefix(input.Text(), "@")
		if !ok {
			continue
		}
		name, output, _ := strings.Cut(reference, ".")
		known := false
		if g.Inputs[field], known = results[name].Outputs[output]; !known && results[name].Partial {
			g.Inputs[field] = value.Unknown()
		}
		g.Dependencies = append(g.Dependencies, urns[slices.IndexFunc(urns, func(u urn.URN) bool { return u.Name() == name })])
	}
	return g
}

func (s *stack) request(goals []goal.Goal) engine.Request {
	return engine.Request{Mode: plan.Up, Program: program{s, goals}, Consent: engine.Consent{All: true}}
}

func (s *stack) try(goals ...goal.Goal) error {
	_, err := s.Apply(s.t.Context(), s.request(goals))
	return err
}

// up applies the goals, and makes sure that the next plan is empty.
func (s *stack) up(goals ...goal.Goal) {
	s.t.Helper()
	s.must(s.try(goals...))
	s.expectPlan("", goals...)
}

func (s *stack) preview(goals ...goal.Goal) *plan.Plan {
	s.t.Helper()
	p, err := s.Preview(s.t.Context(), s.request(goals))
	s.must(err)
	return p
}

// expectPlan compares the plan with a text such as "update a: size~; replace b: name!". A ~ marks drift, and a ! what replaces.
func (s *stack) expectPlan(want string, goals ...goal.Goal) {
	s.t.Helper()
	var steps []string
	for _, step := range s.preview(goals...).All() {
		if step.Action == plan.Same && !step.Rewrites {
			continue
		}
		text := fmt.Sprintf("%s %s:", step.Action, step.URN.Name())
		for _, change := range step.Changes {
			text += " " + change.Path.String()
			if change.Replace {
				text += "!"
			}
			if change.Drift {
				text += "~"
			}
		}
		steps = append(steps, text)
	}
	if got := strings.Join(steps, "; "); got != want {
		s.t.Fatalf("the plan is %q, want %q", got, want)
	}
}

// calls returns the calls that lab gets while do runs.
func (s *stack) calls(do func()) string {
	before := len(s.world.Calls())
	do()
	return strings.Join(s.world.Calls()[before:], ", ")
}

// writes is calls, for creates, updates and deletes alone.
func (s *stack) writes(do func()) string {
	calls := slices.DeleteFunc(strings.Split(s.calls(do), ", "), func(call string) bool {
		kind, _, _ := strings.Cut(call, " ")
		return !slices.Contains([]string{"create", "update", "delete"}, kind)
	})
	return strings.Join(calls, ", ")
}

// stored returns the state as the store has it, with its secrets sealed.
func (s *stack) stored() *state.Snapshot {
	s.t.Helper()
	snapshot, err := s.Store.Load(s.t.Context(), s.Name)
	s.must(err)
	return snapshot
}

// expectHidden fails if a text is in clear in the state.
func (s *stack) expectHidden(text string) {
	s.t.Helper()
	snapshot := s.stored()
	data, err := json.Marshal([]any{snapshot.Records, snapshot.Intents})
	s.must(err)
	if text == "" || strings.Contains(string(data), text) {
		s.t.Fatalf("%q is in clear in %s", text, data)
	}
}

// edit changes an object of lab behind the engine's back.
func (s *stack) edit(name, field string, to any) {
	id := s.results[name].ID.Text()
	live := s.world.Objects()[id]
	live[field] = to
	s.world.Put(id, live)
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error with %q", err, part)
		}
	}
}
