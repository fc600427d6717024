package googletest

import (
	"context"
	"sync"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/google/googletypes"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Schemas gives each type of the catalog only the part of its API that `purlin add` puts
// in a project, so that a provider cannot pass by using what its users will lack.
func Schemas() schema.Source { return &added }

var added addedTypes

type addedTypes struct{ drafts sync.Map } // by token: func() (codegen.Request, error)

func (a *addedTypes) Resource(token string) (*schema.API, *schema.Resource, error) {
	if _, _, err := catalog.Source().Resource(token); err != nil {
		return nil, nil, err
	}
	draft, _ := a.drafts.LoadOrStore(token, sync.OnceValues(func() (codegen.Request, error) {
		packages := registry.Registry{Listed: []*registry.Entry{{Name: schema.Google, Types: googletypes.Types()}}}
		return gen.Draft(context.Background(), gen.AddRequest{Packages: packages, Types: []string{token}, FactsOnly: true})
	}))
	request, err := draft.(func() (codegen.Request, error))()
	if err != nil {
		return nil, nil, err
	}
	parsed, _ := schema.ParseToken(token)
	return request.Added[0], request.Added[0].Resources[parsed.Name], nil
}
