package tofu

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/importid"
	"github.com/purlin-iac/purlin/internal/value"
)

// locate returns the locator by which a planned object will be imported: a string is
// its id, and an object its identity. It is null if the server has a say in that.
func locate(k *kind, planned cty.Value, formOf func(typeName string) string) value.Value {
	known := value.Object{}
	for _, f := range k.body.Fields {
		if attribute := planned.GetAttr(f.Name); attribute.Type() == cty.String && attribute.IsKnown() && !attribute.IsNull() && !f.Sensitive {
			known[f.Name] = value.String(attribute.AsString())
		}
	}
	var form string
	if formOf != nil {
		form = formOf(k.schema.Name)
	}
	if id := importid.Of(form, known); id != "" {
		return value.String(id)
	}
	if k.schema.Identity == nil {
		return value.Value{}
	}
	identity, named := value.Object{}, false
	for name, attribute := range k.schema.Identity.Attributes {
		switch {
		case known[name].Text() != "" && attribute.Type == cty.String:
			identity[name], named = known[name], named || attribute.RequiredForImport
		case attribute.RequiredForImport:
			return value.Value{}
		}
	}
	if !named {
		return value.Value{}
	}
	return identity.Value()
}

// identityAt returns the identity in a locator, or nothing if that is an id.
func identityAt(k *kind, at value.Value) cty.Value {
	if at.Kind() == value.KindString || k.schema.Identity == nil {
		return cty.NilVal
	}
	attributes := map[string]cty.Value{}
	for name, attribute := range k.schema.Identity.Attributes {
		attributes[name] = cty.NullVal(attribute.Type)
		if text := at.Get(name).Text(); text != "" {
			attributes[name] = cty.StringVal(text)
		}
	}
	return cty.ObjectVal(attributes)
}

// isFree reports whether the plugin says that a locator leads to nothing. An error, as from a type with no import, proves nothing.
func (h *hosted) isFree(ctx context.Context, k *kind, at value.Value) bool {
	imported, err := h.client.Import(ctx, k.schema, at.Text(), identityAt(k, at))
	if err != nil {
		return false
	}
	for _, sketch := range imported.Objects {
		if sketch.State.IsNull() {
			continue
		}
		if live, err := h.client.Read(ctx, k.schema, sketch); err != nil || !live.State.IsNull() {
			return false
		}
	}
	return true
}
