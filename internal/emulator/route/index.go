// Package route finds the API method that a URL stands for. It loads an API's
// schema and rules when a request first needs them. Everything that it returns is
// shared and read-only, and it is safe for concurrent use.
package route

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Lister is a source of schemas that can name its APIs. Only through it can the
// emulator learn of types and APIs that the catalog has never heard of.
type Lister interface {
	APIs() []*schema.API
}

// Index holds every API that the emulator serves.
type Index struct {
	byHost   map[string][]*entry
	byModule map[string]*entry
}

type entry struct {
	catalog.Entry
	load func() (*API, error)
}

// sharedHost also serves the older APIs, each under its name.
const sharedHost = "www.googleapis.com"

// NewIndex returns the catalog's APIs, overlaid with those of newer, which may be nil.
func NewIndex(newer schema.Source) *Index {
	x := &Index{byHost: map[string][]*entry{}, byModule: map[string]*entry{}}
	for _, e := range catalog.Entries() {
		x.add(e, newer, func() (*schema.API, error) { return catalog.Load(e.Package, e.Module()) })
	}
	for _, api := range listed(newer) {
		if x.byModule[api.Module()] == nil {
			e := catalog.Entry{Package: api.Package, Name: api.Name, Version: api.Version, RootURL: api.RootURL}
			x.add(e, newer, func() (*schema.API, error) { return api, nil })
		}
	}
	return x
}

func listed(source schema.Source) []*schema.API {
	if l, ok := source.(Lister); ok {
		return l.APIs()
	}
	return nil
}

func (x *Index) add(e catalog.Entry, newer schema.Source, base func() (*schema.API, error)) {
	if e.Package != schema.Google {
		return
	}
	added := &entry{Entry: e, load: sync.OnceValues(func() (*API, error) {
		api, err := base()
		if err != nil {
			return nil, err
		}
		return newAPI(overlay(api, newer))
	})}
	host := hostOf(e.RootURL)
	x.byHost[host] = append(x.byHost[host], added)
	x.byModule[e.Module()] = added
}

func hostOf(rootURL string) string {
	host, _, _ := strings.Cut(strings.TrimPrefix(rootURL, "https://"), "/")
	return host
}

// overlay lays over an API what a newer source has of it, which may be only a part.
func overlay(base *schema.API, newer schema.Source) *schema.API {
	if newer == nil {
		return base
	}
	parts := slices.Clone(listed(newer))
	if _, complete := newer.(Lister); !complete {
		for _, name := range slices.Sorted(maps.Keys(base.Resources)) {
			if api, _, err := newer.Resource(base.Token(name)); err == nil && !slices.Contains(parts, api) {
				parts = append(parts, api)
			}
		}
	}
	merged := *base
	for _, part := range parts {
		if part != base && part.Package == base.Package && part.Module() == base.Module() {
			merged.Resources = union(merged.Resources, part.Resources)
			merged.Objects = union(merged.Objects, part.Objects)
			merged.Methods = union(merged.Methods, part.Methods)
		}
	}
	return &merged
}

func union[V any](older, newer map[string]V) map[string]V {
	out := make(map[string]V, len(older))
	maps.Copy(out, older)
	maps.Copy(out, newer)
	return out
}

// Load returns one API, such as compute/v1.
func (x *Index) Load(module string) (*API, error) {
	e := x.byModule[module]
	if e == nil {
		return nil, wire.Errorf(http.StatusNotFound, "The emulator has no API %s.", module)
	}
	return e.load()
}

// Find matches a request for /HOST/PATH, whose path is still escaped. Pinned is its
// X-Goog-Api-Version header, which tells apart versions that share their URLs.
func (x *Index) Find(verb, escapedPath, pinned string) (*Match, error) {
	host, path, _ := strings.Cut(strings.TrimPrefix(escapedPath, "/"), "/")
	if strings.HasPrefix(path, "upload/") {
		return nil, wire.Unimplemented("media uploads")
	}
	var unpinned *Match
	for _, e := range x.candidates(host, path, pinned) {
		api, err := e.load()
		if err != nil {
			return nil, err
		}
		m := api.Match(verb, path)
		if m != nil && (pinned == "" || m.APIVersion == pinned) {
			return m, nil
		}
		unpinned = cmp.Or(unpinned, m)
	}
	if unpinned != nil {
		return unpinned, nil
	}
	return nil, wire.Errorf(http.StatusNotFound, "The requested URL was not found: no Google API method is %s https://%s/%s", verb, host, path)
}

// candidates lists the APIs that might serve a path: those whose version it names,
// and the host's others only if there is none or the request is pinned.
func (x *Index) candidates(host, path, pinned string) []*entry {
	segments := strings.SplitN(path, "/", 5)
	entries := x.byHost[host]
	if host == sharedHost {
		entries = slices.Concat(entries, x.byHost[segments[0]+".googleapis.com"])
	}
	var named, others []*entry
	for _, e := range entries {
		if slices.Contains(segments[:min(4, len(segments))], e.Version) {
			named = append(named, e)
		} else {
			others = append(others, e)
		}
	}
	if len(named) > 0 && pinned == "" {
		return named
	}
	return append(named, others...)
}
