package google

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// coercer puts inputs in wire form, and collects what is wrong with them.
type coercer struct {
	*kind
	problems []error
	old      *provider.Object // nil for a create
	// hidden is the path of the secret map being walked, whose keys no error may show.
	hidden value.Path
}

func (c *coercer) fail(at value.Path, next, format string, args ...any) {
	if c.hidden != nil {
		at = c.hidden
	}
	c.problems = append(c.problems, &diag.Error{Field: at.String(), Cause: fmt.Errorf(format, args...), Next: next})
}

func (c *coercer) err() error { return errors.Join(c.problems...) }

// structure coerces an object with the given fields. Those of dropped are left out in silence.
func (c *coercer) structure(at value.Path, v value.Value, fields, dropped schema.Fields) value.Object {
	out := value.Object{}
	for _, key := range v.Fields().Keys() {
		f := fields.Find(key)
		switch {
		case v.Get(key).IsNull(), f == nil && dropped.Find(key) != nil:
		case f == nil:
			c.unknownField(at, key, fields)
		case !f.Flags.Has(schema.OutputOnly | schema.Lock):
			out[key] = c.value(at.Append(value.Key(key)), v.Get(key).SecretIf(f.Flags.Has(schema.Secret)), f.Type)
		}
	}
	for _, f := range fields {
		path := at.Append(value.Key(f.Name))
		switch {
		case !out[f.Name].IsNull() || f.Flags.Has(schema.OutputOnly|schema.Lock):
		case f.Flags.Has(schema.Constant):
			out[f.Name] = value.String(f.Default)
		case c.old != nil && c.old.Inputs.At(path).IsNull() && c.lostOnImport(path):
		case at != nil && f.Type.Elem != nil: // unset is empty, which services take whatever the document says
		case f.Flags.Has(schema.Required) && !path.Covers(c.idPath) && (at != nil || !c.identifies(path)):
			c.fail(path, "set it", "it is required")
		}
	}
	return out
}

func (c *coercer) unknownField(at value.Path, key string, fields schema.Fields) {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	next := "remove it, or take a newer description of the API with `purlin add --from`"
	if near := diag.Nearest(key, names); near != "" {
		next = fmt.Sprintf("did you mean %s?", near)
	}
	c.fail(at.Append(value.Key(key)), next, "%s has no such field", c.api.Module())
}

func (c *coercer) value(at value.Path, v value.Value, t schema.Type) value.Value {
	switch {
	case v.IsUnknown() || v.Kind() == value.KindSealed || t.Kind == schema.Any:
		return v
	case t.Kind == schema.Struct && v.Kind() == value.KindObject:
		if object := c.api.Objects[t.Ref]; object == nil || object.Open {
			return v
		}
		return withSecrecyOf(v, c.structure(at, v, c.fields(t.Ref), nil).Value())
	case t.Kind == schema.Map && v.Kind() == value.KindObject:
		return withSecrecyOf(v, c.entries(at, v, *t.Elem))
	case t.Kind == schema.List && v.Kind() == value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i := range items {
			step := value.Path{value.Index(i)}
			items[i] = c.value(at.Append(step...), v.At(step), *t.Elem)
		}
		return withSecrecyOf(v, value.List(items...))
	}
	out, ok := scalar(v, t)
	if !ok {
		c.fail(at, "give a value of that type", "%s is not %s", brief(v), describe(t))
		return v
	}
	out = out.SecretIf(v.IsSecret())
	c.validate(at, out, t)
	return out
}

func (c *coercer) entries(at value.Path, v value.Value, elem schema.Type) value.Value {
	if v.IsSecret() && c.hidden == nil {
		c.hidden = at
		defer func() { c.hidden = nil }()
	}
	out := value.Object{}
	for _, key := range v.Fields().Keys() {
		if !v.Get(key).IsNull() {
			out[key] = c.value(at.Append(value.Key(key)), v.Get(key), elem)
		}
	}
	return out.Value()
}

// withSecrecyOf marks a rebuilt container once, not at each level, if the original was secret.
func withSecrecyOf(original, rebuilt value.Value) value.Value {
	if original.IsSecret() {
		return rebuilt.Reveal().Secret()
	}
	return rebuilt
}

// scalar returns v in the wire form of t.
func scalar(v value.Value, t schema.Type) (value.Value, bool) {
	isText, isNumber := v.Kind() == value.KindString, v.Kind() == value.KindNumber
	switch t.Kind {
	case schema.Bool:
		return v, v.Kind() == value.KindBool
	case schema.String:
		return v, isText
	case schema.IntOrString:
		return v, isText || isNumber
	case schema.Bytes:
		_, err := value.DecodeBytes(v.Text())
		return v, isText && err == nil
	case schema.Float:
		f, ok := v.Float()
		return value.Float(f), ok
	case schema.Int:
		return integer(v, t.Format)
	}
	return v, false
}

func integer(v value.Value, format string) (value.Value, bool) {
	n, ok := v.Int()
	switch format {
	case "uint64":
		u, err := strconv.ParseUint(v.Text(), 10, 64)
		return value.String(strconv.FormatUint(u, 10)), err == nil
	case "int64":
		return value.String(strconv.FormatInt(n, 10)), ok
	case "int32":
		ok = ok && n >= math.MinInt32 && n <= math.MaxInt32
	case "uint32":
		ok = ok && n >= 0 && n <= math.MaxUint32
	}
	return value.Int(n), ok
}

func (c *coercer) validate(at value.Path, v value.Value, t schema.Type) {
	if t.Enum != nil && !slices.Contains(t.Enum, v.Text()) {
		c.fail(at, "use one of "+strings.Join(t.Enum, ", "), "%s is not a value that it takes", brief(v))
	}
	facts := c.rules.Field(at)
	if len(at) > 1 || !c.identifies(at) { // those are checked once they are cut down to ids
		c.match(at, v, t.Pattern, facts.Pattern)
	}
	n, ok := v.Int()
	if ok && facts.Min != nil && n < *facts.Min {
		c.fail(at, "raise it", "%s is below the minimum of %d", v, *facts.Min)
	}
	if ok && facts.Max != nil && n > *facts.Max {
		c.fail(at, "lower it", "%s is above the maximum of %d", v, *facts.Max)
	}
}

func (c *coercer) match(at value.Path, v value.Value, patterns ...string) {
	for _, pattern := range patterns {
		if !c.matches(pattern, v.Text()) {
			c.fail(at, "choose a value that matches", "%s does not match the API's pattern %s", brief(v), pattern)
			return
		}
	}
}

func describe(t schema.Type) string {
	switch t.Kind {
	case schema.Int:
		return strings.TrimSuffix("an integer that fits "+t.Format, " that fits ")
	case schema.Float:
		return "a number"
	case schema.Bytes:
		return "base64 text"
	case schema.Struct:
		return "an object"
	}
	return "a " + string(t.Kind)
}

// brief shows a value in an error, with secrets masked.
func brief(v value.Value) string {
	if text := []rune(v.String()); len(text) > 100 {
		return string(text[:100]) + "…"
	}
	return v.String()
}
