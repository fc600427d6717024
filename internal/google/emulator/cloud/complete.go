package cloud

import (
	"cmp"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// complete turns what a client wrote into what the service keeps, or refuses it.
// Before is the resource as it was, or nil for a new one.
func (c *call) complete(o, before *object) error {
	r := c.Kind.Rules
	o.Version, o.Type = c.API.Version, c.Kind.Object
	if c.Ignore != "" {
		var old any
		if before != nil {
			old = tree.Get(before.Body, c.Ignore)
		}
		tree.Set(o.Body, c.Ignore, old)
	}
	if before == nil {
		if err := c.checkRequired(c.Kind.Object, o.Body); err != nil {
			return err
		}
	}
	if err := c.applyRules(c.API, c.Kind, o); err != nil {
		return err
	}
	if err := c.resolveReferences(o, before); err != nil {
		return err
	}
	c.API.Codec.Walk(c.Kind.Object, o.Body, func(parent tree.Object, f *schema.Field, path string) {
		if f.Flags.Has(schema.InputOnly) || slices.Contains(r.InputOnly, path) {
			delete(parent, f.Name)
		}
	})
	if before != nil {
		if err := cmp.Or(c.checkImmutable(o, before), c.checkGrows(o, before)); err != nil {
			return err
		}
	}
	return cmp.Or(c.checkUnique(o), c.checkNeighbours(o))
}

// applyRules adds defaults and the server's own fields, and makes the rules' checks.
func (t *tx) applyRules(api *route.API, kind *route.Kind, o *object) error {
	o.Revision++
	s := t.scope(o)
	s.addBuiltIn(kind.Rules.BuiltIn)
	for _, path := range tree.Keys(kind.Rules.Transforms) {
		for _, slot := range tree.Present(o.Body, path) {
			slot.Set(s.filter(kind.Rules.Transforms[path], slot.Value))
		}
	}
	for path, synonyms := range kind.Rules.Synonyms {
		for _, slot := range tree.Present(o.Body, path) {
			if own, ok := synonyms[tree.Text(slot.Value)]; ok {
				slot.Set(own)
			}
		}
	}
	for _, c := range slices.Concat([]rules.Case{kind.Rules.Case}, kind.Rules.Cases) {
		if !applies(api, c, o.Body) {
			continue
		}
		s.assign(c.Defaults, fillVacant)
		if err := check(api, c, o.Body, "resource."); err != nil {
			return err
		}
		s.assign(c.Computed, overwrite)
	}
	s.stamp(api, kind)
	return nil
}
