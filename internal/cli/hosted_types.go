package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/terraform/google"
	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// fetch returns all the types of a hosted provider, and changes nothing in the project.
func (k knownTypes) fetch(ctx context.Context, word gen.HostedWord, offline bool) (*schema.API, error) {
	request := registry.FetchRequest{Project: registry.Project{Dir: k.dir}, Source: word.Source, Offline: offline, Notice: notice}
	if added := k.added(word); added != nil {
		request.Known = added.Revision
	}
	fetched, err := k.packages.Types(word.Package).Fetch(ctx, request)
	return fetched.API, err
}

// added returns what the project has of a hosted provider, or nil.
func (k knownTypes) added(word gen.HostedWord) *schema.API {
	for _, api := range k.Hosted() {
		if api.Package == word.Package && api.Module() == word.Module() {
			return api
		}
	}
	return nil
}

// withPackage completes a word such as hashicorp/tls:PrivateKey, which is how plans show it, if the project has that provider.
func (k knownTypes) withPackage(word string) string {
	source, _, _ := strings.Cut(word, ":")
	for _, api := range k.Hosted() {
		if api.Module() == (gen.HostedWord{Source: source}).Module() {
			return api.Package + ":" + word
		}
	}
	return word
}

// find searches one hosted provider if a word names it, and otherwise all types, with those of the project's providers.
func (k knownTypes) find(ctx context.Context, words []string, lookups bool) ([]string, error) {
	for i, text := range words {
		word, isHosted := gen.ParseHosted(k.packages, k.withPackage(text))
		if !isHosted {
			continue
		}
		api, err := k.fetch(ctx, word, false)
		if err != nil {
			return nil, err
		}
		query := strings.Join(slices.Concat(words[:i], []string{word.Type}, words[i+1:]), " ")
		return explain.Search(k.packages, hostedTokens(api, lookups), query)
	}
	var hosted []string
	for _, added := range k.Hosted() {
		api, err := k.fetch(ctx, gen.HostedWord{Package: added.Package, Source: added.Module()}, true)
		if err != nil {
			provider := added.Package + ":" + added.Module()
			remark("Only the added types of %s are searched, as it cannot be run. `purlin types %[1]s` installs it, or says why not.", provider)
			api = added
		}
		hosted = append(hosted, hostedTokens(api, lookups)...)
	}
	found, err := k.search(strings.Join(words, " "), lookups, hosted)
	if len(words) != 1 || lookups {
		return found, err
	}
	native := slices.DeleteFunc(google.TokensFor(strings.ToLower(words[0])), func(token string) bool { return !catalog.Has(token) })
	if len(native) == 0 {
		return found, err
	}
	return append(native, slices.DeleteFunc(found, func(token string) bool { return slices.Contains(native, token) })...), nil
}

func hostedTokens(api *schema.API, onlyLookups bool) (tokens []string) {
	for _, name := range slices.Sorted(maps.Keys(api.Resources)) {
		if !onlyLookups || api.Resources[name].Lifecycle == schema.DataSource {
			tokens = append(tokens, api.Token(name))
		}
	}
	return tokens
}

// describe returns a hosted type and its API. It runs the provider only if the project has not added the type.
func (k knownTypes) describe(ctx context.Context, word gen.HostedWord) (*schema.API, *schema.Resource, error) {
	if api := k.added(word); api != nil && !word.HasVersion() {
		// A data source that is found under another name may have a resource of that name, which is not added.
		if r := word.Find(api); r != nil && (r.Lifecycle != schema.DataSource || r.Name == word.Type) {
			return api, r, nil
		}
	}
	api, err := k.fetch(ctx, word, k.brief)
	if err != nil {
		return nil, nil, err
	}
	r, err := word.Resolve(api)
	return api, r, err
}

// oneAPI is a schema.Source for the types of an API that is at hand.
type oneAPI struct{ api *schema.API }

func (o oneAPI) Resource(text string) (*schema.API, *schema.Resource, error) {
	token, _ := schema.ParseToken(text)
	if r := o.api.Resources[token.Name]; r != nil {
		return o.api, r, nil
	}
	return nil, nil, fmt.Errorf("%s has no type %s", o.api.Module(), token.Name)
}

// importable returns the token of the type that a word of `purlin import` names.
func (k knownTypes) importable(ctx context.Context, text string) (string, error) {
	word, isHosted := gen.ParseHosted(k.packages, k.withPackage(text))
	if !isHosted {
		return k.Resolve(text)
	}
	if word.HasVersion() {
		return "", &diag.Error{
			Cause: errors.New("an import uses the project's version of a provider"),
			Next:  fmt.Sprintf("run `purlin add %s`, and import with no version", diag.ShellWord(text)),
		}
	}
	api, r, err := k.describe(ctx, word)
	if err != nil {
		return "", err
	}
	if !r.Lifecycle.IsResource() {
		return "", &diag.Error{
			Cause: fmt.Errorf("%s is no resource, so there is nothing to import", api.Token(r.Name)),
			Next:  fmt.Sprintf("run `purlin types %s:%s` to list the provider's types", api.Package, api.Module()),
		}
	}
	return api.Token(r.Name), nil
}

// fitRuntime renews a copy of the runtime that is too old for the code that Purlin writes and shows.
func (a *app) fitRuntime(p *project.Project) error {
	if !p.RuntimeIsTooOld() {
		return nil
	}
	wrote, err := writeRuntime(p, p.HasFullRuntime())
	if err != nil {
		return &diag.Error{Cause: fmt.Errorf("the new code needs a newer runtime: %w", err), Next: "run `purlin sdk`"}
	}
	remark("Wrote %s to %s, as the new code needs this version.", wrote, project.RuntimeDir)
	return nil
}
