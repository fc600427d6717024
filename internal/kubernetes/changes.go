package kubernetes

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func replaces(changes []provider.Change) bool {
	return slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Replace })
}

// inputChanges compares the inputs. Values that mean the same to the server are no change.
func inputChanges(old, next *resource.Resource) (changes []provider.Change) {
	before := normalized(next, next.Quirks.Respelled(old.Inputs.Value(), next.Inputs))
	for _, change := range value.Diff(before, normalized(next, next.Inputs.Value())) {
		if !next.Shape.At(change.Path).Same(change.Old, change.New) {
			replace := changesIdentity(old, next, change.Path)
			changes = append(changes, provider.Change{Change: change, Replace: replace, Note: old.DriftNote(change.Path)})
		}
	}
	return changes
}

// normalized returns inputs with another tool's marks, and without the fields whose zero value means the same as none.
func normalized(r *resource.Resource, inputs value.Value) value.Value {
	for _, path := range append([]value.Path{meta.Path("labels"), meta.Path("annotations")}, r.Quirks.VoidIfZero...) {
		if field := inputs.At(path); !field.IsNull() && field.IsZero() {
			inputs = inputs.With(path, value.Value{})
		}
	}
	return record.Handover{Marks: r.Marks}.Mark(inputs)
}

// changesIdentity reports whether a change at a path makes this another object, or another patch.
func changesIdentity(old, next *resource.Resource, changed value.Path) bool {
	for _, path := range []value.Path{value.Keys("kind"), meta.Path("name"), meta.Path("namespace")} {
		if changed.Covers(path) && !value.Equal(old.Inputs.At(path), next.Inputs.At(path)) {
			return true
		}
	}
	if changed.Top() == "apiVersion" {
		return old.Addr.Group() != next.Addr.Group()
	}
	return next.Patch && changed.Covers(meta.AnnotationPath(meta.ManagerDirective)) && old.Manager != next.Manager
}

// mayBeImmutable reports whether the schema or the quirks say that a field of live cannot change.
func mayBeImmutable(r *resource.Resource, live value.Object, path value.Path) bool {
	if r.Shape.ImmutableAt(path) || slices.ContainsFunc(r.Quirks.Immutable, path.Overlaps) {
		return true
	}
	return live["immutable"].Bool() && slices.ContainsFunc(r.Quirks.Sealed, path.Overlaps)
}

// hiddenChanges returns the differences that show in no input. Each one replaces the resource.
func hiddenChanges(old, next *resource.Resource) (changes []provider.Change) {
	add := func(name string, from, to value.Value) {
		if !value.Equal(from, to) {
			changes = append(changes, provider.Change{Change: value.Change{Path: value.Keys(name), Old: from, New: to}, Replace: true})
		}
	}
	if next.Cluster != "" && old.Cluster != "" {
		add("cluster", value.String(old.Cluster), value.String(next.Cluster))
	}
	add("patch", value.Bool(old.Patch), value.Bool(next.Patch))
	return changes
}

// rerun replaces a Job that has not succeeded, if the resource asks for that.
func rerun(r *resource.Resource, live value.Value) []provider.Change {
	if !r.Quirks.RunsOnce || r.Patch || !meta.Enabled(meta.Annotation(r.Inputs, meta.ReplaceUnreadyDirective)) {
		return nil
	}
	verdict := r.Quirks.Readiness()(live)
	if verdict.Ready() {
		return nil
	}
	change := value.Change{Path: value.Keys("status"), Old: value.String(verdict.Reason), New: value.String("run again")}
	return []provider.Change{{Change: change, Replace: true, Note: meta.ReplaceUnreadyDirective + " is set"}}
}

// afterExpiry returns the changes of an object that the cluster has deleted after its run. Only a new one can have them.
func afterExpiry(old, next *resource.Resource, changes []provider.Change) []provider.Change {
	if !replaces(changes) && value.Equal(old.Body(old.Inputs), old.Body(next.Inputs)) { // only directives differ
		return nil
	}
	for i := range changes {
		changes[i].Replace, changes[i].Note = true, "it has finished and expired, so it runs again"
	}
	return changes
}

// overrides warns of each input to which a patch has given another value.
func overrides(r *resource.Resource) (warnings []string) {
	for _, path := range r.ChangedBy.Keys() {
		if manager := r.ChangedBy[path].Text(); r.Peers().IsPatch(manager) {
			warnings = append(warnings, fmt.Sprintf("%s is overridden by %s", path, r.Peers().Describe(manager)))
		}
	}
	return warnings
}
