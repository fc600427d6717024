package kubernetes_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// waves is a program in which each group of goals starts when the one before has ended.
type waves [][]goal.Goal

func (p waves) Run(_ context.Context, _ goal.Info, monitor goal.Monitor) error {
	var all []urn.URN
	for _, g := range slices.Concat(p...) {
		all = append(all, g.URN)
	}
	if err := monitor.Declare(all); err != nil {
		return err
	}
	var failed sync.Map
	for _, wave := range p {
		var running sync.WaitGroup
		for _, g := range wave {
			if slices.ContainsFunc(g.Dependencies, func(u urn.URN) bool { _, found := failed.Load(u); return found }) {
				failed.Store(g.URN, true)
				monitor.Abandon(g.URN)
				continue
			}
			running.Add(1)
			monitor.Register(g, func(r goal.Result) {
				if r.Failed {
					failed.Store(g.URN, true)
				}
				running.Done()
			})
		}
		running.Wait()
	}
	return nil
}

func (w *world) goal(token, name, inputs string, after ...goal.Goal) goal.Goal {
	g := goal.Goal{URN: w.resource(strings.ReplaceAll(token, "NS", w.namespace), name).urn, Kind: goal.Managed,
		Inputs: w.parse(inputs).Fields()}
	for _, other := range after {
		g.Dependencies = append(g.Dependencies, other.URN)
	}
	return g
}

// stack runs commands through the real engine, each with fresh providers.
type stack struct {
	*world
	store *sqlite.Store
}

func (w *world) stack() stack {
	store, err := sqlite.Open(w.Context(), filepath.Join(w.TempDir(), "state.db"))
	w.must(err)
	w.Cleanup(func() { w.must(store.Close()) })
	return stack{w, store}
}

func (s stack) command() *engine.Stack {
	config := value.Object{}
	for key, setting := range s.settings {
		config["kubernetes:"+key] = setting
	}
	factory := kubernetes.New(kubernetes.Options{Schemas: catalog.Source(), Getenv: noEnv})
	return &engine.Stack{
		Project: "test", Name: "dev", Store: s.store, Keyring: &secrets.Keyring{},
		Config:   func() (value.Object, error) { return config, nil },
		Packages: engine.PackagesOf(map[string]engine.Package{"kubernetes": {New: factory, ConfigPrefixes: []string{"kubernetes:"}}}),
	}
}

func (s stack) preview(program waves) *plan.Plan {
	s.Helper()
	p, err := s.command().Preview(s.Context(), engine.Request{Mode: plan.Up, Program: program})
	s.must(err)
	return p
}

func (s stack) apply(request engine.Request) {
	s.Helper()
	_, err := s.command().Apply(s.Context(), request)
	s.must(err)
}

// up applies, and wants the next plan to be empty.
func (s stack) up(program waves) {
	s.Helper()
	s.apply(engine.Request{Mode: plan.Up, Program: program})
	s.wantNoChanges(s.preview(program))
}

func (s stack) wantNoChanges(p *plan.Plan) {
	s.Helper()
	for _, step := range p.All() {
		if step.Action != plan.Same || step.Rewrites {
			s.Fatalf("%s: the plan is %v %v", step.URN.Label(), step.Action, step.Changes)
		}
	}
}

func TestANoChangePlanOfAThousandConfigMaps(t *testing.T) {
	w := newWorld(t)
	s, goals := w.stack(), make([]goal.Goal, 1000)
	for i := range goals {
		goals[i] = w.goal("core/v1:ConfigMap", fmt.Sprint("c", i), fmt.Sprintf(`data: {i: "%d"}`, i))
	}
	s.apply(engine.Request{Mode: plan.Up, Program: waves{goals}, Quick: true})
	var p *plan.Plan
	calls := w.calls(func() { p = s.preview(waves{goals}) })
	if s.wantNoChanges(p); len(p.Steps) != len(goals) || len(calls) == 0 || len(calls) > 20 {
		t.Errorf("%d steps took %d requests, the first of them %q", len(p.Steps), len(calls), calls[:min(len(calls), 20)])
	}
	t.Logf("%d requests", len(calls))
}
