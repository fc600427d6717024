package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// answers keeps what data sources said in a plan, for its further passes and its apply. A source may
// answer differently each time, as one for the newest image does, and the apply must do what was shown.
type answers struct {
	mu    sync.Mutex
	calls map[callID]func() (value.Object, error)
}

// callID holds the dependencies too: of two calls with equal arguments, one may have to wait for a change.
type callID struct {
	token, arguments, dependencies string
	provider                       urn.URN
}

func idOf(call goal.Call) callID {
	arguments, _ := call.Arguments.MarshalJSON() // it cannot fail
	return callID{call.Token, string(call.Plugin.AppendJSON(arguments)), fmt.Sprintf("%q", call.Dependencies), call.Provider}
}

// get returns the plan's answer if there is one, or else asks. Only a plan's answers are kept.
func (a *answers) get(id callID, inPlan bool, ask func() (value.Object, error)) (value.Object, error) {
	a.mu.Lock()
	if kept := a.calls[id]; kept != nil {
		ask = kept
	} else if inPlan {
		ask = sync.OnceValues(ask)
		if a.calls == nil {
			a.calls = map[callID]func() (value.Object, error){}
		}
		a.calls[id] = ask
	}
	a.mu.Unlock()
	return ask()
}

func (a *answers) forget(id callID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.calls, id)
}

func (p *pass) Invoke(ctx context.Context, call goal.Call) (goal.Result, error) {
	r := p.runner
	if !p.lookedUp.IsEmpty() {
		certain, _ := p.lookedUp.Find(call.Arguments.Value())
		call.Arguments = secrets.Mark(call.Arguments, certain)
	}
	r.scrubber.Learn(call.Arguments.Value())
	id := idOf(call)
	if call.Arguments.Value().HasUnknown() || slices.ContainsFunc(call.Dependencies, p.handler.isUnready) {
		r.answers.forget(id) // an earlier pass or round may have had nothing to wait for
		return unknownResult(), nil
	}
	outputs, err := r.answers.get(id, p.preview, func() (value.Object, error) { return r.finder.invoke(ctx, call) })
	if err != nil {
		r.answers.forget(id)
		return goal.Result{}, r.scrubber.ScrubError(err)
	}
	return goal.Result{Outputs: outputs}, nil
}

// invoke asks a data source's provider.
func (f *finder) invoke(ctx context.Context, call goal.Call) (outputs value.Object, err error) {
	address := urn.New(f.providers.stack, f.providers.project, "", call.Token, "lookup")
	through, err := f.providers.forGoal(goal.Goal{URN: address, Provider: call.Provider})
	if err != nil {
		return nil, err
	}
	invoker, ok := through.provider.(provider.Invoker)
	if !ok {
		return nil, fmt.Errorf("the package %q has no data sources", through.pkg)
	}
	f.control.calls.Do(func() {
		outputs, err = invoker.Invoke(ctx, provider.InvokeRequest{Token: call.Token, Arguments: call.Arguments, Plugin: call.Plugin})
	})
	if err != nil {
		return nil, err
	}
	return conceal(f.scrubber, provider.Object{Inputs: call.Arguments, Outputs: outputs}).Outputs, nil
}

func (pl *planning) isUnready(u urn.URN) bool {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	step := pl.steps[u]
	return step == nil || pl.changing[u] || step.Absent() || hasUnknownSettings(step)
}

func (a *applying) isUnready(u urn.URN) bool {
	step := a.steps[u]
	if step == nil || !step.Skipped {
		return false
	}
	return step.Absent() || hasUnknownSettings(step)
}

func (h *credentialsHandler) isUnready(u urn.URN) bool {
	r := h.current[u]
	if r != nil && r.Kind == goal.Provider {
		_, err := h.providers.forGoal(goal.Goal{URN: u, Provider: u})
		return err != nil
	}
	return r == nil || r.Kind == goal.Managed && !r.Exists()
}

func hasUnknownSettings(step *plan.Step) bool {
	return step.Kind == goal.Provider && step.Goal.Inputs.Value().HasUnknown()
}
