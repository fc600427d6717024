package google

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// HoldsData reports whether stored data goes with an object.
func (h Host) HoldsData(resource *schema.Resource, req provider.LossRequest) (bool, error) {
	holding, err := h.cloud.quirks.Holding(req.URN.Type(), resource.Lifecycle)
	if err != nil {
		return false, err
	}
	excepted := slices.ContainsFunc(holding.Except, func(condition quirks.Condition) bool {
		if arg := resource.Args.Find(condition.Path.Top()); arg != nil && arg.Flags.Has(schema.Parameter) {
			// An argument such as deletePolicy steers our own delete, and nobody else's.
			return !req.Vanished && condition.MetBy(req.Object.Inputs)
		}
		return condition.MetBy(req.Object.Outputs)
	})
	return holding.Data != excepted, nil
}

// mayHoldData reports whether objects of the type hold data, or some do.
func (k *kind) mayHoldData() bool {
	holding, err := k.library.Holding(k.api.Token(k.name), "")
	return err != nil || holding.Data || len(holding.Except) > 0
}

// Takes returns the identities of the objects that are deleted with a stored one
// although their names do not lie under its name, such as a machine's disks.
func (h Host) Takes(stored provider.Stored) []string {
	k, at, err := h.cloud.locate(stored.URN.Type(), stored.Object)
	if err != nil {
		return nil // whatever plans the object reports this
	}
	var identities []string
	for _, rule := range k.rules.Takes {
		for _, path := range stored.Object.Outputs.Value().Expand(rule.Path) {
			siblings := stored.Object.Outputs.At(path[:len(path)-1])
			name, isName := k.reference(path, stored.Object.Outputs.At(path).Text(), at)
			if isName && siblings.Get(rule.If).Bool() {
				name.Service = k.service
				identities = append(identities, name.Identity())
			}
		}
	}
	return identities
}

// OnlyForgets reports whether the deletion of a stored object leaves it in the cloud.
func (h Host) OnlyForgets(stored provider.Stored) bool {
	k, _, err := h.cloud.locate(stored.URN.Type(), stored.Object)
	return err == nil && k.deleter() == nil
}

// destroyedBy names the stored data that changes in place would destroy, if any.
func (k *kind) destroyedBy(edits []edit, live, inputs value.Object) string {
	for _, rule := range k.rules.Fields {
		if rule.Keeps == "" {
			continue
		}
		edited := slices.ContainsFunc(edits, func(e edit) bool { return e.route.calls() && e.Path.Overlaps(rule.Path) })
		if edited && lowersLimit(live.At(rule.Path), inputs.At(rule.Path), k.rules.Field(rule.Path).Assumed) {
			return rule.Keeps
		}
	}
	return ""
}

// lowersLimit reports whether a limit on what is kept falls, or may. An unset limit
// is the assumed one, or else there is none.
func lowersLimit(before, after value.Value, assumed string) bool {
	if after.IsUnknown() {
		return true
	}
	if before.IsNull() {
		before = value.String(assumed)
	}
	if after.IsNull() {
		after = value.String(assumed)
	}
	was, wasLimited := before.Float()
	now, isLimited := after.Float()
	if !isLimited {
		return false
	}
	return !wasLimited || now < was
}
