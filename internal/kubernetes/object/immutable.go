package object

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// UpdateTrial is the outcome of an update's dry run. The zero value says that none was made.
type UpdateTrial struct {
	Accepted bool
	Answer   value.Value  // if it was accepted
	Refused  quirks.Paths // the fields that the server calls immutable
	// Cleared are the leftovers in the live object that must go for it to be accepted, and Warnings word them.
	Cleared  quirks.Paths
	Warnings []string
}

// TryUpdate asks the server, by a dry run, whether the object can go from the previous inputs to its own in place.
func (o Object) TryUpdate(ctx context.Context, previous value.Object) UpdateTrial {
	body := account.Of(o.res.Quirks.PodSpec).SpelledOut(previous.Value(), o.res.Body(o.res.Inputs))
	reply, err := o.api().Apply(ctx, applier.WithUID(body, o.res.UID), applier.Options{Force: true, DryRun: true})
	if mayBeBlocked(err) {
		return o.tryUnblocked(ctx, previous, body, err)
	}
	if err != nil {
		return UpdateTrial{Refused: quirks.ParsePaths(kubeapi.Status(err).Immutable())}
	}
	return UpdateTrial{Accepted: true, Answer: reply.Object}
}

// tryUnblocked repeats a refused trial without the leftovers that are in its way, if there are any.
func (o Object) tryUnblocked(ctx context.Context, previous value.Object, body value.Value, refusal error) (trial UpdateTrial) {
	_ = o.api().WithLive(ctx, func(live value.Value) error { // the update reports any error
		u := o.unblocker(previous, live, body)
		found, err := u.find(ctx, refusal)
		trial = UpdateTrial{Accepted: err == nil, Answer: found.result, Warnings: u.warnings(found)}
		for _, field := range found.fields {
			trial.Cleared = append(trial.Cleared, field.Path)
		}
		return err
	})
	return trial
}

// MarkReplacements sets Replace on each change to a field that cannot change. The server's word comes
// first: if it accepts the update, only a sticky value forces a replacement. Otherwise the schema and the quirks decide too.
func MarkReplacements(changes []provider.Change, r *resource.Resource, old provider.Object, trial UpdateTrial) {
	var fixed quirks.Paths
	switch {
	case trial.Accepted && r.Quirks.Sticky == nil:
		return
	case trial.Accepted:
		fixed = r.Quirks.Sticky.Stuck(r.Inputs.Value(), trial.Answer)
	case old.Outputs["immutable"].Bool():
		fixed = slices.Concat(r.Quirks.Immutable, r.Quirks.Sealed, trial.Refused)
	default:
		fixed = slices.Concat(r.Quirks.Immutable, trial.Refused)
	}
	fixed = slices.DeleteFunc(slices.Clone(fixed), func(path value.Path) bool {
		return r.Shape.At(path).Same(old.Inputs.At(path), r.Inputs.At(path))
	})
	for i, change := range changes {
		if r.Shape.At(change.Path).Same(change.New, old.Outputs.At(change.Path)) {
			continue // the program now states what was a default
		}
		bySchema := !trial.Accepted && r.Shape.ImmutableAt(change.Path)
		changes[i].Replace = bySchema || slices.ContainsFunc(fixed, change.Path.Overlaps)
	}
}
