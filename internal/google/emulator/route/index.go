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

	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// lister is a source that can name the types it adds to the catalog. Only through
// it can the emulator learn of those that the catalog has never heard of.
type lister interface {
	Added() (tokens []string, err error)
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
func NewIndex(newer schema.Source) (*Index, error) {
	x := &Index{byHost: map[string][]*entry{}, byModule: map[string]*entry{}}
	added, err := addedTypes(newer)
	if err != nil {
		return nil, err
	}
	for _, e := range catalog.Entries() {
		types := added[e.Module()]
		if _, lists := newer.(lister); !lists && newer != nil {
			types = e.Types
		}
		x.add(e, func() (*schema.API, error) {
			base, err := catalog.Load(e.Package, e.Module())
			if err != nil {
				return nil, err
			}
			return overlay(base, newer, types), nil
		})
	}
	for module, types := range added {
		if x.byModule[module] != nil {
			continue
		}
		api, _, err := newer.Resource(schema.Google + ":" + module + ":" + types[0])
		if err != nil {
			return nil, err
		}
		e := catalog.Entry{Package: api.Package, Name: api.Name, Version: api.Version, RootURL: api.RootURL}
		x.add(e, func() (*schema.API, error) { return overlay(api, newer, types), nil })
	}
	return x, nil
}

// addedTypes returns the names of a source's own Google types, by module.
func addedTypes(source schema.Source) (map[string][]string, error) {
	added := map[string][]string{}
	l, ok := source.(lister)
	if !ok {
		return added, nil
	}
	tokens, err := l.Added()
	for _, token := range tokens {
		if parsed, _ := schema.ParseToken(token); parsed.Package == schema.Google {
			added[parsed.Module] = append(added[parsed.Module], parsed.Name)
		}
	}
	return added, err
}

func (x *Index) add(e catalog.Entry, source func() (*schema.API, error)) {
	if e.Package != schema.Google {
		return
	}
	added := &entry{Entry: e, load: sync.OnceValues(func() (*API, error) {
		api, err := source()
		if err != nil {
			return nil, err
		}
		return newAPI(api)
	})}
	host, _, _ := strings.Cut(strings.TrimPrefix(e.RootURL, "https://"), "/")
	x.byHost[host] = append(x.byHost[host], added)
	x.byModule[e.Module()] = added
}

// overlay lays over an API what a newer source has of some types, which may be only a part of it.
func overlay(base *schema.API, newer schema.Source, types []string) *schema.API {
	merged, seen := *base, map[*schema.API]bool{base: true}
	for _, name := range types {
		if part, _, err := newer.Resource(base.Token(name)); err == nil && !seen[part] {
			seen[part] = true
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
	if !strings.Contains(host, ".") {
		// Some clients keep only the address of an endpoint, and ask for /dns/v1/… there.
		host, path = sharedHost, host+"/"+path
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
