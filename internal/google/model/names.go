package model

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Names converts between the ways to say which object is meant: its inputs, address, name, id and identity.
type Names struct {
	api     *schema.API
	rest    *schema.REST
	rules   *quirks.Rules
	shape   *Shape
	name    string           // of the type
	Service string           // compute
	Root    string           // the URL that relative names follow
	Self    resname.Template // the relative name
	IDPath  value.Path       // of the id among the inputs; nil if the server picks it
}

// Address holds the values of the variables in a type's relative name.
type Address = resname.Vars

// AddressIn returns as much of an object's address as its inputs tell.
func (n *Names) AddressIn(inputs value.Object) Address {
	at := Address{}
	for _, part := range slices.Concat(n.Self, n.createPath()) {
		if part.Var != "" && part.Var != OwnID {
			at[part.Var] = inputs[part.Var].Text()
		}
	}
	if id := inputs.At(n.IDPath).Text(); n.IDPath != nil && id != "" {
		at[OwnID] = id + n.idSuffix(at)
	}
	return n.Qualified(at, inputs)
}

// Qualified adds to an address the inputs that tell objects of one name apart.
func (n *Names) Qualified(at Address, inputs value.Object) Address {
	for _, arg := range n.rules.Qualifiers {
		if text := inputs[arg].Text(); text != "" && at[arg] == "" {
			at[arg] = text
		}
	}
	return at
}

// withQualifiers completes a text that names an object.
func (n *Names) withQualifiers(text string, at Address) string {
	if query := n.qualifiers(at); len(query) > 0 && text != "" {
		return text + "?" + query.Encode()
	}
	return text
}

func (n *Names) qualifiers(at Address) url.Values {
	query := url.Values{}
	for _, arg := range n.rules.Qualifiers {
		if at[arg] != "" {
			query.Set(n.wireName(arg), at[arg])
		}
	}
	return query
}

// Identity returns what is equal for all spellings of one object, and for no other.
func (n *Names) Identity(at Address) string {
	name, _ := n.NameAt(at)
	return n.withQualifiers(name.Identity(), at)
}

// idSuffix returns what the service appends to the id that it is given.
func (n *Names) idSuffix(at Address) string {
	return strings.ReplaceAll(n.rules.IDSuffix, "{project}", at["project"])
}

// AddressOf returns where a stored object is.
func (n *Names) AddressOf(object provider.Object) (Address, error) {
	for _, text := range []string{object.Private[privateName].Text(), object.ID} {
		if at, ok := n.Parse(text); ok {
			return n.Qualified(at, object.Inputs), nil
		}
	}
	at := n.AddressIn(object.Inputs)
	if _, ok := n.NameAt(at); !ok {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the id %q in state is not of the form %s", object.ID, n.Self),
			Next:  "remove the resource from state and import it again",
		}
	}
	return at, nil
}

// Parse reads a link, an id or a relative name of this type.
func (n *Names) Parse(text string) (Address, bool) {
	if base, query, found := strings.Cut(text, "?"); found && n.rules.Qualifiers != nil {
		at, ok := n.Parse(base)
		given, err := url.ParseQuery(query)
		for _, arg := range n.rules.Qualifiers {
			if text := given.Get(n.wireName(arg)); ok && text != "" {
				at[arg] = text
			}
		}
		return at, ok && err == nil
	}
	name, ok := resname.Parse(text)
	if !ok || !name.MayBeOf(n.Service, n.api.Name) {
		return nil, false
	}
	at, ok := n.Self.Match(name.Segments)
	if ok || len(name.Segments) < 3 {
		return at, ok
	}
	if alias := n.rules.Conventions.CollectionAliases[name.Segments[2]]; alias != "" {
		name.Segments[2] = alias
		return n.Self.Match(name.Segments)
	}
	return at, ok
}

// NameAt returns the object's name, and false while part of it is unknown.
func (n *Names) NameAt(at Address) (resname.Name, bool) {
	segments, ok := n.Self.Fill(at)
	return resname.Name{Service: n.Service, Segments: segments}, ok
}

// Relative returns the object's name as it stands in a URL.
func (n *Names) Relative(at Address) string {
	name, _ := n.NameAt(at)
	return resname.Join(name.Segments)
}

// path returns the filled-in path of the type's get method.
func (n *Names) path(at Address) string {
	return strings.TrimPrefix(n.Root, n.api.RootURL+n.api.ServicePath) + n.Relative(at)
}

// link returns the selfLink that the object will have, or "" if that is not certain.
func (n *Names) link(at Address) string {
	name, ok := n.NameAt(at)
	if !ok || n.rules.LinkRoot == "" || n.shape.Outputs.Find("selfLink") == nil || resname.IsNumber(name.Project()) {
		return ""
	}
	return n.rules.LinkRoot + strings.TrimPrefix(n.Root, n.api.RootURL) + n.Relative(at)
}

// ID returns what users see: the object's link, or else its path.
func (n *Names) ID(at Address, live value.Object) string {
	for _, field := range n.rules.Conventions.LinkFields {
		if link := live[field]; link.Kind() == value.KindString && !link.IsZero() {
			return strings.TrimPrefix(link.Text(), n.api.RootURL+n.api.ServicePath)
		}
	}
	return n.withQualifiers(n.path(at), at)
}

// plannedID returns the id that the object will have, or "" if that is not certain.
func (n *Names) plannedID(at Address) string {
	hasLink := slices.ContainsFunc(n.rules.Conventions.LinkFields, func(field string) bool { return n.shape.Outputs.Find(field) != nil })
	if _, ok := n.NameAt(at); ok && !hasLink {
		return n.withQualifiers(n.path(at), at)
	}
	return strings.TrimPrefix(n.link(at), n.api.RootURL+n.api.ServicePath)
}

func (n *Names) createPath() resname.Template {
	return renamed(n.rest.CreatePath, n.api.Methods[n.rest.Create])
}

// identifies reports whether the input at path says which object is meant.
func (n *Names) identifies(path value.Path) bool {
	top := path.Top()
	if n.IDPath != nil && n.IDPath.Covers(path) || n.Self.Has(top) || slices.Contains(n.rules.Qualifiers, top) {
		return true
	}
	arg := n.shape.Args.Find(top)
	return arg != nil && arg.Flags.Has(schema.Parameter) && (SettingFor(top) != "" || top == "parent")
}

// wireName returns what the API calls an argument.
func (n *Names) wireName(arg string) string { return cmp.Or(n.rest.Renamed[arg], arg) }

// ListedAs returns the address of an item in the list of the collection of near.
func (n *Names) ListedAs(item value.Value, near Address) (Address, bool) {
	parents := Address{}
	for _, part := range n.Self {
		// What follows the collection in a name is the item's own, as a record set's type is.
		if own := item.Get(part.Var).Text(); own != "" && part.Var != OwnID && !n.createPath().Has(part.Var) {
			parents[part.Var] = own
		} else if part.Var != "" {
			parents[part.Var] = near[part.Var]
		}
	}
	at, ok := n.AddressInReply(item, parents)
	if !ok {
		return nil, false
	}
	return n.Qualified(at, item.Fields()), true
}

// ListAddress returns the address of the collection that inputs point to, and the inputs with the defaults that it took.
func (n *Names) ListAddress(inputs, settings value.Object) (Address, value.Object, error) {
	inputs = inputs.Clone()
	for _, arg := range n.shape.Args {
		if inputs[arg.Name].IsNull() && n.identifies(value.Keys(arg.Name)) {
			inputs[arg.Name] = settings[SettingFor(arg.Name)]
		}
	}
	at := n.AddressIn(inputs)
	for _, part := range n.createPath() {
		if part.Var == "" || part.Var == OwnID {
			continue
		}
		at[part.Var] = n.Self.ShortID(part.Var, at[part.Var])
		if !resname.IsID(at[part.Var]) {
			return nil, nil, &diag.Error{Field: part.Var, Cause: fmt.Errorf("a list of %s needs it", n.name), Next: "set it"}
		}
	}
	return at, inputs, nil
}

// AddressFrom reads an id that a user gave. What it leaves out comes from inputs, then from the settings.
func (n *Names) AddressFrom(id string, inputs, settings value.Object) (Address, error) {
	at, ok := n.Parse(id)
	if project := inputOrSetting(inputs, settings, "project"); !ok && project != "" {
		at, ok = n.Parse("projects/" + project + "/" + id)
	}
	if !ok && !strings.Contains(id, "/") {
		at = Address{}
		for _, part := range n.Self {
			if part.Var != "" {
				at[part.Var] = inputOrSetting(inputs, settings, part.Var)
			}
		}
		at[n.lastVariable()] = strings.TrimSuffix(id, n.idSuffix(at)) + n.idSuffix(at)
	}
	if name, ok := n.NameAt(at); !ok || slices.Contains(name.Segments, "..") || slices.Contains(name.Segments, ".") {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the id %q does not say which %s is meant", id, n.name),
			Next:  fmt.Sprintf("write it as %s, or give the resource's URL", n.Self),
		}
	}
	return n.Qualified(at, inputs), nil
}

// lastVariable returns the variable that a bare id stands for.
func (n *Names) lastVariable() string {
	for _, part := range slices.Backward(n.Self) {
		if part.Var != "" && !n.Self.Has(OwnID) {
			return part.Var
		}
	}
	return OwnID
}

func inputOrSetting(inputs, settings value.Object, arg string) string {
	if text := inputs[arg].Text(); text != "" {
		return text
	}
	if arg == "location" {
		arg = "region"
	}
	if arg == "project" || arg == "region" || arg == "zone" {
		return settings[arg].Text()
	}
	return ""
}

// AddressInOperation returns the address of the object that an operation makes, beside near.
func (n *Names) AddressInOperation(operation value.Value, near Address) (Address, bool) {
	if at, ok := n.AddressInReply(operation.Get("response"), near); ok {
		return at, true
	}
	for _, path := range n.rules.Conventions.OperationTargets {
		if at, ok := n.addressNamed(operation.At(path).Text(), near); ok {
			return at, true
		}
	}
	return nil, false
}

// AddressInReply returns the address of the object that a reply shows. Its parents are those of near.
func (n *Names) AddressInReply(resource value.Value, near Address) (Address, bool) {
	for _, path := range slices.Concat([]string{cmp.Or(n.rest.IDField, "name")}, n.rules.Conventions.LinkFields) {
		if at, ok := n.addressNamed(resource.At(dotted(path)).Text(), near); ok {
			return at, true
		}
	}
	return nil, false
}

// addressNamed reads a full name or a bare id. Parents keep our spelling, where
// the service may use a project's number.
func (n *Names) addressNamed(text string, near Address) (Address, bool) {
	at, ok := n.Parse(text)
	if !ok {
		if text == "" || strings.Contains(text, "/") {
			return nil, false
		}
		at = Address{OwnID: text}
	}
	ours := maps.Clone(near)
	maps.DeleteFunc(ours, func(variable, text string) bool { return variable == OwnID || text == "" || text == "-" })
	maps.Copy(at, ours)
	_, ok = n.NameAt(at)
	return at, ok
}

func (n *Names) firstAddress(texts ...string) (Address, bool) {
	for _, text := range texts {
		if at, ok := n.Parse(text); ok {
			return at, true
		}
	}
	return nil, false
}

// placedAt returns inputs that name the object at an address. They keep a project's
// id where the address has its number.
func (n *Names) placedAt(at Address, inputs value.Object) value.Object {
	for variable, text := range at {
		if variable != OwnID && (inputs[variable].IsNull() || !resname.IsNumber(text)) {
			inputs = inputs.With(value.Keys(variable), value.String(text))
		}
	}
	if id := at[OwnID]; id != "" && n.IDPath != nil {
		inputs = inputs.With(n.IDPath, value.String(strings.TrimSuffix(id, n.idSuffix(n.AddressIn(inputs)))))
	}
	return inputs
}
