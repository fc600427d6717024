package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
)

// manifest is a CustomResourceDefinition, a List, or something to pass over.
type manifest struct {
	APIVersion, Kind string
	Metadata         struct{ Name string }
	Items            []json.RawMessage
	Spec             json.RawMessage
}

type crdSpec struct {
	Group, Scope string
	Names        struct{ Kind, Plural string }
	Versions     []struct {
		Name         string
		Served       bool
		Schema       struct{ OpenAPIV3Schema node }
		Subresources struct{ Status *struct{} }
	}
}

// ParseCRDs returns the APIs of the CustomResourceDefinitions in a YAML or JSON
// file, one for each served group and version, sorted by module. Other objects in
// the file are passed over. A CRD does not describe its metadata, so the meta/v1
// objects are taken from builtin, which is any API that Parse returned.
func ParseCRDs(data []byte, builtin *schema.API) ([]*schema.API, error) {
	if len(data) > MaxBytes {
		return nil, errTooLarge()
	}
	modules, err := readCRDs(data)
	if err != nil {
		return nil, err
	}
	if len(modules) == 0 {
		return nil, errors.New("it holds no CustomResourceDefinition with a served version")
	}
	shared := map[string]*schema.Object{}
	if builtin != nil {
		collect(builtin, schema.Type{Ref: objectMetaKey}, shared)
	}
	var apis []*schema.API
	for _, kinds := range modules {
		api, err := build(kinds, nil, "", shared)
		if err != nil {
			return nil, err
		}
		apis = append(apis, api)
	}
	return sorted(apis), nil
}

// collect adds the objects that t refers to, at any depth.
func collect(api *schema.API, t schema.Type, into map[string]*schema.Object) {
	if t.Elem != nil {
		collect(api, *t.Elem, into)
	}
	if object := api.Objects[t.Ref]; object != nil && into[t.Ref] == nil {
		into[t.Ref] = object
		for _, field := range object.Fields {
			collect(api, field.Type, into)
		}
	}
}

// kindsByModule groups kinds by group and version.
type kindsByModule map[string][]kind

func readCRDs(data []byte) (kindsByModule, error) {
	modules := kindsByModule{}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return modules, nil
		} else if err != nil {
			return nil, err
		}
		asJSON, err := toJSON(&document)
		if err == nil {
			err = modules.add(asJSON)
		}
		if err != nil {
			return nil, fmt.Errorf("the document at line %d: %w", document.Line, err)
		}
	}
}

func toJSON(document *yaml.Node) ([]byte, error) {
	var decoded any
	if err := document.Decode(&decoded); err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}

func (modules kindsByModule) add(data []byte) error {
	var m manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("it is not a Kubernetes object: %w", err)
	}
	for _, item := range m.Items {
		if err := modules.add(item); err != nil {
			return err
		}
	}
	if m.Kind != "CustomResourceDefinition" {
		return nil
	}
	if m.APIVersion != "apiextensions.k8s.io/v1" {
		return fmt.Errorf("the CRD %q has apiVersion %q, and only apiextensions.k8s.io/v1 is read", m.Metadata.Name, m.APIVersion)
	}
	var spec crdSpec
	err := json.Unmarshal(m.Spec, &spec)
	if err == nil {
		err = spec.check()
	}
	if err != nil {
		return fmt.Errorf("the CRD %q: %w", m.Metadata.Name, err)
	}
	for _, version := range spec.Versions {
		if module := spec.Group + "/" + version.Name; version.Served {
			modules[module] = append(modules[module], kind{
				groupVersionKind: groupVersionKind{spec.Group, version.Name, spec.Names.Kind},
				plural:           spec.Names.Plural,
				namespaced:       spec.Scope == "Namespaced",
				hasStatus:        version.Subresources.Status != nil,
				root:             &version.Schema.OpenAPIV3Schema,
			})
		}
	}
	return nil
}

// check holds the names to the server's rules, as they end up in paths and in code.
func (s *crdSpec) check() error {
	const label = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	rules := [][3]string{
		{"spec.group", s.Group, label + `(\.` + label + `)+`},
		{"spec.names.kind", s.Names.Kind, `[A-Za-z][-A-Za-z0-9]*`},
		{"spec.names.plural", s.Names.Plural, label},
		{"spec.scope", s.Scope, `Namespaced|Cluster`},
	}
	for i, version := range s.Versions {
		rules = append(rules, [3]string{fmt.Sprintf("spec.versions[%d].name", i), version.Name, label})
	}
	for _, rule := range rules {
		if field, text, pattern := rule[0], rule[1], rule[2]; !regexp.MustCompile(`^(` + pattern + `)$`).MatchString(text) {
			return fmt.Errorf("%s is %q, which does not match %s", field, text, pattern)
		}
	}
	return nil
}
