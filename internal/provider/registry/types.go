package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// Types gives a package's schemas, and what `purlin add` needs to make code of them. Any field may be unset.
type Types struct {
	// Naming's Folder defaults to the package's name.
	Naming schema.Naming
	// Tokens lists the types that a program can declare, and Lookups those that it can only read.
	Tokens, Lookups func() []string
	// Load returns the whole API of a module such as compute/v1, or nil if it has none.
	Load func(module string) (*schema.API, error)
	// Prose returns an API that Load has with the vendor's words, from a pinned Go module. It returns nil for any other.
	Prose func(ctx context.Context, module string, options gomodule.Options) (*schema.API, error)

	// Describes reports whether a resource, from a file that people can edit, has the facts that the provider needs.
	Describes func(*schema.Resource) bool
	// Methods returns those that the provider may call for the named resources. A project stores no others.
	Methods func(api *schema.API, names []string, project Project) (map[string]*schema.Method, error)
	// KeepTokens returns a newer description, in which each type that was added has its old name.
	KeepTokens func(newer, added *schema.API) *schema.API
	// Amend returns the API that code is generated from, as the project's own rules change it. It is never stored.
	Amend func(api *schema.API, project Project) (*schema.API, error)

	// Parse reads a file for `add --from`. It returns nothing for one that is in another package's format.
	Parse func(data []byte, allowHost string, project Project) ([]*schema.API, error)
	// Server is set if `add --from` can ask the package's server.
	Server *Server
	// Fetch is set in place of Load if each module is a provider that a project installs and pins.
	Fetch func(context.Context, FetchRequest) (Fetched, error)
}

// Server reads types from the server of a stack's default provider.
type Server struct {
	// Word is what --from calls it.
	Word string
	// Read returns the descriptions and the tokens of the types that the words name.
	Read func(ctx context.Context, env Env, settings value.Object, words []string) ([]*schema.API, []string, error)
}

// FromCatalog returns the Types of a package whose schemas are in the built-in catalog.
func FromCatalog(pkg string) Types {
	list := func(names func(catalog.Entry) []string) (tokens []string) {
		for _, api := range catalog.Entries() {
			if api.Package != pkg {
				continue
			}
			for _, name := range names(api) {
				tokens = append(tokens, schema.Token{Package: pkg, Module: api.Module(), Name: name}.String())
			}
		}
		return tokens
	}
	return Types{
		Tokens:  func() []string { return list(func(api catalog.Entry) []string { return api.Types }) },
		Lookups: func() []string { return list(func(api catalog.Entry) []string { return api.Lookups }) },
		Load: func(module string) (*schema.API, error) {
			if !catalog.HasAPI(pkg, module) {
				return nil, nil
			}
			return catalog.Load(pkg, module)
		},
	}
}

// Types returns those of a package. An unknown package has none.
func (r Registry) Types(pkg string) Types {
	if entry := r.Find(pkg); entry != nil {
		return entry.Types
	}
	return Types{}
}

// Naming returns how a package's types appear in Go.
func (r Registry) Naming(pkg string) schema.Naming {
	naming := r.Types(pkg).Naming
	naming.Folder = cmp.Or(naming.Folder, pkg)
	return naming
}

// Load returns a whole API as its package has it, or nil.
func (r Registry) Load(pkg, module string) (*schema.API, error) {
	if load := r.Types(pkg).Load; load != nil {
		return load(module)
	}
	return nil, nil
}

// Amend returns an API as a project's own rules change it.
func (r Registry) Amend(api *schema.API, project Project) (*schema.API, error) {
	if amend := r.Types(api.Package).Amend; amend != nil {
		return amend(api, project)
	}
	return api, nil
}

// Tokens lists, sorted, the types of the listed packages that a program can declare.
func (r Registry) Tokens() []string {
	return r.collect(func(t Types) func() []string { return t.Tokens })
}

// Lookups lists, sorted, those that it can only read.
func (r Registry) Lookups() []string {
	return r.collect(func(t Types) func() []string { return t.Lookups })
}

func (r Registry) collect(choose func(Types) func() []string) (tokens []string) {
	for _, entry := range r.Listed {
		if list := choose(entry.Types); list != nil {
			tokens = append(tokens, list()...)
		}
	}
	slices.Sort(tokens)
	return tokens
}

// Check fails unless an API, from a file that people can edit, is whole and fit for its package.
func (r Registry) Check(api *schema.API) error {
	if err := api.Check(); err != nil {
		return err
	}
	entry := r.Find(api.Package)
	for name, resource := range api.Resources {
		if entry == nil || entry.Types.Describes != nil && !entry.Types.Describes(resource) {
			return fmt.Errorf("the type %q: it is not described as a type of the package %q", name, api.Package)
		}
	}
	return nil
}
