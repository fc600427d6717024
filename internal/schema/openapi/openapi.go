// Package openapi reads Kubernetes' descriptions of its types, the OpenAPI v3
// documents of an API server and CustomResourceDefinition files, into the schema
// model: one API for each group and version, where every kind that can be stored
// has a twin Patch resource. The same input always gives the same output, and the
// vendor's prose goes into Doc fields only. Only Fetch does I/O.
//
// An API's own objects are keyed by name, and those of another module as
// MODULE.NAME, such as meta/v1.ObjectMeta.
package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// MaxBytes is the limit on one document or CRD file.
const MaxBytes = 256 << 20

// Document is the OpenAPI v3 description of one group and version.
type Document struct {
	Path string // where the server lists it: api/v1, apis/apps/v1
	Data []byte
}

type document struct {
	OpenAPI string `json:"openapi"`
	Paths   map[string]struct {
		Get, Post, Patch, Delete *operation
	} `json:"paths"`
	Components struct {
		Schemas map[string]*node `json:"schemas"`
	} `json:"components"`
}

type operation struct {
	Kind groupVersionKind `json:"x-kubernetes-group-version-kind"`
}

type groupVersionKind struct{ Group, Version, Kind string }

// storedKind is a type of object that the server stores.
type storedKind struct {
	groupVersionKind
	plural     string
	namespaced bool
	hasStatus  bool // status is a subresource, so writes to the object ignore it
	root       *node
}

// Parse returns the APIs that the documents describe, sorted by module. A group
// with nothing to store, such as authorization.k8s.io, gives none.
func Parse(documents ...Document) ([]*schema.API, error) {
	var apis []*schema.API
	for _, d := range documents {
		api, err := parseDocument(d.Data)
		if err != nil {
			return nil, fmt.Errorf("the OpenAPI document %s: %w", d.Path, err)
		}
		if api != nil {
			apis = append(apis, api)
		}
	}
	return sorted(apis), nil
}

func sorted(apis []*schema.API) []*schema.API {
	slices.SortFunc(apis, func(a, b *schema.API) int { return strings.Compare(a.Module(), b.Module()) })
	return apis
}

func parseDocument(data []byte) (*schema.API, error) {
	if len(data) > MaxBytes {
		return nil, errTooLarge()
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(doc.OpenAPI, "3.") {
		return nil, fmt.Errorf("its openapi field is %q, and only version 3 is read", doc.OpenAPI)
	}
	kinds, qualifier := doc.kinds()
	if len(kinds) == 0 {
		return nil, nil
	}
	return build(kinds, doc.Components.Schemas, qualifier, nil)
}

func errTooLarge() error { return fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20) }

// kinds returns the kinds that can be created, read, patched and deleted, and the
// qualifier that the names of their schemas start with.
func (d *document) kinds() (kinds []storedKind, qualifier string) {
	names := map[groupVersionKind]string{}
	for _, name := range slices.Sorted(maps.Keys(d.Components.Schemas)) {
		if n := d.Components.Schemas[name]; n != nil {
			for _, gvk := range n.Kinds {
				names[gvk] = name
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(d.Paths)) {
		create, item := d.Paths[path].Post, d.Paths[path+"/{name}"]
		if create == nil || item.Get == nil || item.Patch == nil || item.Delete == nil || names[create.Kind] == "" {
			continue
		}
		_, hasStatus := d.Paths[path+"/{name}/status"]
		qualifier, _ = splitName(names[create.Kind])
		kinds = append(kinds, storedKind{
			groupVersionKind: create.Kind,
			plural:           path[strings.LastIndexByte(path, '/')+1:],
			namespaced:       strings.Contains(path, "/{namespace}/"),
			hasStatus:        hasStatus,
			root:             d.Components.Schemas[names[create.Kind]],
		})
	}
	return kinds, qualifier
}

// splitName splits io.k8s.api.core.v1.Pod before Pod.
func splitName(full string) (qualifier, name string) {
	dot := strings.LastIndexByte(full, '.')
	return full[:max(dot, 0)], full[dot+1:]
}
