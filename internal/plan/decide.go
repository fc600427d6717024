package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Suffix returns the seven hex digits of an automatic name. The serial is the
// generation: it is the same in a preview and the apply that follows it, and has
// moved on by the time of any later replacement.
func Suffix(snapshot *state.Snapshot, u urn.URN) string {
	sum := sha256.Sum256([]byte(snapshot.Seed + "\n" + string(u) + "\n" + strconv.FormatInt(snapshot.Serial, 10)))
	return hex.EncodeToString(sum[:4])[:7]
}

// Paths parses the field paths given to an option.
func Paths(option string, texts []string) ([]value.Path, error) {
	paths := make([]value.Path, len(texts))
	for i, text := range texts {
		var err error
		paths[i], err = value.ParsePath(text)
		if err != nil {
			return nil, &diag.Error{Field: option, Cause: err}
		}
	}
	return paths, nil
}

// Ignore returns inputs with the live inputs' values at the ignored paths.
func Ignore(inputs, live value.Object, ignored []value.Path) value.Object {
	for _, pattern := range ignored {
		// Backwards, so that removing an element does not shift those still to come.
		for _, path := range slices.Backward(inputs.Value().Expand(pattern)) {
			if live.At(path).IsNull() {
				inputs = inputs.With(path, value.Value{})
			}
		}
		for _, path := range live.Value().Expand(pattern) {
			if hasElements(inputs, path) {
				inputs = inputs.With(path, live.At(path).SecretLike(inputs.At(path)))
			}
		}
	}
	return inputs
}

// hasElements reports whether inputs has every list element that path passes
// through. Ignoring a field must not bring back an element that was removed.
func hasElements(inputs value.Object, path value.Path) bool {
	for i, step := range path[:len(path)-1] {
		if _, isIndex := step.Index(); isIndex && inputs.At(path[:i+1]).IsNull() {
			return false
		}
	}
	return true
}

// Annotate marks the changes that the ReplaceOnChanges option turns into
// replacements, and those that repair drift.
func Annotate(changes []provider.Change, replaceOn []value.Path, drift []value.Change) []Change {
	annotated := make([]Change, len(changes))
	for i, change := range changes {
		change.Replace = change.Replace || slices.ContainsFunc(replaceOn, change.Touches)
		drifted := slices.ContainsFunc(drift, func(d value.Change) bool { return d.Path.Overlaps(change.Path) })
		annotated[i] = Change{Change: change, Drift: drifted}
	}
	return annotated
}

// Decide returns the mildest action that covers every change. A replacement is
// only maybe one while each field that would force it is unknown.
func Decide(changes []Change) (action Action, maybe bool) {
	action = Same
	for _, change := range changes {
		switch {
		case change.Regardless, change.Replace && !change.New.HasUnknown():
			return Replace, false
		case change.Replace:
			action, maybe = Replace, true
		case action == Same:
			action = Update
		}
	}
	return action, maybe
}

// OptionChanges describes how a step changes the options that guard a record.
func OptionChanges(old *state.Record, s *Step) []string {
	var changes []string
	describe := func(name string, before, after bool) {
		switch {
		case after && !before:
			changes = append(changes, name+" is set")
		case before && !after:
			changes = append(changes, name+" is lifted")
		}
	}
	describe("Protect", old.Protect, s.Protect)
	describe("RetainOnDelete", old.Retain, s.RetainOnDelete)
	describe("Disposable", old.Disposable, s.Disposable)
	return changes
}
