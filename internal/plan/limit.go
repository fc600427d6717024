package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// ErrDeviation is wrapped by each error of Deviation.
var ErrDeviation = errors.New("which the plan did not show, so this step was not run")

// Deviation returns the error for something that the plan did not show.
func Deviation(field string, what error) error {
	return &diag.Error{
		Field: field,
		Cause: fmt.Errorf("%w, %w", what, ErrDeviation),
		Next: "run `purlin up` again to see a new plan; " +
			"if this repeats, make the program give the same result on every run (no clock, no random numbers)",
	}
}

// options are those that a plan's checks rest on.
type options struct {
	kind                                goal.Kind
	provider                            urn.URN
	protect, retain, disposable, adopts bool
	plugin                              string
}

func optionsOf(s *Step) options {
	return options{s.Kind, s.Provider, s.Protect, s.RetainOnDelete, s.Disposable, s.Import, string(s.Plugin.Value().JSON())}
}

// Within fails unless the step that the apply arrived at stays within the
// planned one. It may do less.
func Within(planned, actual *Step) error {
	if optionsOf(actual) != optionsOf(planned) {
		return Deviation("", errors.New("its options have changed"))
	}
	if actual.Action == Same {
		return nil
	}
	if actual.DataLoss != "" && !planned.Consented {
		return Deviation("", errors.New(actual.DataLoss))
	}
	if actual.Action != planned.Action && (actual.Action != Update || planned.Action != Replace) {
		return Deviation("", fmt.Errorf("it now needs to %s", actual.Action))
	}
	if change := firstDeviation(nil, planned.Inputs.Value(), actual.Inputs.Value()); change != nil {
		return Deviation(change.Path.String(), fmt.Errorf("the value is now %s instead of %s", change.New, change.Old))
	}
	if actual.Action != Update {
		if shown := planned.Object.Identity; shown != "" && shown != actual.Object.Identity {
			return Deviation("", fmt.Errorf("it would now be %s", actual.Object.ID))
		}
		return nil
	}
	for _, change := range actual.Changes {
		if !slices.ContainsFunc(planned.Changes, func(shown Change) bool { return shown.Path.Overlaps(change.Path) || shifts(shown, change) }) {
			return Deviation(change.Path.String(), errors.New("the field would change"))
		}
	}
	return nil
}

// shifts reports whether a planned unknown lies in a list that holds the actual change
// too: if it turns out absent, the later elements move up.
func shifts(shown, actual Change) bool {
	if len(shown.Path) == 0 {
		return false
	}
	_, inList := shown.Path[len(shown.Path)-1].Index()
	return inList && shown.New.IsUnknown() && shown.Path[:len(shown.Path)-1].Covers(actual.Path)
}

// Conforms reports whether actual equals planned wherever planned is known.
func Conforms(planned, actual value.Value) bool { return firstDeviation(nil, planned, actual) == nil }

// firstDeviation returns where actual departs from planned, or nil.
func firstDeviation(at value.Path, planned, actual value.Value) *value.Change {
	switch {
	case planned.IsUnknown(), value.Equal(planned, actual):
		return nil
	case planned.Kind() == value.KindList && actual.Kind() == value.KindList && listConforms(planned.Items(), actual.Items()):
		return nil
	case planned.Kind() != value.KindObject || actual.Kind() != value.KindObject:
		return &value.Change{Path: at, Old: planned.SecretLike(actual), New: actual.SecretLike(planned)}
	}
	for _, key := range slices.Concat(planned.Fields().Keys(), actual.Fields().Keys()) {
		inner := at
		if !planned.IsSecret() && !actual.IsSecret() { // or else the keys are secret too
			inner = at.Append(value.Key(key))
		}
		if found := firstDeviation(inner, planned.Get(key), actual.Get(key)); found != nil {
			return found
		}
	}
	return nil
}

// listConforms allows for unknown elements that turn out absent, and so are left out.
func listConforms(planned, actual []value.Value) bool {
	absent := len(planned) - len(actual)
	if absent < 0 {
		return false
	}
	// reachable[n] says that the elements so far conform with n of them left out.
	reachable := make([]bool, absent+1)
	reachable[0] = true
	for i, item := range planned {
		for n := absent; n >= 0; n-- {
			reachable[n] = reachable[n] && i-n < len(actual) && Conforms(item, actual[i-n]) || n > 0 && reachable[n-1] && item.IsUnknown()
		}
	}
	return reachable[absent]
}
