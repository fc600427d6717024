package kubeentry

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
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/value"
)

func types() registry.Types {
	t := registry.FromCatalog(schema.Kubernetes)
	// A patch shares the structs of its kind and may leave anything out, so nested fields are optional.
	t.Naming = schema.Naming{PackageName: packageName, NestedOptional: true}
	t.Describes = func(r *schema.Resource) bool { return r.Kube != nil }
	t.Prose = readPinnedDocument
	t.Parse = parseCRDs
	t.Server = &registry.Server{Word: "cluster", Read: readCluster}
	return t
}

// packageName gives networkingv1 for networking.k8s.io/v1.
func packageName(module string) string {
	group, version, _ := strings.Cut(module, "/")
	name, _, _ := strings.Cut(group, ".")
	return name + version
}

// readPinnedDocument returns a built-in API as the source of Kubernetes describes it.
func readPinnedDocument(ctx context.Context, module string, options gomodule.Options) (*schema.API, error) {
	if !catalog.HasAPI(schema.Kubernetes, module) {
		return nil, nil
	}
	path := "apis/" + module
	if module == "core/v1" {
		path = "api/v1"
	}
	file := "api/openapi-spec/v3/" + strings.ReplaceAll(path, "/", "__") + "_openapi.json"
	data, err := catalog.KubernetesModule.ReadFile(ctx, file, options)
	if err != nil {
		return nil, err
	}
	apis, err := openapi.Parse(openapi.Document{Path: path, Data: data})
	if err != nil || len(apis) == 0 {
		return nil, err
	}
	return apis[0], nil
}

// parseCRDs takes any file for CRDs, since YAML has no mark to tell it by.
func parseCRDs(data []byte, _ string, _ registry.Project) ([]*schema.API, error) {
	core, err := catalog.Load(schema.Kubernetes, "core/v1")
	if err != nil {
		return nil, err
	}
	apis, err := openapi.ParseCRDs(data, core)
	if err != nil {
		return nil, fmt.Errorf("neither a Discovery document nor a usable file of CRDs: %w", err)
	}
	return apis, nil
}

// readCluster returns the kinds that the words name, as the API server describes them.
// Only their groups are fetched.
// With no words it takes every kind that the catalog lacks.
func readCluster(ctx context.Context, env registry.Env, settings value.Object, words []string) ([]*schema.API, []string, error) {
	cluster, err := connect(ctx, env, settings)
	if err != nil {
		return nil, nil, err
	}
	server := cluster.Server
	var tokens, modules []string
	for _, word := range words {
		token, ok := schema.ParseToken(schema.Kubernetes + ":" + strings.TrimPrefix(word, schema.Kubernetes+":"))
		if !ok {
			return nil, nil, &diag.Error{
				Cause: fmt.Errorf("%q is not the name of a Kubernetes type", word),
				Next:  "write GROUP/VERSION:Kind, such as apps/v1:Deployment",
			}
		}
		tokens, modules = append(tokens, token.String()), append(modules, token.Module)
	}
	apis, err := fetchAPIs(ctx, cluster.HTTP, server, modules)
	if err != nil {
		return nil, nil, &diag.Error{
			Cause: fmt.Errorf("reading the types of the cluster at %s: %w", server, err),
			Next:  "check that you may get /openapi/v3; if one group is at fault, name the types that you need",
		}
	}
	var served []string
	for _, api := range apis {
		for name := range api.Resources {
			served = append(served, api.Token(name))
		}
	}
	slices.Sort(served)
	if len(words) > 0 {
		return apis, tokens, checkServed(server, tokens, served)
	}
	tokens = without(served, catalog.Tokens())
	if len(tokens) == 0 {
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
		if !catalog.HasAPI(api.Package, api.Module()) {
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
	distinct := slices.Compact(slices.Sorted(slices.Values(tokens)))
	return slices.DeleteFunc(distinct, func(token string) bool { return slices.Contains(others, token) })
}
