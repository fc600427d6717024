package quirks

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// Handover names fields, in whatever kind, that a program drops so that a controller can set them.
type Handover struct {
	Paths       Paths
	Subresource string   // if set, the kind must serve it
	Annotations []string // if set, the object must have one of them
}

// HandoverAt returns the rule for a field that an object with these inputs has dropped, or nil.
func HandoverAt(path value.Path, inputs value.Object) *Handover {
	annotated := func(name string) bool { return !inputs.Get("metadata", "annotations", name).IsNull() }
	for _, rule := range loaded().HandedOver {
		if rule.Paths.Cover(path) && (rule.Annotations == nil || slices.ContainsFunc(rule.Annotations, annotated)) {
			return rule
		}
	}
	return nil
}
