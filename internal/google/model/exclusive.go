package model

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// checkExclusive refuses two fields of a group that takes one. A pair that the object already has is
// let through, since the service has taken or shown it.
func (c *coercer) checkExclusive(inputs value.Object) {
	for _, group := range c.kind.Rules.Exclusive {
		set := setAmong(c.kind.Shape, group, inputs)
		if len(set) < 2 || c.old != nil && len(setAmong(c.kind.Shape, set, c.old.Inputs)) == len(set) {
			continue
		}
		next := fmt.Sprintf("remove one of the two; if the service does take both, say so under types.%s.not.exclusive in quirks/%s.yaml",
			c.kind.Name, c.kind.API.Name)
		c.fail(set[1], next, "it cannot be set together with %s", set[0])
	}
}

// setAmong returns the paths at which inputs certainly say something. An unknown may turn out unset,
// and a zero is no choice, unless it is a structure whose presence is all that it says.
func setAmong(shape *Shape, paths quirks.Paths, inputs value.Object) (set quirks.Paths) {
	for _, path := range paths {
		v := inputs.At(path)
		if v.IsNull() || v.IsUnknown() {
			continue
		}
		if !shape.isZero(path, v) || shape.isMarker(shape.fieldAt(path).Type) {
			set = append(set, path)
		}
	}
	return set
}
