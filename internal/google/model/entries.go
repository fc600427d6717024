package model

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// mapAround returns the rule of the map that path is or lies in, or nil.
func mapAround(rs *Routes, path value.Path) *quirks.Map {
	for i, rule := range rs.rules.Maps {
		if rule.Path.Covers(path) {
			return &rs.rules.Maps[i]
		}
	}
	return nil
}

// entryRoute returns the way of a change in a map whose entries have methods of their own.
func entryRoute(rs *Routes, rule *quirks.Map, change value.Change) way {
	lacksMethod := slices.ContainsFunc(rule.Methods(), func(name string) bool { return rs.Sibling(name) == nil })
	insideEntry := len(change.Path) > len(rule.Path)+1
	if lacksMethod || insideEntry && rs.immutable(change.Path) {
		return noWay
	}
	return byPart
}

// entrySteps returns a call for each entry that changes. Removals come last, so that something is left to serve.
func entrySteps(k *Kind, rule quirks.Map, edits []Edit, before, after value.Object) []Step {
	var puts, removals []Step
	was, want := before.At(rule.Path), after.At(rule.Path)
	for _, key := range keysOf(was.Fields(), want.Fields()) {
		path := rule.Path.Append(value.Key(key))
		own := only(edits, func(e Edit) bool { return e.Route.way == byPart && path.Covers(e.Path) })
		if len(own) == 0 {
			continue
		}
		call := entryCall{kind: k, rule: rule, key: key, verb: rule.Patch}
		if was.Get(key).IsNull() {
			call.verb = rule.Add
		}
		// The name is stored in clear, and the key may be secret.
		step := Step{Name: "entry " + uuid.NewSHA1(uuid.NameSpaceOID, []byte(path.String())).String(), Edits: own}
		if want.Get(key).IsNull() {
			call.verb = rule.Remove
			step.Part = call
			removals = append(removals, step)
		} else {
			step.Part = call
			puts = append(puts, step)
		}
	}
	return slices.Concat(puts, removals)
}

// droppedEntries names the data that goes with the entries that new inputs lack, or may lack.
func droppedEntries(k *Kind, before, after value.Object) string {
	for _, rule := range k.Rules.Maps {
		for key := range before.At(rule.Path).Fields() {
			if rule.Keeps != "" && after.At(rule.Path).Fields()[key].IsNull() {
				return rule.Keeps
			}
		}
	}
	return ""
}

// entryCall adds, changes or removes one entry of a map.
type entryCall struct {
	kind *Kind
	rule quirks.Map
	key  string
	verb quirks.EntryMethod
}

func (c entryCall) method() *schema.Method { return c.kind.Routes.Sibling(c.verb.Method) }

func (c entryCall) Request(d Draft) (transport.Request, error) {
	path := c.rule.Path.Append(value.Key(c.key))
	if c.rule.Children {
		return c.childRequest(d, path)
	}
	entry, exists := d.inputs.At(path), !d.Read.At(path).IsNull()
	verb := c.rule.Add // the fresh read decides, so that a repeat does no harm
	switch {
	case entry.IsNull() && !exists:
		return transport.Request{}, errNothingToSet
	case entry.IsNull():
		verb, entry = c.rule.Remove, value.Bool(true)
	case exists:
		verb = c.rule.Patch
	}
	req, err := c.kind.Requests.Request(c.kind.Routes.Sibling(verb.Method), d.compare.At, d.inputs)
	keyPath, _ := value.ParsePath(c.rule.Key) // it was checked as it was loaded
	req.Body = nest(verb.As, entry).With(keyPath, value.String(c.key))
	return req, err
}

// childRequest serves an entry that is an object of its own, in the collection that has the map's name.
func (c entryCall) childRequest(d Draft, path value.Path) (transport.Request, error) {
	m := c.method()
	req, err := c.kind.Requests.Request(c.kind.API.Methods[c.kind.REST.Get], d.compare.At, nil)
	if err != nil {
		return req, err
	}
	req.Verb, req.URL, req.Body = m.Verb, req.URL+"/"+c.rule.Path.Top(), d.inputs.At(path)
	if m.Query.Find(c.rule.Key) != nil {
		req.Query.Set(c.rule.Key, c.key)
		return req, nil
	}
	req.URL += "/" + resname.Join([]string{c.key})
	if mask := c.kind.Routes.maskAmong(m.Query, ""); mask != nil {
		req.Query.Set(mask.Name, strings.Join(changedFields(d.Step.Edits, len(path)), ","))
	}
	return req, nil
}

// changedFields returns the names at one depth of the edits' paths.
func changedFields(edits []Edit, depth int) (fields []string) {
	for _, e := range edits {
		if len(e.Path) > depth {
			fields = append(fields, e.Path[depth:].Top())
		}
	}
	return slices.Compact(fields)
}
