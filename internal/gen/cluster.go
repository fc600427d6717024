package gen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
)

// ReadCluster returns the From and the Types of a request to add the kinds that
// the words name, as an API server describes them. Only their groups are fetched.
// With no words it takes every kind that the catalog lacks.
func ReadCluster(ctx context.Context, client *http.Client, server string, words []string) ([]*schema.API, []string, error) {
	var tokens, modules []string
	for _, word := range words {
		token := schema.Kubernetes + ":" + strings.TrimPrefix(word, schema.Kubernetes+":")
		_, module, _, ok := schema.SplitToken(token)
		if !ok {
			return nil, nil, &diag.Error{
				Cause: fmt.Errorf("%q is not the name of a Kubernetes type", word),
				Next:  "write GROUP/VERSION:Kind, such as apps/v1:Deployment",
			}
		}
		tokens, modules = append(tokens, token), append(modules, module)
	}
	apis, err := fetchAPIs(ctx, client, server, modules)
	if err != nil {
		return nil, nil, &diag.Error{
			Cause: fmt.Errorf("reading the types of the cluster at %s: %w", server, err),
			Next:  "check that you may get /openapi/v3; if one group is at fault, name the types that you need",
		}
	}
	served := tokensOf(apis)
	if len(words) > 0 {
		return apis, tokens, checkServed(server, tokens, served)
	}
	if tokens = without(served, catalog.Tokens()); len(tokens) == 0 {
		return nil, nil, &diag.Error{
			Cause: fmt.Errorf("the cluster at %s has no kind that the catalog lacks", server),
			Next:  "install the CRDs first, or give --from their file",
		}
	}
	// The other groups go on coming from the catalog.
	return slices.DeleteFunc(apis, func(api *schema.API) bool {
		return !slices.ContainsFunc(tokens, func(token string) bool { return strings.HasPrefix(token, api.Token("")) })
	}), tokens, nil
}

func fetchAPIs(ctx context.Context, client *http.Client, server string, modules []string) ([]*schema.API, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	documents, err := openapi.Fetch(ctx, client, server, modules...)
	if err != nil {
		return nil, err
	}
	apis, err := openapi.Parse(documents...)
	core, coreErr := catalog.Load(schema.Kubernetes, "core/v1")
	if err := errors.Join(err, coreErr); err != nil {
		return nil, err
	}
	for _, api := range apis {
		// A CRD has the catalog's metadata, so that it gives the same code as its file.
		if _, builtIn := catalogEntry(api.Package, api.Module()); !builtIn {
			maps.Copy(api.Objects, openapi.Metadata(core))
		}
	}
	return apis, nil
}

func checkServed(server string, tokens, served []string) error {
	missing := without(tokens, served)
	if len(missing) == 0 {
		return nil
	}
	next := "check the group and version with `kubectl api-resources`, or install the CRD, or give --from its file"
	kindOf := func(token string) string { return token[strings.LastIndex(token, ":")+1:] }
	var kinds []string
	for _, token := range served {
		kinds = append(kinds, kindOf(token))
	}
	if i := slices.Index(kinds, diag.Nearest(kindOf(missing[0]), kinds)); i >= 0 {
		next = "did you mean " + served[i] + "? Otherwise " + next
	}
	return &diag.Error{Cause: fmt.Errorf("the cluster at %s does not serve %s", server, strings.Join(missing, " or ")), Next: next}
}

// without returns the tokens that are not among the others.
func without(tokens, others []string) []string {
	return slices.DeleteFunc(union(tokens), func(token string) bool { return slices.Contains(others, token) })
}
