package shape

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/coerce"
	"github.com/purlin-iac/purlin/internal/value"
)

var wording = coerce.Wording{
	Required:     "the field is required",
	UnknownField: "remove it, or if the cluster is newer than the schema, add the type again with --from cluster",
	WrongType: func(v value.Value, t schema.Type) *diag.Error {
		return &diag.Error{Cause: fmt.Errorf("want %s, got %s", describeType(t), v), Next: "correct the value"}
	},
}

// Coerce puts inputs in wire form. mayOmit excuses a required field.
func (s Shape) Coerce(inputs value.Object, mayOmit func(field string) bool) (coerced value.Object, warnings []string, problems []error) {
	coerced, problems = coerce.Object(inputs, s.Object(), coerce.Options{
		API: s.API, Scalar: scalar, Wording: wording, EnumsOnly: true,
		// The server itself leaves out an empty list or map, so it must judge those.
		MayOmit: func(_ value.Path, field schema.Field) bool {
			return field.Type.Elem != nil || mayOmit(field.Name)
		},
		// An unlisted value is only a warning, since a newer cluster may know it.
		Validate: func(at value.Path, v value.Value, t schema.Type) []*diag.Error {
			if len(t.Enum) > 0 && v.Text() != "" && !slices.Contains(t.Enum, v.Text()) {
				warnings = append(warnings, fmt.Sprintf("%s: %s is not one of %s", at, v, strings.Join(t.Enum, ", ")))
			}
			return nil
		},
	})
	return coerced, warnings, problems
}

func scalar(v value.Value, t schema.Type) (value.Value, bool) {
	if t.Format != "quantity" {
		return coerce.JSON(v, t)
	}
	_, err := resource.ParseQuantity(v.Text())
	_, isInteger := v.Int()
	if v.Kind() == value.KindNumber && (t.Kind == schema.String || !isInteger) {
		v = value.String(v.Text())
	}
	return v, err == nil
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
