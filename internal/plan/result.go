package plan

import (
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// ErrMispredicted is wrapped by each error of CheckResult.
var ErrMispredicted = errors.New("the result differs from the plan")

// CheckResult fails for each output of a create or an update that is not as its provider
// predicted. An output that was not predicted, and an unknown part of one, may be anything.
func CheckResult(predicted, outputs value.Object) error {
	var problems []error
	for _, name := range predicted.Keys() {
		change := firstDeviation(value.Keys(name), predicted[name], outputs[name])
		if change == nil {
			continue
		}
		problems = append(problems, &diag.Error{
			Field: change.Path.String(),
			Cause: fmt.Errorf("%w: it is %s instead of %s", ErrMispredicted, change.New, change.Old),
			Next: "the object is recorded as it is, so run `purlin up` again to go on from there; " +
				"unless something else changed it meanwhile, report this as a fault of its provider",
		})
	}
	return errors.Join(problems...)
}
