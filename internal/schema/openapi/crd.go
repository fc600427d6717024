package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
)

// manifest is a CustomResourceDefinition, or something to pass over.
type manifest struct {
	APIVersion string                `json:"apiVersion"`
	Kind       string                `json:"kind"`
	Metadata   struct{ Name string } `json:"metadata"`
	Spec       json.RawMessage
}

// crdSpec has tags so that an error spells a field as the file does.
type crdSpec struct {
	Group    string                        `json:"group"`
	Scope    string                        `json:"scope"`
	Names    struct{ Kind, Plural string } `json:"names"`
	Versions []struct {
		Name   string `json:"name"`
		Served bool   `json:"served"`
		Schema struct {
			OpenAPIV3Schema node `json:"openAPIV3Schema"`
		} `json:"schema"`
		Subresources struct{ Status *struct{} } `json:"subresources"`
	} `json:"versions"`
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
	return modules.apis(builtin)
}

// ParseCRD is ParseCRDs for the JSON of one object, which need not be searched for others.
func ParseCRD(object []byte, builtin *schema.API) ([]*schema.API, error) {
	modules := kindsByModule{}
	if err := modules.add(object); err != nil {
		return nil, err
	}
	return modules.apis(builtin)
}

func (modules kindsByModule) apis(builtin *schema.API) ([]*schema.API, error) {
	if len(modules) == 0 {
		return nil, errors.New("it holds no CustomResourceDefinition with a served version")
	}
	shared := Metadata(builtin)
	var apis []*schema.API
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		api, err := build(modules[module], nil, "", shared)
		if err != nil {
			return nil, err
		}
		apis = append(apis, api)
	}
	return apis, nil
}

// Metadata returns ObjectMeta and the objects that it holds, as a built-in API has them.
func Metadata(builtin *schema.API) map[string]*schema.Object {
	objects := map[string]*schema.Object{}
	if builtin == nil || builtin.Objects[objectMetaKey] == nil {
		return objects
	}
	keys := map[string]bool{objectMetaKey: true}
	builtin.Reach(builtin.Fields(objectMetaKey), 0, keys)
	for key := range keys {
		objects[key] = builtin.Objects[key]
	}
	return objects
}

// kindsByModule groups kinds by group and version.
type kindsByModule map[string][]storedKind

func readCRDs(data []byte) (kindsByModule, error) {
	objects, err := readObjects(data)
	if err != nil {
		return nil, err
	}
	modules := kindsByModule{}
	for _, object := range objects {
		if err := modules.add(object.data); err != nil {
			return nil, atLine(object.line, err)
		}
	}
	return modules, nil
}

func (modules kindsByModule) add(data []byte) error {
	var m manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("it is not a Kubernetes object: %w", inPlainWords(err))
	}
	if m.Kind != "CustomResourceDefinition" {
		return nil
	}
	if m.APIVersion != "apiextensions.k8s.io/v1" {
		return fmt.Errorf("the CRD %q has apiVersion %q, and only apiextensions.k8s.io/v1 is read", m.Metadata.Name, m.APIVersion)
	}
	var spec crdSpec
	var err error
	if m.Spec != nil {
		err = inPlainWords(json.Unmarshal(m.Spec, &spec))
	}
	if err == nil {
		err = spec.check()
	}
	if err != nil {
		return fmt.Errorf("the CRD %q: %w", m.Metadata.Name, err)
	}
	for _, version := range spec.Versions {
		if module := spec.Group + "/" + version.Name; version.Served {
			// Of two copies the later wins, as it would in the cluster.
			others := slices.DeleteFunc(modules[module], func(k storedKind) bool { return k.Kind == spec.Names.Kind })
			modules[module] = append(others, storedKind{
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

// inPlainWords leaves Go's types out of a decoder's error.
func inPlainWords(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be of type %s", cmp.Or(wrong.Field, "a document"), wrong.Value)
	}
	return err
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
