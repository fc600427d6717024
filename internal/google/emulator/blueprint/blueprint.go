// Package blueprint reads the plain YAML configs of Deployment Manager: their
// resources in dependency order, their types, and the $(ref.x.y) references between
// them. It is pure, and expands no templates.
package blueprint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// Config is a deployment's configuration.
type Config struct {
	Resources []Resource
	Outputs   []Output
}

// Resource is one entry of a config.
type Resource struct {
	Name       string
	Type       string
	Properties tree.Object
	Metadata   struct{ DependsOn []string }
	// AccessControl holds the IAM policy to set on the resource, as gcpIamPolicy.
	AccessControl tree.Object
}

// Output is a value that a config publishes.
type Output struct {
	Name  string
	Value any
}

func decode(content string) (*Config, error) {
	data, err := yaml.YAMLToJSON([]byte(content))
	if err != nil {
		return nil, err
	}
	var top tree.Object
	if tree.Decode(data, &top) != nil {
		return nil, errors.New("it must be a YAML mapping with the key resources")
	}
	if _, ok := top["resources"]; !ok {
		return nil, errors.New("it has no key resources")
	}
	config := &Config{}
	return config, tree.Decode(data, config)
}

// Parse reads a config, and puts each resource after those that it depends on.
func Parse(content string) (*Config, error) {
	config, err := decode(content)
	if err != nil {
		return nil, err
	}
	s := sorter{byName: map[string]Resource{}, done: map[string]bool{}}
	for i, r := range config.Resources {
		if r.Name == "" || r.Type == "" {
			return nil, fmt.Errorf("resource %d needs a name and a type", i+1)
		}
		if _, twice := s.byName[r.Name]; twice {
			return nil, fmt.Errorf("two resources are named %q", r.Name)
		}
		s.byName[r.Name] = r
	}
	for _, r := range config.Resources {
		if err := s.visit(r); err != nil {
			return nil, err
		}
	}
	config.Resources = s.sorted
	return config, nil
}

type sorter struct {
	byName map[string]Resource
	done   map[string]bool // false while a resource's dependencies are being visited
	sorted []Resource
}

func (s *sorter) visit(r Resource) error {
	if done, seen := s.done[r.Name]; done {
		return nil
	} else if seen {
		return fmt.Errorf("resource %q depends on itself", r.Name)
	}
	s.done[r.Name] = false
	for _, name := range slices.Concat(r.Metadata.DependsOn, referents(r.Properties)) {
		needed, ok := s.byName[name]
		if !ok {
			return fmt.Errorf("resource %q depends on %q, which the config does not have", r.Name, name)
		}
		if err := s.visit(needed); err != nil {
			return err
		}
	}
	s.done[r.Name] = true
	s.sorted = append(s.sorted, r)
	return nil
}

// Template returns the name of a template that a config or its imports hold, if any.
func Template(content string, imports []any) string {
	var names, imported []string
	for _, file := range imports {
		imported = append(imported, tree.Text(tree.Get(file, "name")))
	}
	if config, err := decode(content); err == nil {
		for _, r := range config.Resources {
			if slices.Contains(imported, r.Type) && r.Type != "" {
				return r.Type
			}
			names = append(names, r.Type)
		}
	}
	for _, name := range append(names, imported...) {
		if strings.HasSuffix(name, ".jinja") || strings.HasSuffix(name, ".py") || strings.Contains(name, "/composite:") {
			return name
		}
	}
	return ""
}

// Layout describes a deployed config, with its outputs as ResolveOutputs gives them.
func (c *Config) Layout(outputs []any) string {
	var resources, final []any
	for _, r := range c.Resources {
		resources = append(resources, tree.Object{"name": r.Name, "type": r.Type})
	}
	layout := tree.Object{"resources": resources}
	for i, o := range c.Outputs {
		final = append(final, tree.Object{"name": o.Name, "value": o.Value, "finalValue": tree.Get(outputs[i], "value")})
		layout["outputs"] = final
	}
	return YAML(layout)
}

// YAML returns decoded JSON as YAML.
func YAML(o tree.Object) string {
	data, _ := yaml.Marshal(o) // it was decoded from JSON
	return string(data)
}

// Type is a resource's type: an API, and a collection in it.
type Type struct {
	Module     string
	collection string // as the gcp-types form gives it
	noun       string // as the older form does
}

// ParseType reads storage.v1.bucket or gcp-types/storage-v1:buckets.
func ParseType(spelled string) Type {
	if rest, ok := strings.CutPrefix(spelled, "gcp-types/"); ok {
		api, collection, _ := strings.Cut(rest, ":")
		return Type{Module: strings.Replace(api, "-", "/", 1), collection: collection}
	}
	api, rest, _ := strings.Cut(spelled, ".")
	version, noun, _ := strings.Cut(rest, ".")
	return Type{Module: api + "/" + version, noun: noun}
}

// Names reports whether the type stands for a collection, such as projects.topics.
func (t Type) Names(collection string) bool {
	if t.noun == "" {
		return collection == t.collection
	}
	plurals := []string{t.noun, t.noun + "s", t.noun + "es", strings.TrimSuffix(t.noun, "y") + "ies"}
	return slices.Contains(plurals, collection[strings.LastIndex(collection, ".")+1:])
}
