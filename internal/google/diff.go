package google

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// edit is a changed input and the way to make the change.
type edit struct {
	value.Change
	route route
}

// Diff implements provider.Provider.
func (c *cloud) Diff(ctx context.Context, req provider.DiffRequest) (provider.Diff, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Diff{}, err
	}
	comparer := c.comparer(ctx, k, k.addressIn(req.Old.Inputs))
	edits := comparer.edits(req.Old, req.New.Inputs)
	diff := provider.Diff{Clash: comparer.clash(req.Old.Inputs, req.New.Inputs)}
	var refusals []error
	for _, e := range edits {
		change := provider.Change{Change: hideSecretKeys(e.Change, req.Old.Inputs, req.New.Inputs), Replace: e.route.way == byReplacing}
		if e.route.way == noWay && !e.New.IsUnknown() {
			refusals = append(refusals, k.refuse(change.Change))
		}
		if last := len(diff.Changes) - 1; last >= 0 && slices.Equal(diff.Changes[last].Path, change.Path) {
			diff.Changes[last].Replace = diff.Changes[last].Replace || change.Replace
		} else {
			diff.Changes = append(diff.Changes, change)
		}
	}
	createFailed := req.Old.Problem != "" && !updateFailed(req.Old)
	if createFailed && len(comparer.steps(comparer.withRepairs(edits, req.New.Inputs), req.Old.Inputs, req.New.Inputs)) == 0 {
		path := dotted(k.rest.IDField)
		diff.Changes = append(diff.Changes, provider.Change{
			Change:  value.Change{Path: path, Old: req.Old.Outputs.At(path), New: req.Old.Outputs.At(path)},
			Replace: true, Note: "its create failed, and no update could repair it",
		})
	}
	if !slices.ContainsFunc(diff.Changes, func(c provider.Change) bool { return c.Replace }) {
		diff.Warnings = append(k.warnings(edits), comparer.lingering(req.Old, req.New.Inputs)...)
		if lost := k.destroyedBy(edits, req.Old.Outputs, req.New.Inputs); lost != "" && k.mayHoldData() {
			diff.Destroys = lost
		}
		return diff, errors.Join(refusals...)
	}
	if k.deleter() == nil {
		diff.Warnings = append(diff.Warnings, k.forgetting())
		if err := k.nameStaysTaken(req, diff.Changes); err != nil {
			return diff, err
		}
	}
	if k.rules.ReplaceWarning != "" {
		diff.Warnings = append(diff.Warnings, k.rules.ReplaceWarning)
	}
	return diff, nil
}

// warnings returns what the quirks say of the fields that change in place.
func (k *kind) warnings(edits []edit) (warnings []string) {
	for _, f := range k.rules.Fields {
		if f.Warning != "" && slices.ContainsFunc(edits, func(e edit) bool { return e.route.calls() && e.Path.Overlaps(f.Path) && e.touches(f.Path) }) {
			warnings = append(warnings, f.Path.String()+": "+f.Warning)
		}
	}
	return warnings
}

// touches reports whether an edit around a path has a value there.
func (e edit) touches(pattern value.Path) bool {
	if len(pattern) <= len(e.Path) || e.New.IsUnknown() {
		return true
	}
	return len(e.Old.Expand(pattern[len(e.Path):]))+len(e.New.Expand(pattern[len(e.Path):])) > 0
}

func (k *kind) refuse(change value.Change) error {
	const keep = "set the field back or use IgnoreChanges"
	next := fmt.Sprintf("to make the resource anew, add ReplaceOnChanges(%q); to keep it, %s", change.Path, keep)
	if k.mayHoldData() {
		next = keep + ", or declare a second resource and move the data to it"
	}
	return &diag.Error{
		Field: change.Path.String(),
		Cause: fmt.Errorf("%s offers no known way to change it from %s to %s", k.api.Module(), brief(change.Old), brief(change.New)),
		Next:  fmt.Sprintf("%s; if a method does change it, say so under types.%s in the project's quirk file %s.yaml", next, k.name, k.api.Name),
	}
}

// hideSecretKeys lifts a change inside a secret to that secret as a whole.
func hideSecretKeys(change value.Change, before, after value.Object) value.Change {
	for length := 1; length <= len(change.Path); length++ {
		path := change.Path[:length]
		if was, now := before.At(path), after.At(path); was.IsSecret() || now.IsSecret() {
			return value.Change{Path: path, Old: was.Secret(), New: now.Secret()}
		}
	}
	return change
}

// edits lists the changes from an object to new inputs that mean something to the service.
func (c comparer) edits(old provider.Object, inputs value.Object) []edit {
	var edits []edit
	for _, name := range keysOf(old.Inputs, inputs) {
		// An argument of another version of the API is none of this one's business.
		if c.args.Find(name) == nil || name == requestID && !c.inBody(name) {
			continue
		}
		for _, change := range c.changes(value.Keys(name), old.Inputs[name], inputs[name]) {
			if e := (edit{change, c.route(change)}); !c.needless(e, old.Outputs) {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// withRepairs adds an edit that changes nothing for each other input that can be sent again.
func (c comparer) withRepairs(edits []edit, inputs value.Object) []edit {
	all := slices.Clone(edits)
	for _, name := range inputs.Keys() {
		for _, change := range c.changes(value.Keys(name), value.Value{}, inputs[name]) {
			route := c.route(change)
			edited := slices.ContainsFunc(edits, func(e edit) bool { return e.Path.Overlaps(change.Path) })
			if change.Old = change.New; !edited && route.calls() {
				all = append(all, edit{change, route})
			}
		}
	}
	return all
}

func keysOf(a, b value.Object) []string {
	all := a.Clone()
	maps.Copy(all, b)
	return all.Keys()
}

// changes compares two inputs. Unset differs from zero here.
func (c comparer) changes(path value.Path, before, after value.Value) []value.Change {
	isObject := func(v value.Value) bool { return v.Kind() == value.KindObject }
	// An object that comes or goes whole is one change, unless its parts go different ways.
	opens := func(object, other value.Value) bool {
		return isObject(object) && (isObject(other) || other.IsNull() && c.splits(path, object))
	}
	var changes []value.Change
	switch list, keyed := c.membersAt(path); {
	case value.Equal(before, after) && !after.HasUnknown():
	case keyed && !after.IsUnknown():
		return list.differences(before, after)
	case opens(before, after) || opens(after, before):
		before = c.rekey(path, before, after)
		for _, key := range keysOf(before.Fields(), after.Fields()) {
			changes = append(changes, c.changes(path.Append(value.Key(key)), before.Get(key), after.Get(key))...)
		}
	case before.Kind() == value.KindList && after.Kind() == value.KindList && len(before.Items()) == len(after.Items()):
		if c.unordered(path) && c.pair(path, before, after, func(at value.Path, a, b value.Value) bool { return c.changes(at, a, b) == nil }) {
			break
		}
		for i := range after.Items() {
			step := value.Path{value.Index(i)}
			changes = append(changes, c.changes(path.Append(step...), before.At(step), after.At(step))...)
		}
	case !c.sameScalar(path, before, after):
		changes = append(changes, value.Change{Path: path, Old: before.SecretLike(after), New: after.SecretLike(before)})
	}
	return changes
}

// needless reports whether an edit only spells out, or stops spelling out, what holds anyway.
func (c comparer) needless(e edit, live value.Object) bool {
	drastic := e.route.way == byReplacing || e.route.way == noWay
	switch {
	case e.New.IsNull() && c.rules.Sticky.Cover(e.Path):
		return true
	case e.Old.IsNull() && drastic && len(e.Path) == 1 && c.lostOnImport(e.Path):
		return true
	case e.New.HasUnknown() || !e.Old.IsNull() && !e.New.IsNull() || e.route.way == noCall || e.route.way == byElement:
		return false
	case c.inEntry(e.Path) && !drastic:
		return false
	case e.New.IsNull():
		return c.stays(e) || c.isDefault(e.Path, e.Old, drastic)
	case !c.readable(e.Path):
		return c.isDefault(e.Path, e.New, drastic || c.stages(e.Path))
	}
	now := c.find(live, e.Path)
	if now.IsNull() {
		return drastic && c.isDefault(e.Path, e.New, true)
	}
	// Holding is not enough where a part of the value cannot be seen in a read.
	unseen := e.New.Kind() == value.KindObject || e.New.Kind() == value.KindList
	return c.holds(e.Path, e.New, now) && (drastic || !unseen)
}

// lostOnImport reports whether an input must have been given at the create, yet no read tells it.
func (k *kind) lostOnImport(path value.Path) bool {
	return k.fieldAt(path).Flags.Has(schema.Required) && !k.readable(path) && !k.self.Has(path.Top()) && !path.Covers(k.idPath)
}

// inEntry reports whether path is a key of a map, whose presence counts whatever its value.
func (k *kind) inEntry(path value.Path) bool {
	return len(path) > 1 && k.fieldAt(path[:len(path)-1]).Type.Kind == schema.Map
}

// isDefault reports whether v is what the service takes for an unset field. Where
// nothing is known, zeroToo says whether that is zero.
func (c comparer) isDefault(path value.Path, v value.Value, zeroToo bool) bool {
	if assumed := c.rules.Field(path).Assumed; assumed != "" {
		return c.sameScalar(path, v, value.String(assumed))
	}
	if c.inEntry(path) {
		return false
	}
	for key, inner := range v.Fields() {
		if !c.isDefault(path.Append(value.Key(key)), inner, zeroToo) {
			return false
		}
	}
	return len(v.Fields()) > 0 || zeroToo && c.isZero(path, v)
}
