package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// PartCall is a call that adds, changes or deletes one part of an object.
type PartCall interface {
	method() *schema.Method
	// Request builds the call. NeedsNoCall knows its error if the fresh read shows that the call has been made.
	Request(d Draft) (transport.Request, error)
}

// partRoute returns the way of a change that a rule under appends, maps or drops serves.
func partRoute(rs *Routes, change value.Change) (w way, served bool) {
	if slices.ContainsFunc(rs.rules.Drops, func(drop quirks.Drop) bool { return drop.Argument == change.Path.Top() }) {
		return byPart, true
	}
	if rule := mapAround(rs, change.Path); rule != nil {
		return entryRoute(rs, rule, change), true
	}
	rule := appendAt(rs, change.Path)
	if rule == nil {
		return noWay, false
	}
	if change.New.IsUnknown() {
		return byPart, true
	}
	before, after := change.Old.Items(), change.New.Items()
	shared := min(len(before), len(after))
	for _, element := range slices.Concat(before[shared:], after[shared:]) {
		if rule.Needs != "" && element.Get(rule.Needs).IsNull() && !element.IsUnknown() {
			return byReplacing, true
		}
	}
	if len(after) < len(before) && rs.Sibling(rule.Remove) == nil {
		return noWay, true
	}
	return byPart, true
}

// appendAt returns the rule of the list at path, if this version of the API has its method.
func appendAt(rs *Routes, path value.Path) *quirks.Append {
	for i, rule := range rs.rules.Appends {
		if slices.Equal(rule.Path, path) && rs.Sibling(rule.Add) != nil {
			return &rs.rules.Appends[i]
		}
	}
	return nil
}

// tailChanges compares two lists of different lengths: the elements that both have one by one, and the rest as one change.
func tailChanges(d Differ, path value.Path, before, after value.Value) (changes []value.Change) {
	for i := range min(len(before.Items()), len(after.Items())) {
		step := value.Path{value.Index(i)}
		changes = append(changes, d.changes(path.Append(step...), before.At(step), after.At(step))...)
	}
	if len(before.Items()) == len(after.Items()) {
		return changes
	}
	return append(changes, value.Change{Path: path, Old: before.SecretLike(after), New: after.SecretLike(before)})
}

// refuseRewrite returns the error of a change to what was sent once and cannot be taken back, or nil for any other.
func refuseRewrite(k *Kind, change value.Change) error {
	rule := appendAt(k.Routes, wholeList(change.Path))
	if rule == nil || rule.Remove != "" {
		return nil
	}
	return &diag.Error{
		Field: change.Path.String(),
		Cause: errors.New("the list only grows at its end, since its elements have taken effect"),
		Next:  "put the earlier elements back as they were, and add one that makes the change",
	}
}

// predatesImport reports whether a change only declares the elements, which no read shows, that an imported object has had.
func predatesImport(k *Kind, change value.Change, old provider.Object) bool {
	if old.Private[privateSinceImport].IsNull() || !change.Old.IsNull() {
		return false
	}
	if rule := mapAround(k.Routes, change.Path); rule != nil {
		return old.Inputs.At(rule.Path).IsNull() && !k.readable(rule.Path)
	}
	return appendAt(k.Routes, change.Path) != nil && !k.readable(change.Path)
}

// importWarnings tells of the elements that are not sent, since they are taken to predate an import.
func importWarnings(k *Kind, old provider.Object, inputs value.Object) (warnings []string) {
	var paths []value.Path
	for _, rule := range k.Rules.Appends {
		paths = append(paths, rule.Path)
	}
	for _, rule := range k.Rules.Maps {
		paths = append(paths, rule.Path)
	}
	for _, path := range paths {
		change := value.Change{Path: path, Old: old.Inputs.At(path), New: inputs.At(path)}
		if !change.New.IsZero() && predatesImport(k, change, old) {
			warnings = append(warnings, path.String()+": the imported resource is taken to have these already; only later ones are sent")
		}
	}
	return warnings
}

// partSteps returns the calls for the edits that go by part. The last call for a field completes its edits.
func partSteps(k *Kind, edits []Edit, before, after value.Object) (steps []Step) {
	add := func(path value.Path, calls []Step) {
		own := only(edits, func(e Edit) bool { return e.Route.way == byPart && path.Covers(e.Path) })
		if len(own) > 0 && len(calls) > 0 {
			calls[len(calls)-1].Edits = own
			steps = append(steps, calls...)
		}
	}
	for _, rule := range k.Rules.Appends {
		add(rule.Path, tailSteps(k, rule, before.At(rule.Path), after.At(rule.Path)))
	}
	for _, rule := range k.Rules.Maps {
		steps = append(steps, entrySteps(k, rule, edits, before, after)...)
	}
	for _, drop := range k.Rules.Drops {
		if after[drop.Argument].Bool() {
			add(value.Keys(drop.Argument), []Step{{Name: "drop " + drop.Argument, Part: dropCall{k, drop}}})
		}
	}
	return steps
}

func tailSteps(k *Kind, rule quirks.Append, before, after value.Value) (steps []Step) {
	for i := len(before.Items()); i < len(after.Items()); i++ {
		steps = append(steps, Step{Name: fmt.Sprintf("append %s %d", rule.Path, i), Part: tailCall{k, rule, i, true}})
	}
	for i := len(before.Items()) - 1; i >= len(after.Items()); i-- {
		steps = append(steps, Step{Name: fmt.Sprintf("remove %s %d", rule.Path, i), Part: tailCall{k, rule, i, false}})
	}
	return steps
}

// tailCall adds or removes the element at an index, which is then the last.
type tailCall struct {
	kind  *Kind
	rule  quirks.Append
	index int
	adds  bool
}

func (c tailCall) method() *schema.Method {
	if c.adds {
		return c.kind.Routes.Sibling(c.rule.Add)
	}
	return c.kind.Routes.Sibling(c.rule.Remove)
}

func (c tailCall) Request(d Draft) (transport.Request, error) {
	path := c.rule.Path.Append(value.Index(c.index))
	live := d.Read.At(path)
	req, err := c.kind.Requests.Request(c.method(), d.compare.At, d.inputs)
	if err != nil {
		return req, err
	}
	if !c.adds {
		req.Query.Set(c.rule.KeyAs, live.Get(c.rule.Key).Text())
		return req, doneIf(live.IsNull())
	}
	req.Body = nest(c.rule.As, d.inputs.At(path))
	return req, doneIf(!live.IsNull() && d.compare.holds(path, d.inputs.At(path), live))
}

// withAppended adds to inputs the elements that finished steps have sent and that no read shows, so that none is sent twice.
func withAppended(inputs, wanted value.Object, done []Step) value.Object {
	for _, s := range done {
		if c, ok := s.Part.(tailCall); ok && c.adds && !c.kind.readable(c.rule.Path) {
			list := wanted.At(c.rule.Path)
			inputs = inputs.With(c.rule.Path, value.List(list.Items()[:c.index+1]...).SecretIf(list.IsSecret()))
		}
	}
	return inputs
}

// dropCall deletes a child that the service made unasked.
type dropCall struct {
	kind *Kind
	drop quirks.Drop
}

func (c dropCall) method() *schema.Method { return c.kind.API.Methods[c.kind.REST.Delete] }

func (c dropCall) Request(d Draft) (transport.Request, error) {
	if c.method() == nil {
		return transport.Request{}, fmt.Errorf("%s has no delete method, which the rule for %s needs", c.kind.Name, c.drop.Argument)
	}
	req, err := c.kind.Requests.Request(c.method(), d.compare.At, nil)
	req.URL += "/" + resname.Join([]string{c.drop.Collection, c.drop.Name})
	isChild := func(member value.Value) bool { return member.Get("name").Text() == c.drop.Name }
	return req, cmp.Or(err, doneIf(!slices.ContainsFunc(d.Read[c.drop.Collection].Items(), isChild)))
}

func doneIf(done bool) error {
	if done {
		return errNothingToSet
	}
	return nil
}
