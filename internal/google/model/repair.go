package model

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// The keys in Private of what a failed update leaves for the next. Each is a list of paths.
const (
	privateUnfinished = "unfinished" // the fields to send again
	privateKept       = "kept"       // the unset fields that the service was seen to keep
)

// updateFailed reports whether an object's problem comes from an update, and not from its create.
func updateFailed(object provider.Object) bool {
	return object.Problem != "" && !object.Private[privateUnfinished].IsNull()
}

func storedPaths(list value.Value) (paths quirks.Paths) {
	for _, item := range list.Items() {
		if path, err := value.ParsePath(item.Text()); err == nil && len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// pathList returns paths as Private keeps them, which is without the keys of any secret.
func (u *Update) pathList(paths []value.Path) value.Value {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = hideSecretKeys(value.Change{Path: path}, u.Old.Inputs, u.New.Inputs).Path.String()
	}
	var items []value.Value
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		items = append(items, value.String(text))
	}
	return value.List(items...)
}

// repairs adds to edits those that send again what a failure has left in doubt: after a create
// every input, and after an update the fields of the call that failed.
func (d Differ) repairs(old provider.Object, edits []Edit, inputs value.Object) []Edit {
	if old.Problem == "" {
		return edits
	}
	if !updateFailed(old) {
		return d.WithRepairs(edits, inputs)
	}
	all := slices.Clone(edits)
	for _, path := range storedPaths(old.Private[privateUnfinished]) {
		changes := []value.Change{{Path: path, New: inputs.At(path)}}
		if d.kind.Routes.listAround(path) == nil && !inputs.At(path).IsNull() {
			changes = d.changes(path, value.Value{}, inputs.At(path))
		}
		for _, change := range changes {
			change.Old = change.New
			e := Edit{change, d.kind.Routes.route(change)}
			if d.kind.Routes.canRepeat(e) && !slices.ContainsFunc(all, func(other Edit) bool { return other.Path.Covers(e.Path) }) {
				all = append(all, e)
			}
		}
	}
	return all
}

// MarkFailed makes an object a problem until an update succeeds, and notes what that must send.
func (u *Update) MarkFailed(object *provider.Object, failure error, doubted []value.Path) {
	object.Problem = u.scrub(failure.Error())
	if u.Creating || u.Old.Problem != "" && !updateFailed(u.Old) {
		return // it is still the create that needs repair
	}
	paths := slices.Concat(storedPaths(u.Old.Private[privateUnfinished]), doubted)
	object.Private = object.Private.With(value.Keys(privateUnfinished), u.pathList(paths))
}

// Paths returns the inputs that a step sends.
func (s Step) Paths() (paths []value.Path) {
	if s.Element != nil {
		return []value.Path{wholeList(s.Element.list.Path)}
	}
	for _, e := range s.Edits {
		paths = append(paths, wholeList(e.Path))
	}
	return paths
}
