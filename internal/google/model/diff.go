package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Differ finds the edits from one object's inputs to new ones, and what they lead to.
type Differ struct {
	kind    *Kind
	compare Comparer
}

// Differ returns the differ of the comparer's object.
func (c Comparer) Differ() Differ { return Differ{kind: c.kind, compare: c} }

// Edit is a changed input and the way to make the change.
type Edit struct {
	value.Change
	Route Route
}

// Diff says what it takes to go from a live object to checked inputs.
func (d Differ) Diff(req provider.PlanRequest) (provider.Plan, error) {
	k := d.kind
	edits := d.Edits(*req.Old, req.New.Inputs)
	diff := provider.Plan{Clash: d.compare.clash(req.Old.Inputs, req.New.Inputs)}
	var refusals []error
	for _, e := range edits {
		change := provider.Change{Change: hideSecretKeys(e.Change, req.Old.Inputs, req.New.Inputs), Replace: e.Route.way == byReplacing}
		if e.Route.way == noWay && !e.New.IsUnknown() {
			refusals = append(refusals, k.refuse(change.Change))
		}
		if last := len(diff.Changes) - 1; last >= 0 && slices.Equal(diff.Changes[last].Path, change.Path) {
			diff.Changes[last].Replace = diff.Changes[last].Replace || change.Replace
		} else {
			diff.Changes = append(diff.Changes, change)
		}
	}
	createFailed := req.Old.Problem != "" && !updateFailed(*req.Old)
	if createFailed && len(d.steps(d.WithRepairs(edits, req.New.Inputs), req.Old.Inputs, req.New.Inputs)) == 0 {
		path := dotted(k.REST.IDField)
		diff.Changes = append(diff.Changes, provider.Change{
			Change:  value.Change{Path: path, Old: req.Old.Outputs.At(path), New: req.Old.Outputs.At(path)},
			Replace: true, Note: "its create failed, and no update could repair it",
		})
	}
	if !slices.ContainsFunc(diff.Changes, func(c provider.Change) bool { return c.Replace }) {
		diff.Warnings = append(k.warnings(edits), d.lingering(*req.Old, req.New.Inputs)...)
		diff.Warnings = slices.Concat(diff.Warnings, growth{k}.warnings(*req.Old, req.New.Inputs), importWarnings(k, *req.Old, req.New.Inputs))
		if lost := k.destroyedBy(edits, req.Old.Outputs, req.New.Inputs); lost != "" && k.mayHoldData() {
			diff.Destroys = lost
		}
		if lost := droppedEntries(k, req.Old.Inputs, req.New.Inputs); lost != "" {
			diff.Destroys = lost
		}
		if lost := k.droppedFromDeployment(*req.Old, req.New.Inputs); lost != "" {
			diff.Destroys = lost
		}
		return diff, provider.NotInPlace(errors.Join(refusals...))
	}
	if k.Routes.Deleter() == nil {
		diff.Warnings = append(diff.Warnings, k.Forgetting())
		if err := k.nameStaysTaken(req, diff.Changes); err != nil {
			return diff, provider.NotInPlace(err)
		}
	}
	if k.Rules.ReplaceWarning != "" {
		diff.Warnings = append(diff.Warnings, k.Rules.ReplaceWarning)
	}
	return diff, nil
}

// warnings returns what the quirks say of the fields that change in place.
func (k *Kind) warnings(edits []Edit) (warnings []string) {
	for _, f := range k.Rules.Fields {
		changesField := func(e Edit) bool { return e.Route.Calls() && e.Path.Overlaps(f.Path) && e.touches(f.Path) }
		if f.Warning != "" && slices.ContainsFunc(edits, changesField) {
			warnings = append(warnings, f.Path.String()+": "+f.Warning)
		}
	}
	return warnings
}

// touches reports whether an edit around a path has a value there.
func (e Edit) touches(pattern value.Path) bool {
	if len(pattern) <= len(e.Path) || e.New.IsUnknown() {
		return true
	}
	return len(e.Old.Expand(pattern[len(e.Path):]))+len(e.New.Expand(pattern[len(e.Path):])) > 0
}

func (k *Kind) refuse(change value.Change) error {
	if err := (growth{k}).refusal(change); err != nil {
		return err
	}
	if err := refuseRewrite(k, change); err != nil {
		return err
	}
	const keep = "set the field back or use IgnoreChanges"
	next := fmt.Sprintf("to make the resource anew, add ReplaceOnChanges(%q); to keep it, %s", change.Path, keep)
	if k.mayHoldData() {
		next = keep + ", or declare a second resource and move the data to it"
	}
	if method := unrecorded(k.API, k.Rules, change.Path); method != "" {
		return &diag.Error{
			Field: change.Path.String(),
			Cause: fmt.Errorf("it changes through %s, which the project's copy of %s lacks", method, k.API.Module()),
			Next:  fmt.Sprintf("run `purlin add %s` again", k.API.Token(k.Name)),
		}
	}
	return &diag.Error{
		Field: change.Path.String(),
		Cause: fmt.Errorf("%s offers no known way to change it from %s to %s", k.API.Module(), brief(change.Old), brief(change.New)),
		Next:  fmt.Sprintf("%s; if a method does change it, say so under types.%s in the project's quirk file %s.yaml", next, k.Name, k.API.Name),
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

// Edits lists the changes from an object to new inputs that mean something to the service.
func (d Differ) Edits(old provider.Object, inputs value.Object) []Edit {
	var edits []Edit
	for _, name := range keysOf(old.Inputs, inputs) {
		// An argument of another version of the API is none of this one's business.
		if d.kind.Shape.Args.Find(name) == nil || name == RequestID && !d.kind.Shape.InBody(name) {
			continue
		}
		for _, change := range d.changes(value.Keys(name), old.Inputs[name], inputs[name]) {
			if (growth{d.kind}).met(change, old) || predatesImport(d.kind, change, old) {
				continue
			}
			e := Edit{change, d.kind.Routes.route(change)}
			if actual := (growth{d.kind}).fromCurrent(change, old.Outputs); falls(d.kind.Rules.Field(change.Path), actual) {
				e = Edit{actual, d.kind.Routes.route(actual)}
			}
			if !d.needless(e, old.Outputs) {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// WithRepairs adds an edit that changes nothing for each other input that can be sent again.
func (d Differ) WithRepairs(edits []Edit, inputs value.Object) []Edit {
	all := slices.Clone(edits)
	for _, name := range inputs.Keys() {
		for _, change := range d.changes(value.Keys(name), value.Value{}, inputs[name]) {
			route := d.kind.Routes.route(change)
			edited := slices.ContainsFunc(edits, func(e Edit) bool { return e.Path.Overlaps(change.Path) })
			change.Old = change.New
			if !edited && route.Calls() && d.kind.Rules.Field(change.Path).ShownAs == nil {
				all = append(all, Edit{change, route})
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

// opens reports whether an object is compared field by field. One that comes or goes whole is one change,
// unless its parts go different ways.
func opens(routes *Routes, path value.Path, object, other value.Value) bool {
	if object.Kind() != value.KindObject {
		return false
	}
	return other.Kind() == value.KindObject || other.IsNull() && routes.splits(path, object)
}

// changes compares two inputs. Unset differs from zero here.
func (d Differ) changes(path value.Path, before, after value.Value) []value.Change {
	var changes []value.Change
	switch list, keyed := d.compare.membersAt(path); {
	case value.Equal(before, after) && !after.HasUnknown():
	case d.kind.Shape.fieldAt(path).Flags.Has(schema.OutputOnly): // it was recorded as an input before a rule marked it
	case keyed && !after.IsUnknown():
		return list.differences(before, after)
	case appendAt(d.kind.Routes, path) != nil && !after.IsUnknown():
		return tailChanges(d, path, before, after)
	case opens(d.kind.Routes, path, before, after) || opens(d.kind.Routes, path, after, before):
		before = d.compare.rekey(path, before, after)
		for _, key := range keysOf(before.Fields(), after.Fields()) {
			changes = append(changes, d.changes(path.Append(value.Key(key)), before.Get(key), after.Get(key))...)
		}
	case before.Kind() == value.KindList && after.Kind() == value.KindList && len(before.Items()) == len(after.Items()):
		unchanged := func(at value.Path, a, b value.Value) bool { return d.changes(at, a, b) == nil }
		if d.compare.unordered(path) && d.compare.pair(path, before, after, unchanged) {
			break
		}
		for i := range after.Items() {
			step := value.Path{value.Index(i)}
			changes = append(changes, d.changes(path.Append(step...), before.At(step), after.At(step))...)
		}
	case !d.compare.sameScalar(path, before, after):
		changes = append(changes, value.Change{Path: path, Old: before.SecretLike(after), New: after.SecretLike(before)})
	}
	return changes
}

// needless reports whether an edit only spells out, or stops spelling out, what holds anyway.
func (d Differ) needless(e Edit, live value.Object) bool {
	drastic := e.Route.way == byReplacing || e.Route.way == noWay
	switch {
	case e.New.IsNull() && d.kind.Rules.Sticky.Cover(e.Path):
		return true
	case e.Old.IsNull() && drastic && len(e.Path) == 1 && d.kind.lostOnImport(e.Path):
		return true
	case e.New.HasUnknown() || !e.Old.IsNull() && !e.New.IsNull():
		return false
	case e.Route.way == noCall || e.Route.way == byElement:
		return false
	case d.kind.Shape.inEntry(e.Path) && !drastic:
		return false
	case e.New.IsNull():
		return d.kind.Routes.stays(e) || d.compare.isDefault(e.Path, e.Old, drastic)
	}
	return d.alreadyHolds(e, live, drastic)
}

// alreadyHolds reports whether the object has the value that an edit sets for the first time.
// Drastic is set if the edit would replace the object, or be refused.
func (d Differ) alreadyHolds(e Edit, live value.Object, drastic bool) bool {
	if !d.kind.readable(e.Path) {
		return d.compare.isDefault(e.Path, e.New, drastic || d.kind.Routes.stages(e.Path))
	}
	now := d.compare.find(live, e.Path)
	if now.IsNull() {
		return drastic && d.compare.isDefault(e.Path, e.New, true)
	}
	// Holding is not enough where a part of the value cannot be seen in a read.
	unseen := e.New.Kind() == value.KindObject || e.New.Kind() == value.KindList
	return d.compare.holds(e.Path, e.New, now) && (drastic || !unseen)
}

// lostOnImport reports whether an input must have been given at the create, yet no read tells it.
func (k *Kind) lostOnImport(path value.Path) bool {
	inName := k.Names.Self.Has(path.Top()) || path.Covers(k.Names.IDPath)
	return !inName && k.Shape.fieldAt(path).Flags.Has(schema.Required) && !k.readable(path)
}

// isDefault reports whether v is what the service takes for an unset field. Where
// nothing is known, zeroToo says whether that is zero.
func (c Comparer) isDefault(path value.Path, v value.Value, zeroToo bool) bool {
	if assumed := c.kind.Rules.Field(path).Assumed; assumed != "" {
		return c.sameScalar(path, v, value.String(assumed))
	}
	if c.kind.Shape.inEntry(path) {
		return false
	}
	for key, inner := range v.Fields() {
		if !c.isDefault(path.Append(value.Key(key)), inner, zeroToo) {
			return false
		}
	}
	return len(v.Fields()) > 0 || zeroToo && c.kind.Shape.isZero(path, v)
}
