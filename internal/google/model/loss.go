package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Forgetting returns the warning for a type that cannot be deleted.
func (k *Kind) Forgetting() string {
	if k.REST.IsSingleton() {
		return k.forgettingSingleton()
	}
	return fmt.Sprintf("Google has no way to delete a %s: Purlin only forgets it, and it stays in the cloud under its name",
		cmp.Or(k.Name, "resource of this type"))
}

// nameStaysTaken refuses a replacement that needs the name of an object that cannot be deleted.
func (k *Kind) nameStaysTaken(req provider.PlanRequest, changes []provider.Change) error {
	i := slices.IndexFunc(changes, func(c provider.Change) bool { return c.Replace && !c.New.HasUnknown() })
	if i < 0 || req.New.AutoNamed || req.New.Identity != req.Old.Identity {
		return nil
	}
	return &diag.Error{
		Field: changes[i].Path.String(),
		Cause: fmt.Errorf("changing it needs a new %s, and the old one cannot be deleted to free the name", k.Name),
		Next:  "give the resource another name as well, or set the field back",
	}
}

// mayHoldData reports whether objects of the type hold data, or some do.
func (k *Kind) mayHoldData() bool {
	holding, err := k.library.Holding(k.API.Token(k.Name), "")
	return err != nil || holding.Data || len(holding.Except) > 0
}

// destroyedBy names the stored data that changes in place would destroy, if any.
func (k *Kind) destroyedBy(edits []Edit, live, inputs value.Object) string {
	for _, rule := range k.Rules.Fields {
		if rule.Keeps == "" {
			continue
		}
		edited := slices.ContainsFunc(edits, func(e Edit) bool { return e.Route.Calls() && e.Path.Overlaps(rule.Path) })
		if edited && lowersLimit(live.At(rule.Path), inputs.At(rule.Path), k.Rules.Field(rule.Path).Assumed) {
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
