package cloud

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// completer is the last step of every write, before it is committed.
type completer struct {
	tx        *tx
	api       *route.API
	kind      *route.Kind
	ignore    string // a field that an injected fault keeps as it is
	validator *validator
	resolver  *resolver
	rivalry   *rivalry
}

// complete turns what a client wrote into what the service keeps, or refuses it.
// Before is the resource as it was, or nil for a new one.
func (c *completer) complete(o, before *object) error {
	r := c.kind.Rules
	o.Version, o.Type = c.api.Version, c.kind.Object
	if c.ignore != "" {
		var old any
		if before != nil {
			old = tree.Get(before.Body, c.ignore)
		}
		tree.Set(o.Body, c.ignore, old)
	}
	if before == nil {
		if err := c.validator.checkRequired(c.kind.Object, o.Body); err != nil {
			return err
		}
	}
	dropVanishing(c.kind, o.Body)
	if err := c.tx.applyRules(c.api, c.kind, o); err != nil {
		return err
	}
	if err := c.resolver.resolveReferences(o, before); err != nil {
		return err
	}
	if before == nil && len(r.Spawns) > 0 {
		o.asked = tree.Clone(o.Body)
	}
	c.api.Codec.Walk(c.kind.Object, o.Body, func(parent tree.Object, f *schema.Field, path string) {
		if slices.Contains(r.Returned, path) {
			return
		}
		if f.Flags.Has(schema.InputOnly) || slices.Contains(r.InputOnly, path) {
			delete(parent, f.Name)
		}
	})
	if before != nil {
		if err := cmp.Or(c.validator.checkImmutable(o, before), c.validator.checkGrows(o, before), checkRises(o, before, r.Rises)); err != nil {
			return err
		}
	}
	return cmp.Or(c.rivalry.checkUnique(o), c.rivalry.checkNeighbours(o))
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

// keepServerFields carries over what no update can touch: identity, output-only
// fields of structs that remain, and fields that have their own method.
func (c *completer) keepServerFields(o, before *object) {
	kept := slices.Clone(c.kind.Rules.SetterOnly)
	if rest := c.kind.Resource.REST; rest.IDField != "" {
		kept = append(kept, rest.IDField)
	}
	if name := tree.Text(before.Body["name"]); c.tx.canonical(name) == before.Name || c.kind.Rules.IDFrom == "name" {
		kept = append(kept, "name")
	}
	c.api.Codec.Walk(c.kind.Object, o.Body, func(_ tree.Object, f *schema.Field, path string) {
		if c.validator.serverOwns(f, path) && !strings.Contains(path, "*") {
			kept = append(kept, path)
		}
	})
	for _, path := range kept {
		tree.Set(o.Body, path, tree.CloneValue(tree.Get(before.Body, path)))
	}
}
