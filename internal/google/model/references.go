package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// References finds the other objects that an object refers to.
type References struct {
	rules *quirks.Rules
	names *Names
}

// needs lists the object's parents, and whatever its inputs refer to.
func (r *References) needs(at Address, inputs value.Object) []provider.Need {
	bound := map[string]bool{}
	for i, part := range r.names.Self {
		if part.Var == OwnID {
			break
		}
		segments, known := r.names.Self[:i+1].Fill(at)
		if known && r.names.isSoleChild(i) {
			bound[resname.Name{Service: r.names.Service, Segments: segments}.Identity()] = true
		}
		if known && part.Var != "" && i > 0 && !resname.IsScope(r.names.Self[i-1].Literal) {
			parent := resname.Name{Service: r.names.Service, Segments: segments}
			if i == 1 && resname.IsRoot(segments[0]) {
				parent.Service = r.owner(parent)
			}
			bound[parent.Identity()] = true // a child does not outlive its parent
		}
	}
	inputs.Value().Walk(func(path value.Path, v value.Value) bool {
		if v.Kind() == value.KindString && !v.IsSecret() {
			if name, ok := r.reference(path, v.Text(), at); ok && (name.Service != "" || resname.IsRoot(name.Segments[0])) {
				// A relative name may be of this API or of the one that usually owns such names.
				for _, name.Service = range []string{cmp.Or(name.Service, r.names.Service), cmp.Or(name.Service, r.owner(name))} {
					bound[name.Identity()] = bound[name.Identity()] || r.rules.Bound.Cover(path)
				}
			}
		}
		return !v.IsSecret()
	})
	if self, ok := r.names.NameAt(at); ok {
		delete(bound, self.Identity())
	}
	return Needs(bound)
}

// Needs lists identities in order, given whether each is bound.
func Needs(bound map[string]bool) []provider.Need {
	var needs []provider.Need
	for _, identity := range slices.Sorted(maps.Keys(bound)) {
		needs = append(needs, provider.Need{Identity: identity, Bound: bound[identity]})
	}
	return needs
}

// reference reads the text at path as the name of another resource, as seen from an address.
func (r *References) reference(path value.Path, text string, from Address) (resname.Name, bool) {
	if collection := r.rules.Field(path).Names; collection != "" && !strings.Contains(text, "/") {
		segments, ok := resname.ParseTemplate(collection).Fill(from)
		if !ok {
			return resname.Name{}, false
		}
		text = resname.Join(segments) + "/" + text
	}
	name, ok := resname.Parse(text)
	return name.In(from["project"]), ok
}

// owner returns the service that a relative name most likely belongs to.
func (r *References) owner(name resname.Name) string {
	collection := name.Segments[0]
	if rest := name.Segments[2:]; len(rest) > 2 && rest[0] == "locations" {
		collection = rest[2]
	} else if len(rest) > 0 {
		collection = rest[0]
	}
	return cmp.Or(r.rules.Owners[collection], r.names.Service)
}

// Takes returns the identities of the objects that are deleted with one, by the rule of that name.
func (r *References) Takes(object provider.Object, at Address) []string {
	var identities []string
	for _, rule := range r.rules.Takes {
		for _, path := range object.Outputs.Value().Expand(rule.Path) {
			siblings := object.Outputs.At(path[:len(path)-1])
			name, isName := r.reference(path, object.Outputs.At(path).Text(), at)
			if isName && siblings.Get(rule.If).Bool() {
				name.Service = r.names.Service
				identities = append(identities, name.Identity())
			}
		}
	}
	return identities
}
