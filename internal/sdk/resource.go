package sdk

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// ProviderType starts the token of an explicit provider, and its package ends it.
const ProviderType = "pulumi:providers:"

// Resource is a declared resource, component or provider.
type Resource struct {
	node      node // its args are the inputs and the id
	position  int
	urn       urn.URN
	kind      wire.Kind
	parent    *Resource
	provider  *Resource
	providers []*Resource // one for each package at most, for itself and its children
	dependsOn []*Resource
	aliases   []urn.URN
	lifecycle wire.Lifecycle
	children  []*Resource
	typed     any // what the program got for it

	directives []Directive
	source     string // where it is declared, if that is not in Go
}

// ID returns the Output of the id that r has in its cloud.
func (r *Resource) ID() Output { return Output{node: &r.node, key: idKey} }

// URN returns the Output of r's URN.
func (r *Resource) URN() Output { return Output{node: &r.node, key: urnKey} }

// Output returns one of r's top-level outputs.
func (r *Resource) Output(key string) Output { return Output{node: &r.node, key: key} }

// Token returns r's type.
func (r *Resource) Token() string { return r.urn.Type() }

// ResourceOf returns the resource that an Output is a field of, or nil.
func ResourceOf(o Output) *Resource {
	if o.node == nil {
		return nil
	}
	return o.node.resource
}

// Declaration is what a constructor was called with.
type Declaration struct {
	Kind        wire.Kind
	Token, Name string
	Args        any // a pointer to a struct, which may be nil
	ID          any
	// Skip counts the functions between the user's code and Declare.
	Skip int
	// Source is the place of a declaration that is not in Go.
	Source string
}

// Declare records a resource.
func (c *Context) Declare(d Declaration, options *Options) (*Resource, error) {
	r := &Resource{kind: d.Kind, parent: options.Parent, lifecycle: options.Lifecycle, directives: options.Directives, source: d.Source}
	r.urn = c.urn(r.parent.address(), d.Token, d.Name)
	if d.Kind == wire.Managed && options.Import != "" {
		d.ID = options.Import
	}
	r.node = node{owner: c, resource: r, site: callSite(d.Skip + 1), args: []template{captureArgs(d.Args), capture(d.ID)}}
	for _, step := range []func() *flaw{
		d.check,
		func() *flaw { return r.node.args[0].flaw },
		r.checkID,
		func() *flaw { return options.check(c, d.Kind) },
		r.checkDirectives,
		func() *flaw { return r.inherit(options) },
		func() *flaw { return c.add(r, options.DependsOn) },
	} {
		if f := step(); f != nil {
			return nil, c.report(r.problem(f))
		}
	}
	return r, nil
}

func (c *Context) urn(parent urn.URN, token, name string) urn.URN {
	return urn.New(c.start.Stack, c.start.Project, parent, token, name)
}

func (r *Resource) address() urn.URN {
	if r == nil {
		return ""
	}
	return r.urn
}

func (r *Resource) place() string {
	if r.source != "" {
		return r.source
	}
	return r.node.owner.source(r.node.site)
}

func (r *Resource) problem(f *flaw) *wire.Problem {
	problem := f.problem()
	problem.Resource, problem.Source = r.urn, r.place()
	return problem
}

// captureArgs takes nil for empty arguments, so that constants and required ones still count.
func captureArgs(args any) template {
	if v := reflect.ValueOf(args); v.Kind() == reflect.Pointer && v.IsNil() {
		args = reflect.New(v.Type().Elem()).Interface()
	}
	return capture(args)
}

func (d Declaration) check() *flaw {
	if d.Name == "" || strings.ContainsFunc(d.Name, unicode.IsControl) {
		return &flaw{cause: "the name is empty or holds a control character", next: "give the resource a printable name"}
	}
	if f := checkText(d.Name); f != nil {
		return &flaw{cause: "the name is not plain UTF-8 text, or was made by printing an Output", next: "name the resource from plain values"}
	}
	if d.Kind == wire.Component && (!isToken(d.Token) || strings.HasPrefix(d.Token, ProviderType)) {
		return &flaw{
			cause: fmt.Sprintf("%q cannot be the type of a component", d.Token),
			next:  `use a token such as "acme:network:Vpc", without spaces, $ or ::`,
		}
	}
	return nil
}

// isToken reports whether a URN can hold token as a type.
func isToken(token string) bool {
	if checkText(token) != nil {
		return false
	}
	if strings.Contains(":"+token+":", "::") { // an empty part would be read as the URN's separator
		return false
	}
	return !strings.ContainsFunc(token, func(r rune) bool { return r == '$' || unicode.IsSpace(r) || unicode.IsControl(r) })
}

func (r *Resource) checkID() *flaw {
	id := r.node.args[1]
	if id.flaw == nil && r.kind == wire.External && id.tree.IsZero() {
		return emptyID()
	}
	return id.flaw.under(value.Key("id"))
}

func emptyID() *flaw {
	return &flaw{value.Keys("id"), "the id is empty", "give the id of an object that exists"}
}

func (c *Context) add(r *Resource, dependsOn []*Resource) *flaw {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return tooLate()
	}
	if first := c.byURN[r.urn]; first != nil {
		return &flaw{
			cause: "a resource of this type and name is declared at " + first.place() + " too",
			next:  "rename one of them; inside a component, start each name with the component's",
		}
	}
	r.dependsOn = withDescendants(dependsOn, r.parent)
	if r.parent != nil {
		r.parent.children = append(r.parent.children, r)
	}
	r.position, c.byURN[r.urn] = len(c.resources), r
	c.resources = append(c.resources, r)
	return nil
}

// withDescendants adds what is inside each component, unless the dependent, which has the given parent, is inside it too.
func withDescendants(dependsOn []*Resource, parent *Resource) (all []*Resource) {
	for _, other := range dependsOn {
		all = append(all, other)
		if other.kind == wire.Component && !parent.isInside(other) {
			all = other.appendDescendants(all)
		}
	}
	return all
}

func (r *Resource) isInside(other *Resource) bool {
	for r != nil && r != other {
		r = r.parent
	}
	return r != nil
}

// appendDescendants adds those declared so far. Every edge then points to an earlier
// declaration, so there can be no cycle.
func (r *Resource) appendDescendants(list []*Resource) []*Resource {
	next := len(list)
	for list = append(list, r.children...); next < len(list); next++ {
		list = append(list, list[next].children...)
	}
	return list
}

// Bind points the tagged Outputs of the struct that typed points to at r.
func (r *Resource) Bind(typed any) {
	bind(&r.node, typed)
	c := r.node.owner
	c.mu.Lock()
	defer c.mu.Unlock()
	r.typed = typed
}

func bind(n *node, typed any) {
	v := reflect.ValueOf(typed).Elem()
	for i, t := 0, v.Type(); i < t.NumField(); i++ {
		if key, ok := t.Field(i).Tag.Lookup("purlin"); ok {
			v.Field(i).Set(reflect.ValueOf(Output{node: n, key: key}).Convert(v.Field(i).Type()))
		}
	}
}
