package patch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// remover keeps absent the keys that a patch lists in its remove directive. An apply can remove only
// what its manager owns, so this takes a write of its own. The record's Removed holds, by path,
// each key's value and the managedFields entries that claimed it.
type remover struct {
	res *resource.Resource
	api applier.Applier
}

func (p Patch) remover() remover { return remover{p.res, p.api()} }

// unwanted returns the paths to remove that an object has.
func unwanted(inputs value.Object, object value.Value) []value.Path {
	return slices.DeleteFunc(meta.Removals(inputs), func(path value.Path) bool { return object.At(path).IsNull() })
}

// reconcile puts back the keys that are no longer listed, and removes those that are. If it fails, it returns live as it was.
func (r remover) reconcile(ctx context.Context, live value.Value, tracker provider.Tracker) (value.Value, error) {
	inputs := r.res.Inputs
	if len(r.res.Removed) == 0 && len(unwanted(inputs, live)) == 0 {
		return live, nil
	}
	err := r.api.WithLive(ctx, func(now value.Value) error {
		now, err := r.putBack(ctx, now, meta.Removals(inputs), r.res.Body(inputs))
		if err != nil {
			return err
		}
		if now, err = r.removeUnwanted(ctx, now, tracker); err != nil {
			return err
		}
		live = now
		return nil
	})
	return live, err
}

// claimsAround returns the claims on a path, on what is inside it and on what holds it.
func claimsAround(ledger *managed.Ledger, path value.Path) []managed.Claim {
	return slices.DeleteFunc(ledger.Claims(), func(c managed.Claim) bool { return !managed.Overlaps(c.Field, path) })
}

// try finds out by a dry run whether the unwanted keys can go from object,
// which is live or what an apply would make of it. It says whose each one is.
func (r remover) try(ctx context.Context, live, object value.Value) (warnings []string, err error) {
	paths := unwanted(r.res.Inputs, object)
	if len(paths) == 0 {
		return nil, nil
	}
	ledger, err := managed.Read(object)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		warning := fmt.Sprintf("%s is removed", path)
		for _, claim := range claimsAround(ledger, path) {
			if claim.Manager == r.res.Manager || !claim.Leaf {
				continue
			}
			if r.res.Peers().IsResource(claim.Owner) { // it would put the key back at every run
				return nil, &diag.Error{
					Field: path.String(),
					Cause: fmt.Errorf("it cannot be removed, since %s sets it", r.res.Peers().Describe(claim.Manager)),
					Next:  "remove it from that resource instead",
				}
			}
			warning = fmt.Sprintf("%s, set by %s, is removed", path, r.res.Peers().Describe(claim.Manager))
		}
		warnings = append(warnings, warning)
	}
	result, err := r.api.Overwrite(ctx, live, lacking(object, paths), true)
	if back := unwanted(r.res.Inputs, result); len(back) > 0 {
		return nil, &diag.Error{
			Field: back[0].String(),
			Cause: errors.New("it cannot be removed, since the API server gives it a default"),
			Next:  "set it to the value that you want instead",
		}
	}
	return warnings, err
}

// lacking returns the top-level fields to write for an object to lose the paths.
func lacking(object value.Value, paths []value.Path) value.Object {
	changed := value.Object{}
	for _, path := range paths {
		object = object.With(path, value.Value{})
		changed[applier.Pointer(path.Top())] = object.Get(path.Top())
	}
	return changed
}

// removeUnwanted removes the keys once their values and owners are on disk.
func (r remover) removeUnwanted(ctx context.Context, live value.Value, tracker provider.Tracker) (value.Value, error) {
	paths := unwanted(r.res.Inputs, live)
	if len(paths) == 0 {
		return live, nil
	}
	if _, err := r.try(ctx, live, live); err != nil {
		return live, err
	}
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	next := r.res.Record
	for _, path := range paths {
		var owners managed.Ledger
		for _, claim := range claimsAround(ledger, path) {
			if claim.Manager != r.res.Manager {
				owners.Grant(claim.Owner, claim.Field)
			}
		}
		entries, err := owners.Value()
		if err != nil {
			return live, err
		}
		old := r.res.Conceal(live).At(path)
		saved := value.Object{"value": old, "metadata": value.Object{"managedFields": entries}.Value()}
		next.Removed = next.Removed.With(value.Keys(path.String()), saved.Value().SecretIf(old.HasSecret()))
	}
	if err := tracker.Save(ctx, next.Progress(meta.UID(live))); err != nil {
		return live, err
	}
	if live, err = r.api.Overwrite(ctx, live, lacking(live, paths), false); err == nil {
		r.res.Removed = next.Removed
	}
	return live, err
}

// putBack restores the removed keys that are not in still and that the patch does not
// now set. One that someone has set since is theirs.
func (r remover) putBack(ctx context.Context, live value.Value, still []value.Path, set value.Value) (value.Value, error) {
	for _, text := range r.res.Removed.Keys() {
		path, err := value.ParsePath(text)
		if err != nil {
			return live, err
		}
		if slices.ContainsFunc(still, func(other value.Path) bool { return other.Covers(path) }) || !set.At(path).IsNull() {
			continue
		}
		if live, err = r.putBackOne(ctx, live, path, r.res.Removed[text]); err != nil {
			return live, err
		}
		r.res.Removed = r.res.Removed.With(value.Keys(text), value.Value{})
	}
	return live, nil
}

// putBackOne restores the value, then its owners. Like giveBack, it can be repeated if it is cut short between the two.
func (r remover) putBackOne(ctx context.Context, live value.Value, path value.Path, saved value.Value) (value.Value, error) {
	owners, err := managed.Read(saved)
	if err == nil && live.At(path).IsNull() {
		restored := live.With(path, saved.Get("value"))
		live, err = r.api.Overwrite(ctx, live, value.Object{applier.Pointer(path.Top()): restored.Get(path.Top())}, false)
	}
	if err != nil {
		return live, err
	}
	return r.api.Reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, claim := range claimsAround(ledger, path) {
			if claim.Manager == r.res.Manager && claim.Operation != "Apply" {
				ledger.Revoke(claim)
			}
		}
		taken := func(c managed.Claim) bool { return len(ledger.Owners(c.Field)) > 0 || !managed.In(c.Field, live) }
		for _, claim := range slices.DeleteFunc(owners.Claims(), taken) {
			ledger.Grant(claim.Owner, claim.Field)
		}
	})
}
