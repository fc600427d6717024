package deploymentmanager

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// typeName is a resource's type as Deployment Manager spells it.
type typeName struct {
	api, version string
	collection   string // only a type provider names it; for a legacy type the URL decides
}

// parseType reads compute.v1.instance or gcp-types/compute-v1:instances.
func parseType(spelled string) (typeName, error) {
	owner, rest, provided := strings.Cut(spelled, "/")
	if !provided {
		if parts := strings.SplitN(spelled, ".", 3); len(parts) == 3 {
			return typeName{api: parts[0], version: parts[1]}, nil
		}
		return typeName{}, errors.New("its type is not one of Google's")
	}
	if owner != "gcp-types" {
		return typeName{}, errors.New("its type comes from a custom type provider")
	}
	module, collection, _ := strings.Cut(rest, ":")
	api, version, _ := strings.Cut(module, "-")
	if collection == "" || strings.HasPrefix(collection, "virtual.") {
		return typeName{}, errors.New("its type is one of Deployment Manager's own, with no object behind it")
	}
	return typeName{api, version, collection}, nil
}

// versions lists the built-in versions of the type's API: its own, and for when that
// has been retired, the others with the stable ones first.
func (t typeName) versions() []string {
	var versions []string
	for _, entry := range catalog.Entries() {
		if entry.Package == schema.Google && entry.Name == t.api {
			versions = append(versions, entry.Version)
		}
	}
	rank := func(version string) int {
		return slices.Index([]bool{version == t.version, resname.IsNumber(version[1:]), strings.Contains(version, "beta"), true}, true)
	}
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
	return versions
}

// target is the object that a resource stands for.
type target struct {
	token string
	id    string // it has no host, so a URL in a reply leads no call elsewhere
}

// locate finds the type that has both the resource's API and the shape of its URL.
func locate(spelled, link string) (target, error) {
	t, err := parseType(spelled)
	if err != nil {
		return target{}, err
	}
	base, query, qualified := strings.Cut(link, "?")
	name, ok := resname.Parse(base)
	if link == "" {
		return target{}, errors.New("the deployment has no URL for it")
	} else if !ok || name.Service != "" && !strings.HasPrefix(t.api, name.Service) {
		return target{}, fmt.Errorf("its URL %q is not one of the %s API", base, t.api)
	}
	for _, version := range t.versions() {
		api, err := catalog.Load(schema.Google, t.api+"/"+version)
		if err != nil {
			return target{}, err
		}
		for _, segments := range spellings(name.Segments) {
			if r := t.match(api, segments); r != nil {
				found := target{api.Token(r.Name), resname.Join(segments)}
				if qualified {
					found.id += "?" + query
				}
				return found, nil
			}
		}
	}
	return target{}, fmt.Errorf("no type of Purlin's manages %s as that", base)
}

// spellings puts a zonal name's newer form, with locations, before the name itself.
func spellings(segments []string) [][]string {
	if len(segments) > 2 && segments[2] == "zones" {
		return [][]string{slices.Concat(segments[:2], []string{"locations"}, segments[3:]), segments}
	}
	return [][]string{segments}
}

func (t typeName) match(api *schema.API, segments []string) *schema.Resource {
	for _, name := range slices.Sorted(maps.Keys(api.Resources)) {
		r := api.Resources[name]
		if r.REST == nil || r.REST.Create == "" || t.collection != "" && lastWord(t.collection) != lastWord(r.REST.Collection) {
			continue
		}
		_, self := resname.ParseTemplate(r.REST.SelfPath).Split()
		if _, ok := self.Match(segments); ok {
			return r
		}
	}
	return nil
}

func lastWord(collection string) string { return collection[strings.LastIndex(collection, ".")+1:] }
