package wire

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// LinkMark starts a stored link. Render puts the reading version's URL in its place.
const LinkMark = "\ue000"

// Render shapes stored data as this version's object type: only the fields that the
// version has and returns, in their wire forms. The result shares nothing with o.
func (c *Codec) Render(object string, o tree.Object) tree.Object {
	return c.renderObject(schema.Type{Kind: schema.Struct, Ref: object}, o)
}

func (c *Codec) render(t schema.Type, v any) any {
	switch v := v.(type) {
	case nil:
		return nil
	case tree.Object:
		if t.Kind == schema.Any {
			return tree.Clone(v)
		}
		if t.Kind == schema.Struct || t.Kind == schema.Map {
			return c.renderObject(t, v)
		}
		return nil
	case []any:
		if t.Kind != schema.List && t.Kind != schema.Any {
			return nil
		}
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = c.render(elem(t), e)
		}
		return out
	case string:
		if name, ok := strings.CutPrefix(v, LinkMark); ok {
			return c.LinkBase + name
		}
	}
	if out, ok := scalar(t, v); ok {
		return out
	}
	return nil
}

func (c *Codec) renderObject(t schema.Type, o tree.Object) tree.Object {
	out := make(tree.Object, len(o))
	fields := c.Fields(t.Ref)
	for key, v := range o {
		_, member, ok := c.Member(t, key)
		if !ok {
			continue
		}
		v = c.render(member, v)
		if f := fields.Find(key); v != nil && (f == nil || c.returns(f, v)) {
			out[key] = v
		}
	}
	if kind := fields.Find("kind"); kind != nil && strings.Contains(kind.Default, "#") {
		out["kind"] = kind.Default
	}
	return out
}

func (c *Codec) returns(f *schema.Field, v any) bool {
	if f.Flags.Has(schema.InputOnly) {
		return false
	}
	switch f.Type.Kind {
	case schema.List, schema.Map:
		return !tree.Empty(v)
	case schema.Bool:
		return c.KeepZeros || v != false
	case schema.Int, schema.Float:
		return c.KeepZeros || tree.Text(v) != "0"
	case schema.String, schema.Bytes:
		unspecified := len(f.Type.Enum) > 0 && strings.HasSuffix(tree.Text(v), "UNSPECIFIED")
		return c.KeepZeros || v != "" && !unspecified
	}
	return true
}

// Visitor sees one field of one struct, whether or not the struct holds it.
type Visitor func(parent tree.Object, f *schema.Field, path string)

// Walk visits every field of every struct that is present in o, parents first. A
// path has * for an element of a list or map.
func (c *Codec) Walk(object string, o tree.Object, visit Visitor) {
	c.walk(schema.Type{Kind: schema.Struct, Ref: object}, o, "", visit)
}

func (c *Codec) walk(t schema.Type, v any, path string, visit Visitor) {
	o, _ := v.(tree.Object)
	switch {
	case t.Kind == schema.Struct && o != nil:
		fields := c.Fields(t.Ref)
		for i := range fields {
			at := tree.Join(path, fields[i].Name)
			visit(o, &fields[i], at)
			if child := o[fields[i].Name]; child != nil {
				c.walk(fields[i].Type, child, at, visit)
			}
		}
	case t.Kind == schema.Map:
		for _, key := range tree.Keys(o) {
			c.walk(elem(t), o[key], path+".*", visit)
		}
	case t.Kind == schema.List:
		list, _ := v.([]any)
		for _, e := range list {
			c.walk(elem(t), e, path+".*", visit)
		}
	}
}
