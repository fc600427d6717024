package tofuschema

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Catalog gives a provider's schemas, as a protocol.Catalog does.
type Catalog interface {
	Resources() []string
	DataSources() []string
	Settings() (*protocol.Schema, error)
	Resource(name string) (*protocol.Schema, error)
	DataSource(name string) (*protocol.Schema, error)
}

// API describes all of a provider: its resources, its data sources and its settings.
func API(namespace, name, version string, catalog Catalog) (*schema.API, error) {
	api := &schema.API{
		Package: Package, Name: namespace, Version: name, Revision: version,
		Resources: map[string]*schema.Resource{}, Objects: map[string]*schema.Object{},
	}
	names := NewNames(name, catalog.Resources(), catalog.DataSources())
	settings := func(string) (*protocol.Schema, error) { return catalog.Settings() }
	for _, group := range []struct {
		names     map[string]string
		lifecycle schema.Lifecycle
		read      func(own string) (*protocol.Schema, error)
	}{
		{names.resources, "", catalog.Resource},
		{names.dataSources, schema.DataSource, catalog.DataSource},
		{map[string]string{schema.ProviderName: ""}, schema.ProviderSettings, settings},
	} {
		for _, name := range slices.Sorted(maps.Keys(group.names)) {
			own := group.names[name]
			described, err := group.read(own)
			if err != nil {
				return nil, err
			}
			addType(api, &schema.Resource{Name: name, Object: name, Lifecycle: group.lifecycle, Hosted: &schema.Hosted{Name: own}}, described.Block)
		}
	}
	return api, nil
}

func addType(api *schema.API, r *schema.Resource, block *protocol.Block) {
	shapes := shapes{byContent: map[string]*shape{}, byBlock: map[namedBlock]*shape{}}
	top := shapes.ofBlock("", block)
	nameObjects(api, r.Name, top)
	r.Doc = block.Description
	fields := api.Objects[r.Name].Fields
	for i, field := range fields {
		if r.Lifecycle == "" && isImplicitID(field) {
			fields[i].Flags = schema.OutputOnly
		} else if !field.Flags.Has(schema.OutputOnly) {
			r.Args = append(r.Args, field)
		}
	}
	api.Resources[r.Name] = r
}

// isImplicitID recognizes the id that the older plugin SDK adds to each resource. It calls that optional, and refuses it.
func isImplicitID(f schema.Field) bool {
	return f.Name == "id" && f.Flags == schema.Computed && f.Doc == ""
}

// shape is a nested object that has no name yet.
type shape struct {
	number  int
	members []member
	name    string
}

// member is a field. If it holds objects, the Ref of its innermost type is still empty.
type member struct {
	schema.Field
	Inner int // the number of inner, for comparing
	inner *shape
}

// shapes holds those of one type. Fields that have the same name and content share theirs, which turns the
// thousands of blocks in a firewall's rules into a hundred. No two types share, so one's names never depend on another.
type shapes struct {
	byContent map[string]*shape
	byBlock   map[namedBlock]*shape
}

type namedBlock struct {
	name  string
	block *protocol.Block
}

func (s shapes) intern(name string, members []member) *shape {
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.Name, b.Name) })
	for i, m := range members {
		if m.inner != nil {
			members[i].Inner = m.inner.number
		}
	}
	content, _ := json.Marshal([]any{name, members}) // it cannot fail
	known := s.byContent[string(content)]
	if known == nil {
		known = &shape{number: len(s.byContent) + 1, members: members}
		s.byContent[string(content)] = known
	}
	return known
}

func (s shapes) ofBlock(name string, block *protocol.Block) *shape {
	if known := s.byBlock[namedBlock{name, block}]; known != nil {
		return known
	}
	var members []member
	for name, attribute := range block.Attributes {
		members = append(members, s.attribute(name, attribute))
	}
	for name, nested := range block.Blocks {
		members = append(members, s.block(name, nested))
	}
	made := s.intern(name, members)
	s.byBlock[namedBlock{name, block}] = made
	return made
}

func (s shapes) attribute(name string, a *protocol.Attribute) member {
	m := member{Field: schema.Field{Name: name, Doc: describe(a.Docs)}}
	if a.Nested != nil {
		m.Type, m.inner = collection(a.Nested.Nesting), s.ofBlock(name, a.Nested.Block)
	} else {
		m.Type, m.inner = s.ofType(name, a.Type)
	}
	for flag, holds := range map[schema.Flags]bool{
		schema.Required: a.Required, schema.Computed: a.Computed && a.Optional, schema.OutputOnly: !a.Required && !a.Optional,
		schema.Secret: a.Sensitive, schema.WriteOnly: a.WriteOnly, schema.Deprecated: a.Deprecated,
	} {
		if holds {
			m.Flags |= flag
		}
	}
	return m
}

func (s shapes) block(name string, nested *protocol.Nested) member {
	m := member{Field: schema.Field{Name: name, Doc: describe(nested.Block.Docs)}, inner: s.ofBlock(name, nested.Block)}
	m.Type = collection(nested.Nesting)
	if m.Type.Kind == schema.List && nested.MaxItems == 1 {
		m.Type = *m.Type.Elem
	}
	m.Type.Block = true
	if nested.MinItems > 0 {
		m.Flags |= schema.Required
	}
	if nested.Block.Deprecated {
		m.Flags |= schema.Deprecated
	}
	return m
}

func describe(docs protocol.Docs) string {
	return strings.TrimSpace(docs.Description + " " + docs.DeprecationMessage)
}

func collection(nesting protocol.Nesting) schema.Type {
	object := schema.Type{Kind: schema.Struct}
	switch nesting {
	case protocol.NestingList, protocol.NestingSet:
		return schema.Type{Kind: schema.List, Elem: &object, Set: nesting == protocol.NestingSet}
	case protocol.NestingMap:
		return schema.Type{Kind: schema.Map, Elem: &object}
	}
	return object
}

// ofType converts the type of the named field, and returns the shape of the objects in it, if any.
func (s shapes) ofType(name string, t cty.Type) (schema.Type, *shape) {
	switch {
	case t == cty.String:
		return schema.Type{Kind: schema.String}, nil
	case t == cty.Bool:
		return schema.Type{Kind: schema.Bool}, nil
	case t == cty.Number:
		return schema.Type{Kind: schema.Float, Format: schema.Decimal}, nil
	case t.IsMapType():
		elem, inner := s.ofType(name, t.ElementType())
		return schema.Type{Kind: schema.Map, Elem: &elem}, inner
	case t.IsCollectionType():
		elem, inner := s.ofType(name, t.ElementType())
		return schema.Type{Kind: schema.List, Elem: &elem, Set: t.IsSetType()}, inner
	case t.IsObjectType():
		var members []member
		for name, attribute := range t.AttributeTypes() {
			m := member{Field: schema.Field{Name: name}}
			m.Type, m.inner = s.ofType(name, attribute)
			members = append(members, m)
		}
		return schema.Type{Kind: schema.Struct}, s.intern(name, members)
	}
	return schema.Type{Kind: schema.Any}, nil // a tuple, or any value
}

// nameObjects puts a type's shapes into the API, each under the shortest path to it: SelfSignedCert.subject.
func nameObjects(api *schema.API, name string, top *shape) {
	top.name = name
	for queue := []*shape{top}; len(queue) > 0; queue = queue[1:] {
		object := &schema.Object{Name: queue[0].name}
		for _, m := range queue[0].members {
			if m.inner != nil {
				if m.inner.name == "" {
					m.inner.name = object.Name + "." + url.PathEscape(strings.ReplaceAll(m.Name, ".", "/"))
					queue = append(queue, m.inner)
				}
				m.Type = referringTo(m.inner.name, m.Type)
			}
			object.Fields = append(object.Fields, m.Field)
		}
		api.Objects[object.Name] = object
	}
}

func referringTo(object string, t schema.Type) schema.Type {
	if t.Elem == nil {
		t.Ref = object
	} else {
		t.Elem = new(referringTo(object, *t.Elem))
	}
	return t
}
