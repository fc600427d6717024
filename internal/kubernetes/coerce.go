package kubernetes

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// coercer puts inputs in wire form, and collects what is wrong with them.
type coercer struct {
	partial  bool // as in a patch, where nothing is required
	problems []error
	warnings []string
}

func (c *coercer) fail(at value.Path, next string, cause error) {
	c.problems = append(c.problems, &diag.Error{Field: at.String(), Cause: cause, Next: next})
}

// coerce takes secret to mean that something around v is secret, so that messages mask it.
func (c *coercer) coerce(at value.Path, s shape, v value.Value, secret bool) value.Value {
	secret = secret || v.IsSecret() || s.flags.Has(schema.Secret)
	switch {
	case v.IsUnknown() || v.Kind() == value.KindSealed || s.Kind == "" || s.Kind == schema.Any:
		return v
	case (s.Kind == schema.Struct || s.Kind == schema.Map) && v.Kind() == value.KindObject:
		return c.object(at, s, v.Fields(), secret).Value().SecretIf(v.IsSecret())
	case s.Kind == schema.List && v.Kind() == value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = c.coerce(append(at, value.Index(i)), s.child(value.Index(i)), item, secret)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	}
	wire, ok := scalar(s.Type, v)
	if !ok {
		c.fail(at, "correct the value", fmt.Errorf("want %s, got %s", describeType(s.Type), v.SecretIf(secret)))
	} else if len(s.Enum) > 0 && v.Text() != "" && !slices.Contains(s.Enum, v.Text()) { // a newer cluster may know it
		c.warnings = append(c.warnings, fmt.Sprintf("%s: %s is not one of %s", at, v.SecretIf(secret), strings.Join(s.Enum, ", ")))
	}
	return wire.SecretIf(v.IsSecret())
}

func (c *coercer) object(at value.Path, s shape, fields value.Object, secret bool) value.Object {
	described, out := s.object(), make(value.Object, len(fields))
	for _, key := range fields.Keys() {
		field := described.Fields.Find(key)
		switch {
		case fields[key].IsNull() || field != nil && field.Flags.Has(schema.OutputOnly):
		case field == nil && !described.Open:
			c.fail(append(at, value.Key(key)), suggest(key, described.Fields), fmt.Errorf("%s has no such field", described.Name))
		default:
			out[key] = c.coerce(append(at, value.Key(key)), s.child(value.Key(key)), fields[key], secret)
		}
	}
	for _, field := range described.Fields {
		// The server itself leaves out an empty list or map, so it must judge those.
		if field.Flags.Has(schema.Required) && field.Type.Elem == nil && !c.partial && fields[field.Name].IsNull() {
			c.fail(append(at, value.Key(field.Name)), "set it", errors.New("the field is required"))
		}
	}
	return out
}

func suggest(key string, fields schema.Fields) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	if nearest := diag.Nearest(key, names); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	return "remove it, or if the cluster is newer than the schema, add the type again with --from cluster"
}

func scalar(t schema.Type, v value.Value) (value.Value, bool) {
	isString, isNumber := v.Kind() == value.KindString, v.Kind() == value.KindNumber
	if t.Kind == schema.String && t.Format != "quantity" {
		return v, isString
	}
	n, isInt := v.Int()
	switch {
	case t.Format == "quantity":
		_, err := resource.ParseQuantity(v.Text())
		if isNumber && (t.Kind == schema.String || !isInt) {
			v = value.String(v.Text())
		}
		return v, err == nil
	case t.Kind == schema.IntOrString && !isInt:
		return v, isString
	case t.Kind == schema.Int || t.Kind == schema.IntOrString: // the server takes "80" for a port's name
		return value.Int(n), isInt && (t.Format != "int32" || n >= math.MinInt32 && n <= math.MaxInt32)
	case t.Kind == schema.Bytes:
		decoded, err := base64.StdEncoding.DecodeString(v.Text())
		return value.String(base64.StdEncoding.EncodeToString(decoded)), isString && err == nil
	}
	return v, t.Kind == schema.Float && isNumber || t.Kind == schema.Bool && v.Kind() == value.KindBool
}

func describeType(t schema.Type) string {
	switch {
	case t.Format == "quantity":
		return "a quantity such as 500m or 1Gi"
	case t.Kind == schema.Int && t.Format == "int32":
		return "a 32-bit integer"
	}
	return map[schema.Kind]string{
		schema.Bool: "a boolean", schema.Int: "an integer", schema.Float: "a number", schema.String: "a string",
		schema.Bytes: "bytes in base64", schema.List: "a list", schema.Map: "a map", schema.Struct: "an object",
		schema.IntOrString: "an integer or a string",
	}[t.Kind]
}
