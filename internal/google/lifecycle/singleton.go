package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateWrote is the key in Private of the inputs as Purlin last wrote them.
const privateWrote = "wrote"

// singleton manages what is always there, such as a project's settings. Its create takes
// over the fields that the program sets, and its delete puts back what they were.
type singleton struct {
	Lifecycle
	kind *apiType
}

// current returns the object as it is, with inputs at the paths of the wanted ones.
func (p singleton) current(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	req.ID = req.Like.Identity
	return lookupTwice(ctx, p.Lifecycle, req)
}

func (p singleton) Compare(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	plan, err := p.Lifecycle.Compare(ctx, req)
	for _, change := range plan.Changes {
		if change.Replace && !change.New.HasUnknown() && req.New.Identity == req.Old.Identity {
			return plan, provider.NotInPlace(fieldError(change.Path.String(), "set the field back, or use IgnoreChanges",
				"it cannot change, and a %s cannot be made anew", p.kind.resource.Name))
		}
	}
	return plan, err
}

// Predict says which values a takeover overwrites.
func (p singleton) Predict(ctx context.Context, req provider.PlanRequest, changes []provider.Change) (provider.Plan, error) {
	if req.Old != nil {
		return p.Lifecycle.Predict(ctx, req, changes)
	}
	reads := req.Effort == provider.Thorough && req.New.Identity != "" && !p.kind.host.Offline()
	req.Vacating = true // that it exists is no obstacle
	plan, err := p.Lifecycle.Predict(ctx, req, nil)
	if err != nil || !reads {
		return plan, err
	}
	live, err := p.current(ctx, provider.LookupRequest{URN: req.URN, Like: req.New})
	if live == nil {
		if mayBeEarly(err) {
			err = nil
		}
		return plan, err
	}
	req.Old = live
	diff, err := p.Compare(ctx, req)
	var lost []string
	for _, change := range diff.Changes {
		if !change.Old.IsZero() {
			lost = append(lost, fmt.Sprintf("%s (now %s)", change.Path, change.Old))
		}
	}
	if len(lost) > 0 {
		plan.Warnings = append(plan.Warnings, "it exists already, and this overwrites "+strings.Join(lost, ", "))
	}
	return plan, err
}

func (p singleton) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a := p.kind.host.Begin(m)
	live, err := p.current(ctx, provider.LookupRequest{URN: m.URN, Like: m.New})
	if err != nil {
		return provider.Object{}, a.Conclude(a.InDoubt(err), nil)
	}
	if live == nil {
		return p.setFirst(ctx, m)
	}
	found := m.Progress[model.FoundKey] // by now an earlier run may have overwritten it
	if found.IsNull() {
		found = withFound(value.Object{}, live.Outputs, m.New.Inputs.Keys())
	}
	tracker := findingsTracker{m.Tracker, found}
	if err := tracker.Save(ctx, nil); err != nil {
		return provider.Object{}, err
	}
	live.Private = live.Private.With(value.Keys(model.FoundKey), found)
	m.Old, m.Progress, m.Tracker = live, nil, tracker
	object, err := p.write(ctx, m)
	if failure, known := errors.AsType[*provider.Failure](err); known && failure.Left == nil && a.Unsure {
		failure.Left = live // the earlier run may have changed it, so what was found must be kept
	}
	return object, err
}

// setFirst writes a singleton that no read shows until it is set. If it is the parent that is missing, the service says so.
func (p singleton) setFirst(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	nothing, wanted := value.Object{}.Value(), *m.New
	wanted.Private = wanted.Private.With(value.Keys(model.FoundKey), nothing)
	m.New, m.Progress, m.Tracker = &wanted, nil, findingsTracker{m.Tracker, nothing}
	object, err := p.Lifecycle.Create(ctx, m)
	noteWrote(&object)
	noteWrote(leftBy(err))
	return object, err
}

// withFound adds to found what a read has in some fields.
func withFound(found, read value.Object, names []string) value.Value {
	for _, name := range names {
		found = found.With(value.Keys(name), read[name])
	}
	return found.Value()
}

// findingsTracker keeps what a takeover found in all the progress that its update saves.
type findingsTracker struct {
	provider.Tracker
	found value.Value
}

func (t findingsTracker) Save(ctx context.Context, progress value.Object) error {
	return t.Tracker.Save(ctx, over(progress, value.Object{model.FoundKey: t.found}))
}

func (t findingsTracker) Note(progress value.Object) {
	t.Tracker.Note(over(progress, value.Object{model.FoundKey: t.found}))
}

func (p singleton) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	m.Old = withNewFindings(m)
	return p.write(ctx, m)
}

// withNewFindings returns the old object of an update, which has noted the present value of each field that is newly set.
func withNewFindings(m provider.Mutation) *provider.Object {
	old := *m.Old
	found := old.Private[model.FoundKey]
	if found.IsNull() { // it was imported
		return &old
	}
	added := slices.DeleteFunc(m.New.Inputs.Keys(), func(name string) bool {
		return !old.Private.Get(privateWrote, name).IsNull() || !found.Get(name).IsNull()
	})
	old.Private = old.Private.With(value.Keys(model.FoundKey), withFound(found.Fields(), old.Outputs, added))
	return &old
}

func (p singleton) write(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := p.Lifecycle.Update(ctx, m)
	noteWrote(&object)
	noteWrote(leftBy(err))
	return object, err
}

func noteWrote(object *provider.Object) {
	if object != nil && object.Inputs != nil {
		object.Private = object.Private.With(value.Keys(privateWrote), object.Inputs.Value())
	}
}

// Delete puts back each field that still holds what Purlin wrote. One that somebody has changed since is theirs.
func (p singleton) Delete(ctx context.Context, m provider.Mutation) error {
	stored := provider.Stored{URN: m.URN, Object: *m.Old}
	a := p.kind.host.Begin(m)
	if err := a.Save(ctx, sending()); err != nil || !p.kind.host.Restores(stored) {
		return err
	}
	live, err := p.Read(ctx, stored)
	if live == nil {
		return a.Conclude(a.InDoubt(err), nil)
	}
	restored := *live
	restored.Inputs, err = p.kind.host.InputsLike(ctx, provider.Stored{URN: m.URN, Object: *live}, live.Private[model.FoundKey].Fields())
	if err != nil {
		return a.Conclude(err, nil)
	}
	for name, now := range live.Inputs {
		if !value.Equal(now, live.Private.Get(privateWrote, name)) {
			restored.Inputs[name] = now
		}
	}
	m.Old, m.New, m.Progress = live, &restored, nil
	_, err = p.Lifecycle.Update(ctx, m)
	if failure, known := errors.AsType[*provider.Failure](err); known {
		return provider.Failed(&diag.Error{
			Cause: fmt.Errorf("the values that it had before cannot be put back: %w", failure.Unwrap()),
			Next:  "to leave it as it is, give the resource RetainOnDelete",
		}, nil)
	}
	return err
}

func (p singleton) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if m.Old == nil || m.New == nil {
		return redo(ctx, p, m)
	}
	m.Old = withNewFindings(m)
	object, err := p.Lifecycle.Recover(ctx, m)
	if len(m.Progress) > 0 {
		noteWrote(object)
		noteWrote(leftBy(err))
	}
	return object, err
}
