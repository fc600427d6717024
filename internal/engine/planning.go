package engine

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// planning is the handler of a pass that plans each goal by itself.
type planning struct {
	effort           provider.Effort
	project          string
	isProgramSetting func(key string) bool
	inherited        func() (value.Object, error)
	hints            *plan.Hints
	// toRead holds the records to read once their provider is declared, by its key.
	toRead map[state.Key][]*state.Record

	base       *state.Snapshot
	held       *heldBack
	keys       *keys
	warnings   *warnings
	providers  *providers
	reads      *reads
	finder     *finder
	decider    *decider
	expansions *expansions

	// holder and pending know the identities of objects that are ours, or may be.
	holder  func(identity string) *state.Record
	pending map[string]bool
	// unsettled holds those of the pending creates that are held back, with their resources.
	unsettled map[string]urn.URN
	matcher   *plan.Matcher
	departed  plan.Departures
	order     []urn.URN

	// mu also guards held, since a step can be held back while others are selected.
	mu    sync.Mutex
	steps map[urn.URN]*plan.Step
	// changing holds the resources that are not yet as they will be.
	changing map[urn.URN]bool
}

func (pr *planner) newPlanning(hints *plan.Hints, toRead map[state.Key][]*state.Record) *planning {
	base := pr.base.Snapshot
	pl := &planning{
		project: pr.runner.project, isProgramSetting: pr.isProgramSetting, hints: hints, toRead: toRead,
		inherited: pr.inherited, base: base, held: pr.held, keys: pr.keys, warnings: pr.warnings,
		providers: pr.providers, reads: pr.reads, finder: pr.finder, decider: pr.decider, expansions: pr.runner.expansions,
		holder: plan.Holders(base), pending: map[string]bool{}, unsettled: map[string]urn.URN{},
		steps: make(map[urn.URN]*plan.Step, len(base.Records)), changing: map[urn.URN]bool{}, departed: plan.DeparturesOf(base),
	}
	if pr.quick {
		pl.effort = provider.Quick
	}
	for _, intent := range base.Intents {
		if intent.Op != state.Create || intent.Goal.Object.Identity == "" {
			continue
		}
		pl.pending[intent.Goal.Object.Identity] = true
		if pr.held.has(intent.Goal.URN) {
			pl.unsettled[intent.Goal.Object.Identity] = intent.Goal.URN
		}
	}
	return pl
}

func (pl *planning) declare(resources []urn.URN) error {
	pl.order, pl.matcher = resources, plan.NewMatcher(pl.base, pl.hints, resources)
	return nil
}

func (*planning) expectStream(*stream) []urn.URN { return nil }
func (*planning) waitsFor(urn.URN) []urn.URN     { return nil }

// checkSettings holds the stack's settings against those that the program read. A
// mistyped key leaves the real one at its default, and a default may delete things.
func (pl *planning) checkSettings(config value.Object, use goal.SettingUse) error {
	if use.Source != nil {
		use.Source = sync.OnceValue(use.Source)
	}
	own := config.Clone()
	maps.DeleteFunc(own, func(key string, _ value.Value) bool { return !pl.isProgramSetting(key) })
	warnings, err := judgeUnread(pl.project, own, use)
	pl.warnings.add(append(warnings, secretsInClear(own, use)...)...)
	if err != nil || len(warnings) == 0 || pl.inherited == nil {
		return err
	}
	// A stack's mistyped key leaves the real one at the project's value, which is a default too.
	inherited, err := pl.inherited()
	if err != nil {
		return err
	}
	maps.DeleteFunc(own, func(key string, _ value.Value) bool { return !inherited[key].IsNull() })
	_, err = judgeUnread(pl.project, own, use)
	return err
}

// keyOf returns the key of a resource's record, once the pass is over.
func (pl *planning) keyOf(u urn.URN) state.Key {
	if step := pl.steps[u]; step != nil {
		return step.Key
	}
	return 0
}

func (pl *planning) handle(g goal.Goal) (result goal.Result, err error) {
	old, err := pl.matcher.Match(g)
	if err != nil {
		return result, err
	}
	step := newStep(g, old)
	changing, err := pl.selectStep(step)
	if err != nil {
		return result, err
	}
	var notes []string
	if g.URN.Type() == goal.ChartRelease {
		if notes, err = pl.expand(step); err != nil {
			return result, err
		}
	}
	step.Inputs = pl.expansions.masked(step.Goal)
	switch {
	case g.Kind == goal.Provider:
		err = pl.providers.declare(g, step.Key)
		if err == nil && step.Key != 0 {
			pl.reads.prefetch(pl.toRead[step.Key])
		}
	case step.Skipped:
		result = pl.planSkipped(step, old)
	case g.Kind == goal.Managed:
		result, err = pl.planManaged(step, old)
		if reason := pl.reasonToHold(step, result); reason != nil {
			step = newStep(step.Goal, old)
			pl.mu.Lock()
			pl.held.holdStep(step, reason)
			pl.mu.Unlock()
			result, err = pl.planSkipped(step, old), nil
		}
		changing = step.Action != plan.Same
	case g.Kind == goal.External && changing:
		result = unknownResult() // what it reads may be made or changed by then
	case g.Kind == goal.External:
		step.Object.Identity, result, err = pl.finder.readExternal(g)
	}
	if err != nil {
		return result, err
	}
	step.Warnings = append(step.Warnings, notes...)
	pl.mu.Lock()
	defer pl.mu.Unlock()
	pl.steps[g.URN] = step
	if changing {
		pl.changing[g.URN] = true
	}
	return result, nil
}

// selectStep sets whether the run leaves a step out, and reports whether anything that it waits for will change.
func (pl *planning) selectStep(step *plan.Step) (afterChange bool, err error) {
	waits := step.Waits()
	pl.mu.Lock()
	defer pl.mu.Unlock()
	if slices.ContainsFunc(waits, func(u urn.URN) bool { return pl.steps[u] == nil }) {
		return false, errors.New("the program registered it before something that it depends on")
	}
	pl.held.selection.Select(step, func(u urn.URN) *plan.Step { return pl.steps[u] }, pl.hints.Included[step.URN])
	if !step.Skipped && pl.keys.missing() && pl.hasSecret(step.Goal) {
		pl.held.holdStep(step, pl.keys.needed())
	}
	return slices.ContainsFunc(waits, func(u urn.URN) bool { return pl.changing[u] }), nil
}

// hasSecret reports whether a goal's record would hold a secret.
func (pl *planning) hasSecret(g goal.Goal) bool {
	inputs := g.Inputs
	if g.Kind == goal.Provider && !inputs.Value().HasUnknown() {
		inputs, _ = pl.providers.storable(g) // a credential that is at hand needs no key
	}
	return inputs.Value().HasSecret() || g.ID.IsSecret() || len(g.SecretOutputs) > 0
}

// reasonToHold says why a step that has just been planned cannot be run, if it cannot.
func (pl *planning) reasonToHold(step *plan.Step, result goal.Result) error {
	if pl.keys.cannotStore(step.Object.Inputs, step.Object.Outputs, step.Object.Private, result.Outputs) {
		return pl.keys.needed()
	}
	if len(pl.unsettled) == 0 {
		return nil
	}
	identities := []string{step.Object.Identity}
	for _, need := range step.Object.Needs {
		identities = append(identities, need.Identity)
	}
	for _, identity := range identities {
		if maker := pl.unsettled[identity]; maker != "" {
			return &diag.Error{
				Cause: plan.Refuse(plan.HeldBack, "it names the object that an unsettled create of %s may have made, so it was left out",
					maker.Label()),
				Next: "settle that create first",
			}
		}
	}
	return nil
}

func (pl *planning) planSkipped(step *plan.Step, old *state.Record) goal.Result {
	switch {
	case step.Kind != goal.Managed:
	case !step.Absent():
		step.Object = old.Object
		pl.noteDefaults(step, old)
	default:
		// It may be a renamed resource, whose old record must then not be deleted.
		// Whatever is wrong with it is not this run's business.
		checked, _ := pl.providers.check(step.Goal, step.Inputs, nil)
		step.Object = checked.Object
	}
	return skippedResult(old)
}

// noteDefaults asks which defaults a skipped resource was made with, if its provider has some to learn.
func (pl *planning) noteDefaults(step *plan.Step, old *state.Record) {
	through, err := pl.providers.forGoal(step.Goal)
	if err != nil || through.understands(old) != nil {
		return
	}
	place, _ := pl.providers.places.get(ownerOf(step.Goal))
	if len(place.open) == 0 || pl.keys.cannotStore(old.Object.Inputs) {
		return
	}
	checked, _ := pl.providers.check(step.Goal, step.Inputs, &old.Object)
	pl.providers.places.note(ownerOf(step.Goal), step.URN, checked.Defaults)
}

func (pl *planning) planManaged(step *plan.Step, old *state.Record) (goal.Result, error) {
	d := &decision{step: step, old: old, effort: pl.effort, force: pl.forceFor(step, old)}
	err := pl.decider.decide(d)
	if moved := pl.departed.Check(step); moved != nil {
		err = moved // which may well be the cause of any other
	}
	switch {
	case err != nil:
		return goal.Result{}, err
	case step.Action == plan.Same:
		return resultOf(&step.Object), nil
	case step.Maybe:
		return unknownResult(), nil
	}
	result, named := unknownResult(), &step.Object
	if step.Action == plan.Update {
		named = d.current
	} else {
		identity := step.Object.Identity
		result.ToBeCreated = true
		err = d.planCreate(pl.holder(identity) != nil || pl.pending[identity])
		step.Warnings = append(step.Warnings, d.planned.Warnings...)
		if d.planned.Destroys != "" {
			step.DataLoss = "it destroys " + d.planned.Destroys
		}
	}
	result.Outputs = conceal(pl.decider.scrubber, provider.Object{Inputs: step.Object.Inputs, Outputs: d.planned.Outputs}).Outputs
	step.Missing, step.Predicted = d.planned.Missing, result.Outputs
	if named.ID != "" && !d.planned.NewID {
		result.ID = named.IDValue()
	}
	return result, err
}
