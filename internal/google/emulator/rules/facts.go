package rules

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"sigs.k8s.io/yaml"
)

//go:embed data/extracted/*.yaml
var extracted embed.FS

// Facts is what was taken in bulk from Terraform's provider and Discovery's text about one type.
type Facts struct {
	Evidence   string
	Immutable  []string   // the general update refuses to change these
	Exclusive  [][]string // fields of which a request may set one at most
	Optional   []string   // flagged as required, but not always
	Writable   []string   // flagged as output-only, but not
	MaskPaths  []string
	WholePatch bool
	Upsert     bool // a create of a name that exists rewrites the resource
	Setters    []Setter
}

// Setter is a method whose request holds the new value of one field, under that field's name.
type Setter struct{ Method, Field string }

// factsByType holds, for each type, a group of facts from each source.
type factsByType struct{ Types map[string][]Facts }

// LoadFacts returns the extracted facts about one version of an API, by type.
func LoadFacts(name, version string) (map[string]Facts, error) {
	var file struct {
		Types    map[string][]Facts
		Versions map[string]factsByType
	}
	data, err := extracted.ReadFile("data/extracted/" + name + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = yaml.UnmarshalStrict(data, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("the emulator's extracted facts for %s: %w", name, err)
	}
	all := map[string]Facts{}
	for _, types := range []map[string][]Facts{file.Types, file.Versions[version].Types} {
		for typeName, groups := range types {
			for _, group := range groups {
				all[typeName] = all[typeName].with(group)
			}
		}
	}
	return all, nil
}

func (f Facts) with(more Facts) Facts {
	return Facts{
		Immutable: slices.Concat(f.Immutable, more.Immutable), Exclusive: slices.Concat(f.Exclusive, more.Exclusive),
		Optional: slices.Concat(f.Optional, more.Optional), MaskPaths: slices.Concat(f.MaskPaths, more.MaskPaths),
		WholePatch: f.WholePatch || more.WholePatch, Upsert: f.Upsert || more.Upsert,
		Writable: slices.Concat(f.Writable, more.Writable), Setters: slices.Concat(f.Setters, more.Setters),
	}
}
