package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// Deviation returns the error for something that the plan did not show.
func Deviation(field string, what error) error {
	return &diag.Error{
		Field: field,
		Cause: fmt.Errorf("%w, which the plan did not show, so this step was not run", what),
		Next:  "run `purlin up` again to see a new plan; if this repeats, make the program give the same result on every run (no clock, no random numbers)",
	}
}

// Allows fails unless the step that the apply arrived at stays within the
// planned one. It may do less.
func (planned *Step) Allows(actual *Step) error {
	if actual.Kind != planned.Kind || actual.Provider != planned.Provider || actual.Protect != planned.Protect ||
		actual.RetainOnDelete != planned.RetainOnDelete || actual.Import != planned.Import {
		return Deviation("", errors.New("its options have changed"))
	}
	if actual.Action == Same {
		return nil
	}
	if actual.Action != planned.Action && (actual.Action != Update || planned.Action != Replace) {
		return Deviation("", fmt.Errorf("it now needs to %s", actual.Action))
	}
	for _, change := range value.Diff(actual.Inputs.Value(), planned.Inputs.Value()) {
		if !Conforms(change.New, change.Old) {
			return Deviation(change.Path.String(), fmt.Errorf("the value is now %s instead of %s", change.Old, change.New))
		}
	}
	if actual.Action != Update {
		if shown := planned.Object.Identity; shown != "" && shown != actual.Object.Identity {
			return Deviation("", fmt.Errorf("it would now be %s", actual.Object.ID))
		}
		return nil
	}
	for _, change := range actual.Changes {
		if !slices.ContainsFunc(planned.Changes, func(shown Change) bool { return shown.Path.Overlaps(change.Path) }) {
			return Deviation(change.Path.String(), errors.New("the field would change"))
		}
	}
	return nil
}

// Conforms reports whether actual equals planned wherever planned is known.
func Conforms(planned, actual value.Value) bool {
	for _, change := range value.Diff(actual.Reveal(), planned.Reveal()) {
		if !change.New.IsUnknown() {
			return false
		}
	}
	return true
}
