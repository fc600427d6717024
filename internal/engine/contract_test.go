package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestTheFakeCloudKeepsTheContract(t *testing.T) {
	w := newWorld(moment{stored: state.NewSnapshot()})
	w.keepsMarks = true
	inputs := value.Object{"name": value.String("x"), "note": value.String("old"), "vault": value.Bool(true)}
	with := func(field string) value.Object { return inputs.With(value.Keys(field), value.String("new")) }
	providertest.Run(t, providertest.Subject{
		Open: w.factory, Token: thingType, Inputs: inputs, Updated: with("note"), Replaced: with("shape"),
		Field: value.Keys("note"), HoldsData: true,
		Drift: func(object provider.Object) error { w.edit(object.ID); return nil },
	})
}

// altered is the fake cloud with some of its methods wrapped.
type altered struct {
	cloud
	plan    func(provider.PlanRequest, provider.Plan) (provider.Plan, error)
	mutated func(op string, m provider.Mutation)
	read    func(context.Context)
	closed  func()
	schema  int
}

func (a altered) Plan(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	planned, err := a.cloud.Plan(ctx, req)
	if err != nil || a.plan == nil {
		return planned, err
	}
	return a.plan(req, planned)
}

func (a altered) tell(op string, m provider.Mutation) {
	if a.mutated != nil {
		a.mutated(op, m)
	}
}

func (a altered) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a.tell("create", m)
	return a.cloud.Create(ctx, m)
}

func (a altered) Delete(ctx context.Context, m provider.Mutation) error {
	a.tell("delete", m)
	return a.cloud.Delete(ctx, m)
}

func (a altered) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	a.tell("recover", m)
	return a.cloud.Recover(ctx, m)
}

func (a altered) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	if a.read != nil {
		a.read(ctx)
	}
	return a.cloud.Read(ctx, stored)
}

func (a altered) Version(string) provider.Version {
	return provider.Version{Provider: fmt.Sprint("v", a.schema), Schema: a.schema}
}

func (a altered) Close() error {
	if a.closed != nil {
		a.closed()
	}
	return nil
}

// inBulk reads as the contract says that a BulkReader must.
type inBulk struct {
	altered
	run *provider.Run
}

func (b inBulk) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	b.run.Each(len(stored), func(i int) { results[i].Object, results[i].Err = b.Read(ctx, stored[i]) })
	return results
}

func (a altered) stack(w *world, parallel int, bulk bool) *engine.Stack {
	stack, pkg := w.stack(parallel), w.pkg()
	pkg.New = func(_ context.Context, config provider.Config) (provider.Provider, error) {
		opened := a
		opened.cloud = cloud{world: w, zone: value.String(w.zone)}
		if bulk {
			return inBulk{opened, config.Run}, nil
		}
		return opened, nil
	}
	stack.Packages = only(pkg)
	return stack
}

func (a altered) up(t *testing.T, w *world, program script) error {
	_, err := a.stack(w, 8, false).Apply(t.Context(), engine.Request{Mode: plan.Up, Program: program})
	return err
}

func TestOnlyATypedRefusalBecomesAReplacement(t *testing.T) {
	for name, c := range map[string]struct {
		err   error
		story string
	}{
		"a refusal": {provider.NotInPlace(errInjected), "create a, delete a"},
		"a crash":   {errInjected, ""},
	} {
		w, changed := worldWith(t, script{declare("a", "note", "old")}), declare("a", "note", "new")
		w.calls, changed.ReplaceOnChanges = nil, []string{"note"}
		err := altered{plan: func(req provider.PlanRequest, planned provider.Plan) (provider.Plan, error) {
			if req.Old != nil && req.New != nil {
				return provider.Plan{}, c.err
			}
			return planned, nil
		}}.up(t, w, script{changed})
		if w.story() != c.story || errors.Is(err, errInjected) != (c.story == "") {
			t.Errorf("%s: %q, %v; want %q", name, w.story(), err, c.story)
		}
	}
}

func TestAResultThatDiffersFromThePlanFailsAndIsRecorded(t *testing.T) {
	for _, wrongAt := range []provider.Effort{provider.Thorough, provider.ChangesOnly} {
		w, first := newWorld(moment{}), declare("a", "name", "x")
		first.SecretOutputs = []string{"name"}
		program := script{first, declare("b", "note", "a.uid")}
		err := altered{plan: func(req provider.PlanRequest, planned provider.Plan) (provider.Plan, error) {
			if req.Effort == wrongAt {
				planned.Outputs["name"] = value.String("guessed")
			}
			return planned, nil
		}}.up(t, w, program)
		if !errors.Is(err, plan.ErrMispredicted) || strings.Contains(err.Error(), `"x"`) || w.story() != "create a" {
			t.Fatalf("%q, %v", w.story(), err)
		}
		if len(w.stored.Intents) > 0 || !w.owns(w.stored.Current()[first.URN]) {
			t.Errorf("the object is not recorded: %+v", w.stored)
		}
		if _, err := w.up(program); err != nil || w.story() != "create b" {
			t.Errorf("the next run: %q, %v", w.story(), err)
		}
	}
}

func TestThePlanReachesTheMutationAndItsRecovery(t *testing.T) {
	w := newWorld(moment{})
	w.faults = []fault{lostReply}
	var seen []string
	noting := altered{
		plan: func(req provider.PlanRequest, planned provider.Plan) (provider.Plan, error) {
			planned.Private = value.Object{"for": value.String(fmt.Sprint("making=", req.New != nil)).Secret()}
			return planned, nil
		},
		mutated: func(op string, m provider.Mutation) {
			seen = append(seen, fmt.Sprint(op, " ", m.Planned.Private["for"].Text(), " ", m.Planned.Outputs["id"].Text()))
		},
	}
	wantError(t, noting.up(t, w, script{declare("a", "name", "x")}), "lost reply")
	_, err := noting.stack(w, 8, false).Apply(t.Context(), engine.Request{Mode: plan.Destroy})
	want := []string{"create making=true a/x", "recover making=true a/x", "delete making=false "}
	if err != nil || !slices.Equal(seen, want) || len(w.violations) > 0 {
		t.Errorf("got %q, %v, %q; want %q", seen, err, w.violations, want)
	}
}

func TestARecordOfANewerSchemaIsRefused(t *testing.T) {
	program := script{declare("a")}
	w := worldWith(t, program)
	if err := (altered{schema: 2}).up(t, w, program); err != nil {
		t.Fatal(err)
	}
	if got := w.stored.Current()[thingURN("a")].Object.Version; got != (provider.Version{Provider: "v2", Schema: 2}) {
		t.Errorf("the record has the version %+v", got)
	}
	for _, request := range []engine.Request{
		{Mode: plan.Up, Program: program}, {Mode: plan.Up, Program: program, TrustState: true}, {Mode: plan.Destroy}, {Mode: plan.Refresh},
	} {
		w.reads, w.calls = 0, nil
		_, err := altered{schema: 1}.stack(w, 8, false).Apply(t.Context(), request)
		wantError(t, err, "use version v2 or later")
		if !errors.Is(err, plan.NewerSchema) || w.reads > 0 || len(w.calls) > 0 {
			t.Errorf("%s: %d reads, %q, %v", request.Mode, w.reads, w.story(), err)
		}
	}
}

func manyThings() (program script) {
	for i := range 20 {
		program = append(program, declare(fmt.Sprint("t", i)))
	}
	return program
}

func TestParallelBoundsReadsAndTheRunWaitsForThem(t *testing.T) {
	for _, bulk := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w, fail := worldWith(t, manyThings()), make(chan struct{})
			var inFlight, closes atomic.Int32
			stuck := altered{
				read: func(ctx context.Context) {
					inFlight.Add(1)
					defer inFlight.Add(-1)
					<-ctx.Done()
					time.Sleep(time.Second) // on the bubble's clock
				},
				closed: func() {
					closes.Add(1)
					if n := inFlight.Load(); n > 0 {
						t.Errorf("bulk=%t: the provider is closed with %d reads in flight", bulk, n)
					}
				},
			}
			go func() {
				synctest.Wait()
				if n := inFlight.Load(); n != 3 {
					t.Errorf("bulk=%t: %d reads are in flight, want 3", bulk, n)
				}
				close(fail)
			}()
			failing := programFunc(func(context.Context, goal.Monitor) error { <-fail; return errInjected })
			_, err := stuck.stack(w, 3, bulk).Preview(t.Context(), engine.Request{Mode: plan.Up, Program: failing})
			if !errors.Is(err, errInjected) || closes.Load() != 1 {
				t.Errorf("bulk=%t: closed %d times: %v", bulk, closes.Load(), err)
			}
		})
	}
}

func TestASlowOpeningHoldsUpNoOtherProvider(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, otherOpened := newWorld(moment{}), make(chan struct{})
		stack, slow, other := w.stack(8), w.pkg(), w.pkg()
		slow.New = func(ctx context.Context, config provider.Config) (provider.Provider, error) {
			<-otherOpened
			return w.factory(ctx, config)
		}
		other.New = func(ctx context.Context, config provider.Config) (provider.Provider, error) {
			close(otherOpened)
			return w.factory(ctx, config)
		}
		stack.Packages = func(name string) (engine.Package, error) {
			if name == "fake" {
				return slow, nil
			}
			synctest.Wait() // until the slow one is opening
			return other, nil
		}
		second := declare("b")
		second.URN = urn.New("dev", "test", "", "other:things/v1:Thing", "b")
		if _, err := stack.Preview(t.Context(), engine.Request{Mode: plan.Up, Program: script{declare("a"), second}}); err != nil {
			t.Error(err)
		}
	})
}
