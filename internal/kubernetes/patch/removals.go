package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// CheckRemovals reports each path in a patch's remove directive that cannot be removed.
func CheckRemovals(r *resource.Resource) error {
	var problems []error
	for _, path := range meta.Removals(r.Inputs) {
		if fault := unremovable(r, path); fault != "" {
			cause := errors.New("it cannot be removed: " + fault)
			problems = append(problems, &diag.Error{Field: path.String(), Cause: cause, Next: "correct the path given to kube.Remove"})
		}
	}
	return errors.Join(problems...)
}

func unremovable(r *resource.Resource, path value.Path) string {
	identifying := []value.Path{value.Keys("apiVersion"), value.Keys("kind"), meta.Path("name"), meta.Path("namespace")}
	if slices.ContainsFunc(identifying, path.Overlaps) {
		return "it identifies the object"
	}
	if path.Top() == r.Quirks.PlainText {
		return "the cluster keeps it under " + r.Quirks.Encoded
	}
	at := r.Shape
	for _, step := range path {
		key, _ := step.Key()
		if object := at.Object(); !object.Open && object.Fields.Find(key) == nil {
			return fmt.Sprintf("%s has no field %q", object.Name, key)
		}
		if at.Kind == schema.List {
			return "it reaches into a list"
		}
		at = at.Child(step)
		if at.Flags.Has(schema.OutputOnly) {
			return "only the server sets it"
		}
	}
	if set := r.Body(r.Inputs).At(path); !set.IsNull() && !set.IsUnknown() {
		return "the patch also sets it"
	}
	return ""
}

// RemovalChanges returns one change for each key that a patch with these inputs is about to remove from
// live. It also returns old's inputs without the keys that a read put there to show that they are back.
func RemovalChanges(old *resource.Resource, inputs value.Object, live value.Value) (changes []provider.Change, previous value.Object) {
	previous = old.Inputs
	for _, path := range meta.Removals(old.Inputs) {
		previous = drift.WithoutKey(previous, path, inputs)
	}
	for _, path := range unwanted(inputs, live) {
		if previous.At(path).IsNull() { // or it is the patch's own, and dropped
			changes = append(changes, provider.Change{Change: value.Change{Path: path, Old: live.At(path)}, Note: old.DriftNote(path)})
		}
	}
	return changes, previous
}
