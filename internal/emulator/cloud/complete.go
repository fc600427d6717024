package cloud

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/emulator/route"
	"github.com/purlin-iac/purlin/internal/emulator/rules"
	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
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
	return c.checkUnique(o)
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

func applies(api *route.API, c rules.Case, body tree.Object) bool {
	for path, pattern := range c.Except {
		if holds(api, map[string]string{path: pattern}, nil, body) {
			return false
		}
	}
	return holds(api, c.When, c.Unless, body)
}

func holds(api *route.API, when map[string]string, unless []string, body tree.Object) bool {
	for path, pattern := range when {
		if !slices.ContainsFunc(tree.Present(body, path), func(s tree.Slot) bool {
			return pattern == "" || api.Codec.Matches(pattern, tree.Text(s.Value))
		}) {
			return false
		}
	}
	return !slices.ContainsFunc(unless, func(path string) bool { return len(tree.Present(body, path)) > 0 })
}

// check makes the checks of a case. Prefix starts the name of a field in an error.
func check(api *route.API, c rules.Case, body tree.Object, prefix string) error {
	if c.Refuse != "" {
		return wire.Errorf(http.StatusBadRequest, "%s", c.Refuse)
	}
	for _, path := range c.Required {
		for _, slot := range tree.Slots(body, path) {
			if _, isStruct := slot.Value.(tree.Object); !isStruct && tree.Empty(slot.Value) {
				return wire.Missing(prefix + slot.Path)
			}
		}
	}
	for _, path := range tree.Keys(c.Patterns) {
		for _, slot := range tree.Present(body, path) {
			if err := api.Codec.CheckPattern(prefix+slot.Path, c.Patterns[path], tree.Text(slot.Value)); err != nil {
				return err
			}
		}
	}
	return checkNumbers(c, body, prefix)
}

func checkNumbers(c rules.Case, body tree.Object, prefix string) error {
	for _, path := range tree.Keys(c.Ranges) {
		low, high := c.Ranges[path][0], c.Ranges[path][1]
		for _, slot := range tree.Present(body, path) {
			if n := toFloat(slot.Value); n < low || n > high {
				return wire.Invalid(prefix+slot.Path, slot.Value, fmt.Sprintf("Must be between %.10g and %.10g.", low, high))
			}
		}
	}
	for _, path := range tree.Keys(c.NotAbove) {
		v, bound := tree.Get(body, path), tree.Get(body, c.NotAbove[path])
		if v != nil && bound != nil && toFloat(v) > toFloat(bound) {
			return wire.Invalid(prefix+path, v, "Must not be greater than "+c.NotAbove[path]+".")
		}
	}
	return nil
}

func toFloat(v any) float64 {
	n, _ := strconv.ParseFloat(tree.Text(v), 64)
	return n
}

// checkRequired wants the fields that the schema marks as required. It passes over
// numbers and booleans, whose zero a server cannot tell from absence.
func (c *call) checkRequired(object string, body tree.Object) (err error) {
	c.API.Codec.Walk(object, body, func(parent tree.Object, f *schema.Field, path string) {
		if err != nil || !f.Flags.Has(schema.Required) || f.Flags.Has(schema.OutputOnly) {
			return
		}
		v, kind := parent[f.Name], f.Type.Kind
		if kind == schema.Struct && v == nil || tree.Empty(v) && slices.Contains([]schema.Kind{schema.String, schema.Bytes, schema.List, schema.Map}, kind) {
			err = wire.Missing("resource." + path)
		}
	})
	return err
}

func (c *call) checkImmutable(o, before *object) error {
	paths := slices.Clone(c.Kind.Rules.Immutable)
	c.API.Codec.Walk(c.Kind.Object, before.Body, func(_ tree.Object, f *schema.Field, path string) {
		if f.Flags.Has(schema.Immutable) && !f.Flags.Has(schema.OutputOnly) && !strings.Contains(path, "*") {
			paths = append(paths, path)
		}
	})
	for _, path := range paths {
		if !tree.Same(valuesAt(before.Body, path), valuesAt(o.Body, path)) {
			return wire.Errorf(http.StatusBadRequest, "Invalid value for field 'resource.%s'. The field is immutable and cannot be changed.", path)
		}
	}
	return nil
}

// valuesAt returns what is not zero at a path, by its place.
func valuesAt(body tree.Object, path string) tree.Object {
	values := tree.Object{}
	for _, slot := range tree.Slots(body, path) {
		values[slot.Path] = nonZero(slot.Value)
	}
	return values
}

func nonZero(v any) any {
	if v == false || tree.Text(v) == "0" {
		return nil
	}
	return v
}

// checkUnique claims the resource's unique values as if they were a reference.
func (c *call) checkUnique(o *object) error {
	if len(c.Kind.Rules.Unique) == 0 {
		return nil
	}
	var values []string
	for _, path := range c.Kind.Rules.Unique {
		if tree.Get(o.Body, path) == nil {
			return nil
		}
		values = append(values, tree.Text(tree.Get(o.Body, path)))
	}
	claim := "#unique/" + keyOf(o.API, o.Word) + "/" + digest(values)
	for holder := range c.store.Referrers(claim) {
		if holder != o.key() {
			return wire.Errorf(http.StatusConflict, "The resource '%s' already exists with the same %s", nameOf(holder), strings.Join(c.Kind.Rules.Unique, " and "))
		}
	}
	o.Refs = append(o.Refs, claim)
	return nil
}
