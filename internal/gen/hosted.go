package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// HostedWord is how a user names a hosted provider, and perhaps one of its types: tofu:hashicorp/tls@4.3.0:PrivateKey.
type HostedWord struct {
	Package string // tofu
	Source  string // hashicorp/tls@4.3.0
	Type    string // PrivateKey or tls_private_key; empty for the provider alone
}

// ParseHosted takes a word apart, if it starts with a package that hosts providers.
func ParseHosted(packages registry.Registry, word string) (HostedWord, bool) {
	pkg, rest, _ := strings.Cut(word, ":")
	if rest == "" || packages.Types(pkg).Fetch == nil {
		return HostedWord{}, false
	}
	source, name, _ := strings.Cut(rest, ":")
	return HostedWord{Package: pkg, Source: source, Type: name}, true
}

// Module returns the provider without its version.
func (w HostedWord) Module() string {
	module, _, _ := strings.Cut(w.Source, "@")
	return strings.ToLower(module)
}

// HasVersion reports whether the word picks a version.
func (w HostedWord) HasVersion() bool { return strings.Contains(w.Source, "@") }

// Find returns the type that the word names, by its Go name or the provider's own, or nil. A resource
// comes before the data source of the same name, and the provider alone means its settings.
func (w HostedWord) Find(api *schema.API) *schema.Resource {
	if r := api.Resources[cmp.Or(w.Type, schema.ProviderName)]; r != nil {
		return r
	}
	found := api.Resources[schema.LookupPrefix+w.Type]
	for _, r := range api.Resources {
		switch {
		case r.Hosted.Name != w.Type:
		case r.Lifecycle == schema.DataSource:
			found = r
		default:
			return r
		}
	}
	return found
}

// Resolve is Find, with an error that suggests a near miss.
func (w HostedWord) Resolve(api *schema.API) (*schema.Resource, error) {
	if r := w.Find(api); r != nil {
		return r, nil
	}
	spellings := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(api.Resources)) {
		r := api.Resources[name]
		spellings[strings.ToLower(name)] = name
		for _, other := range []string{r.Hosted.Name, strings.ToLower(strings.TrimPrefix(name, schema.LookupPrefix))} {
			if other != "" && (spellings[other] == "" || r.Lifecycle.IsResource()) {
				spellings[other] = name
			}
		}
	}
	provider := api.Package + ":" + api.Module()
	next := fmt.Sprintf("run `purlin types %s` to list its types", provider)
	typed := strings.ToLower(w.Type[:min(len(w.Type), 300)]) // comparing costs time in proportion
	if near := cmp.Or(spellings[typed], spellings[diag.Nearest(typed, slices.Sorted(maps.Keys(spellings)))]); near != "" {
		next = "did you mean " + api.Token(near) + "? Otherwise " + next
	}
	return nil, &diag.Error{
		Cause: fmt.Errorf("%w %q in version %s of %s", catalog.ErrUnknownType, w.Type, api.Revision, provider),
		Next:  next,
	}
}

// recordHosted records the hosted types that the request names, and returns their tokens and the other words.
func (c *change) recordHosted(ctx context.Context) (tokens, others []string, err error) {
	byDir := map[string][]HostedWord{}
	for _, text := range c.Types {
		if word, isHosted := ParseHosted(c.Packages, text); isHosted {
			dir := c.Packages.Naming(word.Package).Dir(word.Module())
			byDir[dir] = append(byDir[dir], word)
		} else {
			others = append(others, text)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		api, err := c.fetch(ctx, dir, byDir[dir])
		if err != nil {
			return nil, nil, err
		}
		asked, err := c.recordProvider(dir, api, byDir[dir])
		if err != nil {
			return nil, nil, err
		}
		tokens = append(tokens, asked...)
	}
	return tokens, others, nil
}

// fetch returns the whole description of the provider that the words name.
func (c *change) fetch(ctx context.Context, dir string, words []HostedWord) (*schema.API, error) {
	if api := c.supplied[dir]; api != nil {
		return api, nil
	}
	chosen := words[0]
	for _, word := range words {
		switch {
		case !word.HasVersion():
		case chosen.HasVersion() && !strings.EqualFold(word.Source, chosen.Source):
			return nil, &diag.Error{
				Cause: fmt.Errorf("both %s and %s are asked for, and a project has one version of a provider", chosen.Source, word.Source),
				Next:  "choose one",
			}
		default:
			chosen = word
		}
	}
	request := registry.FetchRequest{Project: c.project, Source: chosen.Source, Notice: c.Notice}
	if stored, ok := c.schemas[dir]; ok {
		request.Known = stored.API.Revision
	}
	fetched, err := c.Packages.Types(chosen.Package).Fetch(ctx, request)
	if err != nil {
		return nil, err
	}
	c.pins = append(c.pins, fetched.Pin)
	return fetched.API, nil
}

// recordProvider records the named types, and all that the project has of the provider, as api describes them.
func (c *change) recordProvider(dir string, api *schema.API, words []HostedWord) (tokens []string, err error) {
	had := c.schemas[dir].API
	names, err := stillThere(had, api)
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, word := range words {
		r, err := word.Resolve(api)
		if err == nil {
			names, tokens = append(names, r.Name), append(tokens, api.Token(r.Name))
		} else if had == nil || had.Resources[word.Type] == nil { // or else stillThere has let it go
			problems = append(problems, err)
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	// As with any other type, X comes with LookupX if there is one.
	for _, name := range names {
		if api.Resources[schema.LookupPrefix+name] != nil {
			names = append(names, schema.LookupPrefix+name)
		}
	}
	needed, err := trim(api, union(names, []string{schema.ProviderName}), c.Packages.Types(api.Package), c.project)
	c.schemas[dir], c.whole[dir] = schemaRecord{Format: format, API: needed}, api
	return tokens, err
}

// stillThere returns the names of the added types. It refuses a version that lacks one, unless that only came with its resource.
func stillThere(had, api *schema.API) (names []string, err error) {
	if had == nil {
		return nil, nil
	}
	var lost []string
	for _, name := range slices.Sorted(maps.Keys(had.Resources)) {
		old, now := had.Resources[name], api.Resources[name]
		switch {
		case now != nil && now.Hosted.Name == old.Hosted.Name:
			names = append(names, name)
		case old.Lifecycle != schema.DataSource || had.Resources[strings.TrimPrefix(name, schema.LookupPrefix)] == nil:
			lost = append(lost, name)
		}
	}
	if len(lost) == 0 {
		return names, nil
	}
	return nil, &diag.Error{
		Cause: fmt.Errorf("version %s of %s has no %s, which the project added from version %s",
			api.Revision, api.Module(), strings.Join(lost, " or "), had.Revision),
		Next: fmt.Sprintf("stay with version %s; or delete those resources with `purlin up`, delete the folder %s/%s/%s and add the other types",
			had.Revision, Folder, api.Package, api.Module()),
	}
}

// pin makes the project use the versions that its code was generated from.
func (c *change) pin(ctx context.Context) error {
	for _, pin := range c.pins {
		if err := pin(ctx); err != nil {
			return err
		}
	}
	return nil
}
