package pulumi

import (
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func replaces(detail *pulumirpc.PropertyDiff) bool {
	return strings.HasSuffix(detail.GetKind().String(), "_REPLACE")
}

// changesOf turns a plugin's diff, which may be nil or say that it does not know, into the changes from an object to new inputs.
func changesOf(diff *pulumirpc.DiffResponse, old *provider.Object, inputs value.Object) []provider.Change {
	var changes []provider.Change
	said := diff.GetChanges()
	if said != pulumirpc.DiffResponse_DIFF_NONE {
		changes = namedChanges(diff, old, inputs)
	}
	// Some plugins name only what replaces, or nothing. And an unknown may turn out to be a change, whatever they say.
	isComplete := said == pulumirpc.DiffResponse_DIFF_NONE || len(diff.GetDetailedDiff())+len(diff.GetDiffs()) > 0
	named := len(changes)
	for _, change := range value.Diff(old.Inputs.Value(), inputs.Value()) {
		isNamed := slices.ContainsFunc(changes[:named], func(c provider.Change) bool { return c.Path.Overlaps(change.Path) })
		if !isNamed && (!isComplete || change.New.HasUnknown()) {
			changes = append(changes, provider.Change{Change: change})
		}
	}
	if len(changes) == 0 && said == pulumirpc.DiffResponse_DIFF_SOME {
		changes = append(changes, provider.Change{Change: value.Change{Path: value.Keys("(provider)")}, Note: "it reports a change"})
	}
	return changes
}

// namedChanges returns those that a diff names, in the finest detail that it has.
func namedChanges(diff *pulumirpc.DiffResponse, old *provider.Object, inputs value.Object) (changes []provider.Change) {
	details := diff.GetDetailedDiff()
	for _, text := range slices.Sorted(maps.Keys(details)) {
		changes = append(changes, provider.Change{Change: changeAt(pathOf(text), old, inputs), Replace: replaces(details[text])})
	}
	coarse := diff.GetReplaces()
	if len(details) == 0 {
		coarse = slices.Concat(coarse, diff.GetDiffs())
	}
	for _, text := range slices.Sorted(slices.Values(coarse)) {
		path, replace := pathOf(text), slices.Contains(diff.GetReplaces(), text)
		inside := func(c provider.Change) bool { return c.Path.Overlaps(path) }
		switch i := slices.IndexFunc(changes, inside); {
		case i < 0:
			changes = append(changes, provider.Change{Change: changeAt(path, old, inputs), Replace: replace})
		case replace && !slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Replace && inside(c) }):
			changes[i].Replace = true
		}
	}
	return changes
}

func pathOf(text string) value.Path {
	path, err := value.ParsePath(text)
	if err != nil || len(path) == 0 {
		return value.Keys(text)
	}
	return path
}

// changeAt stops at a secret, whose keys are secret too, and at an unknown.
func changeAt(path value.Path, old *provider.Object, inputs value.Object) value.Change {
	for length := 1; length < len(path); length++ {
		outer := path[:length]
		if inputs.At(outer).IsSecret() || inputs.At(outer).IsUnknown() || old.Inputs.At(outer).IsSecret() {
			path = outer
		}
	}
	before, after := old.Inputs.At(path), inputs.At(path)
	if value.Equal(before, after) { // then the plugin has compared with what is there
		before = old.Outputs.At(path)
	}
	return value.Change{Path: path, Old: before.SecretLike(after), New: after.SecretLike(before)}
}

// drifted returns an object's stored inputs, with the live value wherever its outputs have changed since they were stored.
// Suggested are the inputs that the plugin's Read gave, which may be nil, or the stored ones again.
func drifted(stored *provider.Object, live, suggested value.Object) value.Object {
	inputs := stored.Inputs
	for _, change := range value.Diff(stored.Outputs.Value(), live.Value()) {
		path := change.Path
		if i := slices.IndexFunc(path, isIndex); i >= 0 {
			path = path[:i]
		}
		given, before, now := stored.Inputs.At(path), stored.Outputs.At(path), live.At(path)
		switch {
		case stored.Inputs.At(path[:1]).IsNull(), isBlank(before) && isBlank(now):
		case !given.IsNull() && value.Equal(given, before):
			inputs = inputs.With(path, now.SecretLike(given))
		case !suggested.At(path).IsNull() && !stored.Inputs.At(path[:len(path)-1]).IsNull():
			inputs = inputs.With(path, suggested.At(path).SecretLike(given).SecretLike(now))
		}
	}
	return inputs
}

func isIndex(step value.Step) bool {
	_, is := step.Index()
	return is
}

// isBlank reports whether a value is one of the ways in which plugins say that nothing is set.
func isBlank(v value.Value) bool {
	if v.Kind() == value.KindList || v.Kind() == value.KindObject {
		return len(v.Items())+len(v.Fields()) == 0
	}
	return v.IsZero()
}
