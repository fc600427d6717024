// Package model is what the Google provider knows and decides: types, names, comparison, diffs,
// and the requests that make a change. It sends nothing. What a type looks like comes from
// package schema, and how it behaves from package quirks.
package model

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	OwnID     = "$id" // the resource's own id in a path template
	RequestID = "requestId"
)

// Kind is a resource type: its schema and its rules. Its parts each answer one sort of question about it.
type Kind struct {
	API   *schema.API
	REST  *schema.REST
	Name  string
	Rules *quirks.Rules

	Shape      *Shape
	Names      *Names
	References *References
	Routes     *Routes
	Requests   *Requests

	library *quirks.Library
	strays  []string // warnings about the project's quirks
	Retired bool     // the schema is gone, and the type was rebuilt from state

	// storedRemnant is the same for all objects of the type, so they share it.
	storedRemnant value.Value
	remnantOnce   sync.Once
}

// NewKind joins a type's schema and its rules.
func NewKind(schemas schema.Source, library *quirks.Library, api *schema.API, resource *schema.Resource) (*Kind, error) {
	token, rest := api.Token(resource.Name), resource.REST
	if rest == nil || api.Methods[rest.Get] == nil || api.Methods[rest.Create] == nil || api.Objects[resource.Object] == nil {
		return nil, fmt.Errorf("the schema of %s does not say how to create and read it", token)
	}
	if !strings.HasPrefix(api.RootURL, "https://") {
		return nil, fmt.Errorf("the schema of %s has the root %q, which is no https URL", token, api.RootURL)
	}
	rules, err := library.For(api.Name, api.Version, resource.Name)
	if err != nil {
		return nil, err
	}
	version, self := renamed(rest.SelfPath, api.Methods[rest.Get]).Split()
	shape := &Shape{api: api, Args: resource.Args, Object: resource.Object, Outputs: api.Objects[resource.Object].Fields}
	names := &Names{name: resource.Name, Service: resname.Service(api.Host(), api.Name), Root: api.RootURL + api.ServicePath + version,
		Self: self}
	if rest.IDStyle != schema.IDFromServer {
		names.IDPath = dotted(rest.IDArg)
	}
	k := assemble(shape, names, rest, *rules)
	k.library, k.strays = library, library.Strays(schemas, api, resource)
	return k, nil
}

func dotted(path string) value.Path { return value.Keys(strings.Split(path, ".")...) }

func flatPath(m *schema.Method) resname.Template {
	return resname.ParseTemplate(m.Flat())
}

// renamed parses a method's path as written with argument names, and restores
// which of those span segments.
func renamed(path string, m *schema.Method) resname.Template {
	t, original := resname.ParseTemplate(path), flatPath(m)
	for i := range min(len(t), len(original)) {
		t[i].Multi = t[i].Multi || original[i].Multi
	}
	return t
}

// readable reports whether a read shows the input at path.
func (k *Kind) readable(path value.Path) bool {
	if k.Shape.Outputs.Find(path.Top()) == nil || k.Rules.Unread.Cover(path) {
		return false
	}
	return !k.Shape.fieldAt(path).Flags.Has(schema.InputOnly|schema.Parameter) && !k.Names.identifies(path)
}

// assemble completes a shape and names, and hands each other part what it needs.
func assemble(shape *Shape, names *Names, rest *schema.REST, rules quirks.Rules) *Kind {
	rules.Conventions = rules.Conventions.OrBuiltIn()
	for _, drop := range rules.Drops { // the child is there only after the create
		rules.Late = slices.Concat(rules.Late, quirks.Paths{value.Keys(drop.Argument)})
	}
	api := shape.api
	names.api, names.rest, names.rules, names.shape = api, rest, &rules, shape
	return &Kind{
		API: api, REST: rest, Name: names.name, Rules: &rules, Shape: shape, Names: names,
		References: &References{rules: &rules, names: names},
		Routes:     &Routes{api: api, rest: rest, rules: &rules, shape: shape, names: names},
		Requests:   &Requests{api: api, rest: rest, rules: &rules, shape: shape, names: names},
	}
}
