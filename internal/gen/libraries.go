package gen

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// lender is a library's gen folder.
type lender struct {
	registry.Library
	schemas *Schemas
}

// candidate is one description of a type. The project's own has no library.
type candidate struct {
	schemaRecord
	registry.Library
}

func (c candidate) owner() string {
	if c.Module == "" {
		return "this project"
	}
	return "the library " + c.Module
}

// candidates returns each record that has a type, the project's own first.
func (s *Schemas) candidates(token schema.Token) (found []candidate, err error) {
	dir := s.packages.Naming(token.Package).Dir(token.Module)
	for _, from := range append([]lender{{schemas: s}}, s.libraries...) {
		load, ok := from.schemas.apis[dir]
		if !ok {
			continue
		}
		stored, err := load()
		if err != nil {
			return nil, err
		}
		if stored.API.Resources[token.Name] != nil && stored.API.Package == token.Package {
			found = append(found, candidate{stored, from.Library})
		}
	}
	return found, nil
}

// recorded returns the API that serves for a type, or nil if nobody has added it. A provider asks for each resource, so it chooses once.
func (s *Schemas) recorded(token schema.Token) (*schema.API, error) {
	if api, ok := s.chosen.Load(token); ok {
		return api.(*schema.API), nil
	}
	found, err := s.candidates(token)
	if len(found) == 0 {
		return nil, err
	}
	api := found[0].API
	switch isHosted := s.packages.Types(token.Package).Fetch != nil; {
	case len(found) == 1:
	case !isHosted:
		api, err = choose(token, found)
		if err != nil {
			return nil, err
		}
	case found[0].Module != "": // the provider checks its own inputs, so the newest version serves until the project pins one
		api = slices.MaxFunc(found, func(a, b candidate) int { return semver.Compare("v"+a.API.Revision, "v"+b.API.Revision) }).API
	}
	s.chosen.Store(token, api)
	return api, nil
}

// choose returns the newest description that has all that the others have, since code from any of them may declare the type.
func choose(token schema.Token, found []candidate) (*schema.API, error) {
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.API.Revision, a.API.Revision) })
	for _, c := range found {
		if !slices.ContainsFunc(found, func(other candidate) bool { return gap(c.API, other.API, token.Name) != "" }) {
			return c.API, nil
		}
	}
	newest := found[0]
	for _, other := range found[1:] {
		// Between two catalogs, a field that is gone is gone from the service too.
		if where := gap(newest.API, other.API, token.Name); where != "" && (newest.Supplied || other.Supplied) {
			return nil, &diag.Error{
				Cause: fmt.Errorf("%s and %s describe %s differently, at %s, and neither description covers the other",
					newest.owner(), other.owner(), token, where),
				Next: "run `purlin add --from` with one description in both, or use versions of them that agree",
			}
		}
	}
	return newest.API, nil
}

// gap returns a field of a type that other has and that api lacks or has in another shape, or "".
func gap(api, other *schema.API, name string) string {
	if api.RootURL != other.RootURL {
		return "rootUrl"
	}
	seen := map[[2]string]bool{}
	var within func(ours, theirs schema.Fields) string
	within = func(ours, theirs schema.Fields) string {
		for _, their := range theirs {
			our := ours.Find(their.Name)
			if our == nil || !sameKinds(our.Type, their.Type) {
				return their.Name
			}
			if pair := [2]string{our.Type.Innermost().Ref, their.Type.Innermost().Ref}; !seen[pair] {
				seen[pair] = true
				if inner := within(api.Fields(pair[0]), other.Fields(pair[1])); inner != "" {
					return their.Name + "." + inner
				}
			}
		}
		return ""
	}
	ours, theirs := api.Resources[name], other.Resources[name]
	return cmp.Or(within(ours.Args, theirs.Args), within(api.Fields(ours.Object), other.Fields(theirs.Object)))
}

func sameKinds(a, b schema.Type) bool {
	if a.Elem != nil && b.Elem != nil && !sameKinds(*a.Elem, *b.Elem) {
		return false
	}
	return a.Kind == b.Kind
}

// Lent is a type's Go package in a library.
type Lent struct {
	registry.Library
	ImportPath string
}

// Lent returns the package of each library that has a type.
func (s *Schemas) Lent(text string) (packages []Lent, err error) {
	token, _ := schema.ParseToken(text)
	found, err := s.candidates(token)
	for _, c := range found {
		if c.Module != "" {
			packages = append(packages, Lent{c.Library, path.Join(c.Module, Folder, s.packages.Naming(token.Package).Dir(token.Module))})
		}
	}
	return packages, err
}

// Own lists the tokens of the types in the project's own gen folder, sorted.
func (s *Schemas) Own() ([]string, error) {
	var apis []*schema.API
	for _, dir := range slices.Sorted(maps.Keys(s.apis)) {
		stored, err := s.apis[dir]()
		if err != nil {
			return nil, err
		}
		apis = append(apis, stored.API)
	}
	return tokensOf(apis), nil
}
