package google

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// needs lists the object's parents, and whatever its inputs refer to.
func (k *kind) needs(at address, inputs value.Object) []provider.Need {
	bound := map[string]bool{}
	for i, part := range k.self {
		if part.Var == ownID {
			break
		}
		segments, known := k.self[:i+1].Fill(at)
		if known && part.Var != "" && i > 0 && !resname.IsScope(k.self[i-1].Literal) {
			parent := resname.Name{Service: k.service, Segments: segments}
			if i == 1 && resname.IsRoot(segments[0]) {
				parent.Service = k.owner(parent)
			}
			bound[parent.Identity()] = true // a child does not outlive its parent
		}
	}
	inputs.Value().Walk(func(path value.Path, v value.Value) bool {
		if v.Kind() == value.KindString && !v.IsSecret() {
			if name, ok := k.reference(path, v.Text(), at); ok && (name.Service != "" || resname.IsRoot(name.Segments[0])) {
				// A relative name may be of this API or of the one that usually owns such names.
				for _, name.Service = range []string{cmp.Or(name.Service, k.service), cmp.Or(name.Service, k.owner(name))} {
					bound[name.Identity()] = bound[name.Identity()] || k.rules.Bound.Cover(path)
				}
			}
		}
		return !v.IsSecret()
	})
	if self, ok := k.nameAt(at); ok {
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
func (k *kind) reference(path value.Path, text string, from address) (resname.Name, bool) {
	if collection := k.rules.Field(path).Names; collection != "" && !strings.Contains(text, "/") {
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
func (k *kind) owner(name resname.Name) string {
	collection := name.Segments[0]
	if rest := name.Segments[2:]; len(rest) > 2 && rest[0] == "locations" {
		collection = rest[2]
	} else if len(rest) > 0 {
		collection = rest[0]
	}
	return cmp.Or(k.rules.Owners[collection], k.service)
}
