package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// An apply can remove only what its manager owns, so a patch removes the keys of
// others by a write of its own. The record's removed holds, by path, each one's
// value and the managedFields entries that claimed it.

func parseRemovals(given value.Value) ([]value.Path, error) {
	var texts []string
	if given.IsSecret() || json.Unmarshal([]byte(given.Text()), &texts) != nil {
		return nil, errors.New(`want a JSON list of field paths, such as ["data.old"], that is not secret`)
	}
	var paths []value.Path
	for _, text := range texts {
		path, err := value.ParsePath(text)
		if err != nil {
			return nil, err
		}
		if len(path) == 0 || slices.ContainsFunc(path, func(step value.Step) bool { _, isKey := step.Key(); return !isKey }) {
			return nil, fmt.Errorf("%q must name one key, and not reach into a list, whose positions may change", text)
		}
		if slices.ContainsFunc(paths, path.Overlaps) {
			return nil, fmt.Errorf("%q overlaps another path in the list", text)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// removals returns the paths that the patch keeps absent.
func (s *subject) removals() []value.Path {
	paths, _ := parseRemovals(directive(s.inputs, removeDirective)) // Check has refused a bad list
	return paths
}

func (s *subject) checkRemovals() error {
	var problems []error
	for _, path := range s.removals() {
		if fault := s.unremovable(path); fault != "" {
			problems = append(problems, &diag.Error{Field: path.String(), Cause: errors.New("it cannot be removed: " + fault), Next: "correct the path given to kube.Remove"})
		}
	}
	return errors.Join(problems...)
}

func (s *subject) unremovable(path value.Path) string {
	if slices.ContainsFunc([]value.Path{value.Keys("apiVersion"), value.Keys("kind"), metaPath("name"), metaPath("namespace")}, path.Overlaps) {
		return "it identifies the object"
	}
	if path.Top() == s.quirks.plainText {
		return "the cluster keeps it under " + s.quirks.encoded
	}
	at := s.shape
	for _, step := range path {
		key, _ := step.Key()
		if object := at.object(); !object.Open && object.Fields.Find(key) == nil {
			return fmt.Sprintf("%s has no field %q", object.Name, key)
		}
		if at.Kind == schema.List {
			return "it reaches into a list"
		}
		if at = at.child(step); at.flags.Has(schema.OutputOnly) {
			return "only the server sets it"
		}
	}
	if set := s.body(s.inputs).At(path); !set.IsNull() && !set.IsUnknown() {
		return "the patch also sets it"
	}
	return ""
}

// unwanted returns the paths to remove that an object has.
func (s *subject) unwanted(object value.Value) []value.Path {
	return slices.DeleteFunc(s.removals(), func(path value.Path) bool { return object.At(path).IsNull() })
}

// noteReturns adds to the inputs each key that is back, which makes it drift.
func (d *drift) noteReturns(outputs value.Value) {
	for _, path := range d.removals() {
		d.inputs = withoutKey(d.inputs, path, nil).With(path, outputs.At(path))
		if manager := d.managerOf(path); manager != "" {
			d.changedBy = d.changedBy.With(value.Keys(path.String()), value.String(manager))
		}
	}
}

// withoutKey removes a key, and each map that this empties unless like has it.
func withoutKey(inputs value.Object, path value.Path, like value.Object) value.Object {
	if inputs.At(path).IsNull() {
		return inputs
	}
	inputs = inputs.With(path, value.Value{})
	for parent := path[:len(path)-1]; len(parent) > 0 && inputs.At(parent).IsZero() && like.At(parent).IsNull(); parent = parent[:len(parent)-1] {
		inputs = inputs.With(parent, value.Value{})
	}
	return inputs
}

// removalChanges returns one change for each key that the patch is about to remove,
// and takes out of old's inputs those that a read put there.
func (s *subject) removalChanges(old *subject, live value.Value) []provider.Change {
	for _, path := range old.removals() {
		old.inputs = withoutKey(old.inputs, path, s.inputs)
	}
	var changes []provider.Change
	for _, path := range s.unwanted(live) {
		if old.inputs.At(path).IsNull() { // or it is the patch's own, and dropped
			changes = append(changes, provider.Change{Change: value.Change{Path: path, Old: live.At(path)}, Note: old.driftNote(path)})
		}
	}
	return changes
}

// claimsAround returns the claims on a path, on what is inside it and on what holds it.
func claimsAround(ledger *managed.Ledger, path value.Path) []managed.Claim {
	return slices.DeleteFunc(ledger.Claims(), func(c managed.Claim) bool { return !managed.Overlaps(c.Field, path) })
}

// tryRemoval finds out by a dry run whether the unwanted keys can go from object,
// which is live or what an apply would make of it. It says whose each one is.
func (s *subject) tryRemoval(ctx context.Context, live, object value.Value) (warnings []string, err error) {
	paths := s.unwanted(object)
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
			if claim.Manager == s.manager || !claim.Leaf {
				continue
			}
			if s.isResource(claim.Owner) { // it would put the key back at every run
				return nil, &diag.Error{Field: path.String(), Cause: fmt.Errorf("it cannot be removed, since %s sets it", s.ownerName(claim.Manager)), Next: "remove it from that resource instead"}
			}
			warning = fmt.Sprintf("%s, set by %s, is removed", path, s.ownerName(claim.Manager))
		}
		warnings = append(warnings, warning)
	}
	result, err := s.overwrite(ctx, live, lacking(object, paths), true)
	if back := s.unwanted(result); len(back) > 0 {
		return nil, &diag.Error{Field: back[0].String(), Cause: errors.New("it cannot be removed, since the API server gives it a default"), Next: "set it to the value that you want instead"}
	}
	return warnings, err
}

// lacking returns the top-level fields to write for an object to lose the paths.
func lacking(object value.Value, paths []value.Path) value.Object {
	changed := value.Object{}
	for _, path := range paths {
		object = object.With(path, value.Value{})
		changed[pointer(path.Top())] = object.Get(path.Top())
	}
	return changed
}

// removeUnwanted removes the keys once their values and owners are on disk.
func (s *subject) removeUnwanted(ctx context.Context, live value.Value, tracker provider.Tracker) (value.Value, error) {
	paths := s.unwanted(live)
	if len(paths) == 0 {
		return live, nil
	}
	if _, err := s.tryRemoval(ctx, live, live); err != nil {
		return live, err
	}
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	next := s.record
	for _, path := range paths {
		var owners managed.Ledger
		for _, claim := range claimsAround(ledger, path) {
			if claim.Manager != s.manager {
				owners.Grant(claim.Owner, claim.Field)
			}
		}
		entries, err := owners.Value()
		if err != nil {
			return live, err
		}
		old := s.conceal(live).At(path)
		saved := value.Object{"value": old, "metadata": value.Object{"managedFields": entries}.Value()}
		next.removed = next.removed.With(value.Keys(path.String()), saved.Value().SecretIf(old.HasSecret()))
	}
	if err := tracker.Save(ctx, next.progress(uidOf(live))); err != nil {
		return live, err
	}
	if live, err = s.overwrite(ctx, live, lacking(live, paths), false); err == nil {
		s.removed = next.removed
	}
	return live, err
}

// putBack restores the removed keys that are not in still and that the patch does not
// now set. One that someone has set since is theirs.
func (s *subject) putBack(ctx context.Context, live value.Value, still []value.Path, set value.Value) (value.Value, error) {
	for _, text := range s.removed.Keys() {
		path, err := value.ParsePath(text)
		if err != nil {
			return live, err
		}
		if slices.ContainsFunc(still, func(other value.Path) bool { return other.Covers(path) }) || !set.At(path).IsNull() {
			continue
		}
		if live, err = s.putBackOne(ctx, live, path, s.removed[text]); err != nil {
			return live, err
		}
		s.removed = s.removed.With(value.Keys(text), value.Value{})
	}
	return live, nil
}

// putBackOne takes two writes, and can be repeated, as giveBack does and can.
func (s *subject) putBackOne(ctx context.Context, live value.Value, path value.Path, saved value.Value) (value.Value, error) {
	owners, err := managed.Read(saved)
	if err == nil && live.At(path).IsNull() {
		restored := live.With(path, saved.Get("value"))
		live, err = s.overwrite(ctx, live, value.Object{pointer(path.Top()): restored.Get(path.Top())}, false)
	}
	if err != nil {
		return live, err
	}
	return s.reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, claim := range claimsAround(ledger, path) {
			if claim.Manager == s.manager && claim.Operation != "Apply" {
				ledger.Revoke(claim)
			}
		}
		taken := func(c managed.Claim) bool { return len(ledger.Owners(c.Field)) > 0 || !managed.In(c.Field, live) }
		for _, claim := range slices.DeleteFunc(owners.Claims(), taken) {
			ledger.Grant(claim.Owner, claim.Field)
		}
	})
}
