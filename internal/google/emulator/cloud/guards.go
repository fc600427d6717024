package cloud

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// checkFrom refuses a method that the resource's state rules out.
func (c *call) checkFrom(o *object, m *rules.Method) error {
	for _, path := range tree.Keys(m.From) {
		if is := tree.Text(tree.Get(o.Body, path)); !c.API.Codec.Matches(m.From[path], is) {
			return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot take %s while its %s is '%s'.", o.Name, c.Short, path, is).
				With("FAILED_PRECONDITION", "failedPrecondition")
		}
	}
	return nil
}

func (c *call) checkExclusive(sent tree.Object) error {
	for _, group := range c.Kind.Rules.Exclusive {
		held := slices.DeleteFunc(slices.Clone(group), func(path string) bool { return tree.Get(sent, path) == nil })
		if len(held) > 1 {
			return wire.Errorf(http.StatusBadRequest, "Only one of these fields can be set: %s.", strings.Join(held, ", "))
		}
	}
	return nil
}

func (c *call) checkGrows(o, before *object) error {
	for _, path := range c.Kind.Rules.Grows {
		was, is := tree.Get(before.Body, path), tree.Get(o.Body, path)
		old, _ := netip.ParsePrefix(tree.Text(was))
		next, _ := netip.ParsePrefix(tree.Text(is))
		if toFloat(is) < toFloat(was) || old.IsValid() && (!next.Contains(old.Addr()) || next.Bits() > old.Bits()) {
			return wire.Invalid("resource."+path, is, "It can only grow from "+tree.Text(was)+".")
		}
	}
	return nil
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
