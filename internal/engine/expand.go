package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// errUnexpanded ends the step of a chart whose objects the program has not declared. It is no failure.
var errUnexpanded = errors.New("the chart is not rendered yet")

// maxExpansions bounds how often a chart's inputs may change from one pass of a plan to the next.
const maxExpansions = 5

// expansions holds a round's rendered charts. A program learns a chart's values only once it has declared all its
// resources. So one pass gives the engine the values, and the next pass, and then the apply, gets the objects.
type expansions struct {
	mu       sync.Mutex
	byURN    map[urn.URN]*expansion
	byParent map[urn.URN]*expansion
	// fresh is set when a chart has been rendered that the running program has not seen.
	fresh bool
	// later holds the resources that the plan leaves for a further round: charts, and what depends on them.
	later map[urn.URN]bool
	// streamed is set for a program that asks for a chart's objects once its goal is answered, and so needs no second pass.
	streamed atomic.Bool
}

// expansion is one chart, as it was rendered from some inputs.
type expansion struct {
	provider.Expansion
	goal goal.Goal
	// drawn holds the JSON of each of Drawn.
	drawn map[string]bool
	count int
	// skipped is set if the run leaves the chart out, so that no further round would get to it.
	skipped bool
}

func (x *expansions) reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.byURN, x.byParent, x.later, x.fresh = map[urn.URN]*expansion{}, map[urn.URN]*expansion{}, map[urn.URN]bool{}, false
}

func (x *expansions) get(u urn.URN) *expansion {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.byURN[u]
}

func (x *expansions) put(e *expansion, hinted bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	earlier := x.byURN[e.goal.URN]
	withdrawn := earlier != nil && earlier.Later == ""
	unseen := e.Later == "" || withdrawn
	x.fresh = x.fresh || hinted || unseen && !x.streamed.Load()
	x.byURN[e.goal.URN], x.byParent[e.goal.Parent] = e, e
}

// contents answers the program's lookup.
func (x *expansions) contents(u urn.URN) value.Object {
	if e := x.get(u); e != nil {
		return e.Contents
	}
	return nil
}

// needAnotherPass reports whether the pass that has just ended rendered a chart.
func (x *expansions) needAnotherPass() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.fresh
}

func (x *expansions) beginPass() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.fresh = false
	clear(x.later)
}

func (x *expansions) putOff(u urn.URN) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.later != nil { // it is nil in a pass that makes no plan
		x.later[u] = true
	}
}

func (x *expansions) isPutOff(u urn.URN) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.later[u]
}

func (x *expansions) anyPutOff() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(x.later) > 0
}

// awaited returns the charts that are put off, and that a further round can plan.
func (x *expansions) awaited() (charts []urn.URN) {
	for _, u := range slices.Sorted(maps.Keys(x.later)) {
		if e := x.byURN[u]; e != nil && e.Later != "" && !e.skipped {
			charts = append(charts, u)
		}
	}
	return charts
}

// stuck returns the error for a chart that is put off, when no further round would get further.
func (x *expansions) stuck() error {
	charts := x.awaited()
	if len(charts) == 0 {
		return nil
	}
	return &diag.Error{
		Resource: charts[0], Cause: plan.Refuse(plan.LeftOut, "it cannot be rendered in this run, since %s", x.byURN[charts[0]].Later),
		Next: "include in the run all that it depends on",
	}
}

// warnings say what the plan does not show.
func (x *expansions) warnings() (warnings []string) {
	var followers []urn.URN
	for _, u := range slices.Sorted(maps.Keys(x.later)) {
		switch e := x.byURN[u]; {
		case e == nil, e.Later == "":
			followers = append(followers, u)
		case !e.skipped:
			warnings = append(warnings, fmt.Sprintf("the chart %q is planned in a further round, since %s", u.Name(), e.Later))
		}
	}
	if len(warnings) > 0 && len(followers) > 0 {
		warnings = append(warnings, "what depends on such a chart is planned after it: "+listLabels(followers))
	}
	return warnings
}

// masked returns a goal's inputs with unknowns for the values that its chart has just drawn.
// A saved plan thus holds for the run that applies it, which draws others.
func (x *expansions) masked(g goal.Goal) value.Object {
	x.mu.Lock()
	drawn := x.drawnFor(g.Parent)
	x.mu.Unlock()
	if len(drawn) == 0 {
		return g.Inputs
	}
	return g.Inputs.Value().Transform(func(at value.Path, v value.Value) (value.Value, bool) {
		isName := len(at) == 2 && at.String() == "metadata.name"
		if len(at) == 0 || isName || !drawn[string(v.JSON())] {
			return v, false
		}
		return value.Unknown().SecretIf(v.HasSecret()), true
	}).Fields()
}

// drawnFor returns what has been drawn for a component's children. Pulumi's older Chart does not
// say which component asks for a render, so its release stands at the top of the stack.
func (x *expansions) drawnFor(parent urn.URN) map[string]bool {
	if e := x.byParent[parent]; e != nil && parent != "" {
		return e.drawn
	}
	if len(x.byURN) == 0 || !strings.HasPrefix(parent.Type(), "kubernetes:helm.sh/") {
		return nil
	}
	drawn := map[string]bool{}
	for _, e := range x.byURN {
		if e.goal.Parent == "" {
			maps.Copy(drawn, e.drawn)
		}
	}
	return drawn
}

// withUndeclared returns what is put off. A streamed program may declare anything once it has a chart's
// outputs, so while a chart is put off, so is each stored resource that has no step.
func (pl *planning) withUndeclared() map[urn.URN]bool {
	x := pl.expansions
	if !x.streamed.Load() || len(x.later) == 0 {
		return x.later
	}
	later := maps.Clone(x.later)
	for _, r := range pl.base.Records {
		if pl.steps[r.URN] == nil {
			later[r.URN] = true
		}
	}
	return later
}

// inApply returns a goal as the apply takes it.
func (x *expansions) inApply(g goal.Goal) (goal.Goal, error) {
	if x.isPutOff(g.URN) {
		return g, errUnexpanded
	}
	e := x.get(g.URN)
	if e == nil {
		return g, nil
	}
	if !value.Equal(e.goal.Inputs.Value(), g.Inputs.Value()) {
		return g, plan.Deviation("", errors.New("the chart's arguments have changed"))
	}
	g.Inputs = e.Inputs
	return g, nil
}

// expand gives a chart's step its inputs, if the program has declared the chart's objects. Otherwise it renders the chart.
func (pl *planning) expand(step *plan.Step) (warnings []string, err error) {
	earlier := pl.expansions.get(step.URN)
	if earlier != nil && earlier.Later == "" && value.Identical(earlier.goal.Inputs.Value(), step.Inputs.Value()) {
		step.Inputs = earlier.Inputs
		return earlier.Warnings, nil
	}
	e := &expansion{goal: step.Goal, skipped: step.Skipped, drawn: map[string]bool{}}
	if earlier != nil && earlier.Later == "" {
		e.count = earlier.count + 1
	}
	if e.count == maxExpansions {
		return nil, &diag.Error{
			Cause: errors.New("the chart's arguments differ each time that the program runs"),
			Next:  "make the program give the same values on every run (no clock, no random numbers)",
		}
	}
	e.Expansion, err = pl.askToExpand(step)
	if err != nil && !step.Skipped {
		return nil, err
	}
	if err != nil { // whatever is wrong with it is not this run's business
		e.Expansion = provider.Expansion{Later: "the run leaves it out"}
	}
	for _, v := range e.Drawn {
		e.drawn[string(v.JSON())] = true
	}
	pl.decider.scrubber.Learn(e.Contents.Value())
	pl.expansions.put(e, e.Later != "" && pl.includeWaits(step))
	if e.Later == "" && pl.expansions.streamed.Load() {
		step.Inputs = e.Inputs
		return e.Warnings, nil
	}
	return nil, errUnexpanded
}

// includeWaits adds to a targeted run what a chart that is put off needs and does not have, and reports whether there was any.
// The whole plan does that for the resources that have a step.
func (pl *planning) includeWaits(step *plan.Step) (included bool) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	for _, u := range step.Waits() {
		if other := pl.steps[u]; !step.Skipped && other.Absent() && !other.Excluded && !pl.hints.Included[u] {
			pl.hints.Included[u], included = true, true
		}
	}
	return included
}

func (pl *planning) askToExpand(step *plan.Step) (expanded provider.Expansion, err error) {
	if step.Inputs.Value().HasUnknown() {
		return provider.Expansion{Later: "its arguments are not known yet"}, nil
	}
	through, err := pl.providers.forGoal(step.Goal)
	if err != nil {
		return expanded, err
	}
	expander, ok := through.provider.(provider.Expander)
	if !ok {
		return expanded, errors.New("its provider cannot render charts")
	}
	request := provider.ExpandRequest{URN: step.URN, Inputs: step.Inputs, Aliases: step.Aliases}
	for _, r := range pl.base.Records {
		if r.Exists() && goal.PackageOf(r.URN.Type()) == through.pkg {
			request.Stored = append(request.Stored, provider.Stored{URN: r.URN, Object: r.Object})
		}
	}
	pl.mu.Lock()
	for _, u := range step.Waits() {
		if other := pl.steps[u]; other.Counts() && other.Action != plan.Same && goal.PackageOf(u.Type()) == through.pkg {
			request.Coming = append(request.Coming, provider.Stored{URN: u, Object: other.Object})
		}
	}
	pl.mu.Unlock()
	control := pl.providers.control
	control.calls.Do(func() { expanded, err = expander.Expand(control.askCtx, request) })
	return expanded, err
}
