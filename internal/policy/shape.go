package policy

import (
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Schemas describes the types that a project can use.
type Schemas interface {
	// Tokens lists the types that have a schema, with those that the project is likely to use first.
	Tokens() ([]string, error)
	// Resource returns a nil API, and no error, for a type that has no schema.
	Resource(token string) (*schema.API, *schema.Resource, error)
}

// The names of CEL types. A # keeps an expression from naming them.
const (
	inputsType   = "#inputs"
	optionsType  = "#options"
	objectPrefix = "#object "
)

// shape is what rules know of one resource type.
type shape struct {
	// api is nil for a type without a schema, whose inputs are then a plain map.
	api  *schema.API
	args schema.Fields
	err  error

	mu       sync.Mutex
	env      *cel.Env
	compiled map[*rule]*compiled
}

// shapes makes each type's shape once.
type shapes struct {
	schemas Schemas
	untyped *shape

	mu      sync.Mutex
	byToken map[string]*shape
}

func (ss *shapes) of(token string) *shape {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s := ss.byToken[token]; s != nil {
		return s
	}
	s := ss.untyped
	switch api, resource, err := ss.schemas.Resource(token); {
	case err != nil:
		s = &shape{err: err}
	case api != nil:
		s = &shape{api: api, args: resource.Args}
	}
	ss.byToken[token] = s
	return s
}

// fieldsOf returns the fields of a CEL type, and whether it is one of ours.
func (s *shape) fieldsOf(typeName string) (schema.Fields, bool) {
	switch ref, isObject := strings.CutPrefix(typeName, objectPrefix); {
	case isObject:
		return s.api.Fields(ref), true
	case typeName == optionsType:
		return optionFields(), true
	}
	return s.args, typeName == inputsType
}

func optionFields() schema.Fields {
	flag := schema.Type{Kind: schema.Bool}
	return schema.Fields{{Name: "disposable", Type: flag}, {Name: "protect", Type: flag}, {Name: "retainOnDelete", Type: flag}}
}

// readable returns a field that inputs can hold, or nil. A rule about any other would always see it unset.
func (s *shape) readable(typeName, name string) *schema.Field {
	fields, _ := s.fieldsOf(typeName)
	field := fields.Find(name)
	switch {
	case field == nil || field.Flags.Has(schema.OutputOnly):
		return nil
	case field.Flags.Has(schema.WriteOnly) && typeName != inputsType:
		return nil
	}
	return field
}

// nearest returns the field of a CEL type that was likely meant, or "".
func (s *shape) nearest(typeName, name string) string {
	fields, _ := s.fieldsOf(typeName)
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return diag.Nearest(name, slices.DeleteFunc(names, func(other string) bool { return s.readable(typeName, other) == nil }))
}

// isFreeForm reports whether a struct is one whose schema lists no field.
func (s *shape) isFreeForm(t schema.Type) bool { return len(s.api.Fields(t.Ref)) == 0 }

func (s *shape) celType(t schema.Type) *types.Type {
	switch t.Kind {
	case schema.Bool:
		return types.BoolType
	case schema.Int:
		return types.IntType
	case schema.Float:
		if t.Format != schema.Decimal {
			return types.DoubleType
		}
	case schema.String:
		return types.StringType
	case schema.Bytes:
		return types.BytesType
	case schema.List:
		return types.NewListType(s.celType(*t.Elem))
	case schema.Map:
		return types.NewMapType(types.StringType, s.celType(*t.Elem))
	case schema.Struct:
		if !s.isFreeForm(t) {
			return types.NewObjectType(objectPrefix + t.Ref)
		}
	}
	return types.DynType
}

// typeProvider tells CEL's checker of a shape's objects, and leaves the rest to CEL's own.
type typeProvider struct {
	types.Provider
	shape *shape
}

func (p typeProvider) FindStructType(name string) (*types.Type, bool) {
	if _, ours := p.shape.fieldsOf(name); ours {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p typeProvider) FindStructFieldType(typeName, name string) (*types.FieldType, bool) {
	if field := p.shape.readable(typeName, name); field != nil {
		return &types.FieldType{Type: p.shape.celType(field.Type)}, true
	}
	return p.Provider.FindStructFieldType(typeName, name)
}
