package google

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// address holds the values of the variables in a type's relative name.
type address = resname.Vars

// addressIn returns as much of an object's address as its inputs tell.
func (k *kind) addressIn(inputs value.Object) address {
	at := address{}
	for _, part := range slices.Concat(k.self, k.createPath()) {
		if part.Var != "" && part.Var != ownID {
			at[part.Var] = inputs[part.Var].Text()
		}
	}
	if id := inputs.At(k.idPath).Text(); k.idPath != nil && id != "" {
		at[ownID] = id + k.idSuffix(at)
	}
	return k.qualified(at, inputs)
}

// qualified adds to an address the inputs that tell objects of one name apart.
func (k *kind) qualified(at address, inputs value.Object) address {
	for _, arg := range k.rules.Qualifiers {
		if text := inputs[arg].Text(); text != "" && at[arg] == "" {
			at[arg] = text
		}
	}
	return at
}

// withQualifiers completes a text that names an object.
func (k *kind) withQualifiers(text string, at address) string {
	if query := k.qualifiers(at); len(query) > 0 && text != "" {
		return text + "?" + query.Encode()
	}
	return text
}

func (k *kind) qualifiers(at address) url.Values {
	query := url.Values{}
	for _, arg := range k.rules.Qualifiers {
		if at[arg] != "" {
			query.Set(k.wireName(arg), at[arg])
		}
	}
	return query
}

// identity returns what is equal for all spellings of one object, and for no other.
func (k *kind) identity(at address) string {
	name, _ := k.nameAt(at)
	return k.withQualifiers(name.Identity(), at)
}

// idSuffix returns what the service appends to the id that it is given.
func (k *kind) idSuffix(at address) string {
	return strings.ReplaceAll(k.rules.IDSuffix, "{project}", at["project"])
}

// addressOf returns where a stored object is.
func (k *kind) addressOf(object provider.Object) (address, error) {
	for _, text := range []string{object.Private[privateName].Text(), object.ID} {
		if at, ok := k.parse(text); ok {
			return k.qualified(at, object.Inputs), nil
		}
	}
	at := k.addressIn(object.Inputs)
	if _, ok := k.nameAt(at); !ok {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the id %q in state is not of the form %s", object.ID, k.self),
			Next:  "remove the resource from state and import it again",
		}
	}
	return at, nil
}

// parse reads a link, an id or a relative name of this type.
func (k *kind) parse(text string) (address, bool) {
	if base, query, found := strings.Cut(text, "?"); found && k.rules.Qualifiers != nil {
		at, ok := k.parse(base)
		given, err := url.ParseQuery(query)
		for _, arg := range k.rules.Qualifiers {
			if text := given.Get(k.wireName(arg)); ok && text != "" {
				at[arg] = text
			}
		}
		return at, ok && err == nil
	}
	name, ok := resname.Parse(text)
	if !ok || !name.MayBeOf(k.service, k.api.Name) {
		return nil, false
	}
	at, ok := k.self.Match(name.Segments)
	if !ok && len(name.Segments) > 2 && name.Segments[2] == "zones" { // GKE's links say zones for a location
		name.Segments[2] = "locations"
		return k.self.Match(name.Segments)
	}
	return at, ok
}

// nameAt returns the object's name, and false while part of it is unknown.
func (k *kind) nameAt(at address) (resname.Name, bool) {
	segments, ok := k.self.Fill(at)
	return resname.Name{Service: k.service, Segments: segments}, ok
}

// relative returns the object's name as it stands in a URL.
func (k *kind) relative(at address) string {
	name, _ := k.nameAt(at)
	return resname.Join(name.Segments)
}

// path returns the filled-in path of the type's get method.
func (k *kind) path(at address) string {
	return strings.TrimPrefix(k.root, k.api.RootURL+k.api.ServicePath) + k.relative(at)
}

// link returns the selfLink that the object will have, or "" if that is not certain.
func (k *kind) link(at address) string {
	name, ok := k.nameAt(at)
	if !ok || k.rules.LinkRoot == "" || k.outputs.Find("selfLink") == nil || resname.IsNumber(name.Project()) {
		return ""
	}
	return k.rules.LinkRoot + strings.TrimPrefix(k.root, k.api.RootURL) + k.relative(at)
}

// id returns what users see: the object's link, or else its path.
func (k *kind) id(at address, live value.Object) string {
	for _, field := range []string{"selfLink", "self"} {
		if link := live[field]; link.Kind() == value.KindString && !link.IsZero() {
			return strings.TrimPrefix(link.Text(), k.api.RootURL+k.api.ServicePath)
		}
	}
	return k.withQualifiers(k.path(at), at)
}

// plannedID returns the id that the object will have, or "" if that is not certain.
func (k *kind) plannedID(at address) string {
	if _, ok := k.nameAt(at); ok && k.outputs.Find("selfLink") == nil && k.outputs.Find("self") == nil {
		return k.withQualifiers(k.path(at), at)
	}
	return strings.TrimPrefix(k.link(at), k.api.RootURL+k.api.ServicePath)
}
