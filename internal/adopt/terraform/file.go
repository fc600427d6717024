package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// stateFile is the JSON of a state of version 4.
type stateFile struct {
	Outputs map[string]struct {
		Value     json.RawMessage `json:"value"`
		Sensitive bool            `json:"sensitive"`
	} `json:"outputs"`
	Resources []resourceEntry `json:"resources"`
}

type resourceEntry struct {
	Module    string          `json:"module"`
	Mode      string          `json:"mode"`
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Provider  string          `json:"provider"`
	Instances []instanceEntry `json:"instances"`
}

type instanceEntry struct {
	Key             json.RawMessage   `json:"index_key"`
	Status          string            `json:"status"`
	Deposed         string            `json:"deposed"`
	Provider        string            `json:"provider"` // OpenTofu's, for a provider block with for_each
	SchemaVersion   int64             `json:"schema_version"`
	Attributes      json.RawMessage   `json:"attributes"`
	Flat            json.RawMessage   `json:"attributes_flat"`
	Sensitive       []json.RawMessage `json:"sensitive_attributes"`
	IdentityVersion int64             `json:"identity_schema_version"`
	Identity        json.RawMessage   `json:"identity"`
	Private         []byte            `json:"private"`
	Dependencies    []string          `json:"dependencies"`
	DependsOn       []string          `json:"depends_on"` // Terraform 0.12's, within the module
}

func (f stateFile) state() (*State, error) {
	state := &State{Outputs: value.Object{}, data: map[string][]string{}}
	for name, output := range f.Outputs {
		held, err := parseOptional(output.Value)
		if err != nil {
			return nil, fmt.Errorf("the output %q: %w", name, err)
		}
		state.Outputs[name] = held.SecretIf(output.Sensitive)
	}
	seen := map[string]bool{}
	for _, resource := range f.Resources {
		for _, entry := range resource.Instances {
			instance, err := resource.instance(entry)
			if err != nil {
				return nil, fmt.Errorf("the resource %q: %w", resource.Type+"."+resource.Name, err)
			}
			state.secrets = append(state.secrets, secretTexts(instance.Attributes)...)
			switch {
			case resource.Mode != "managed":
				block := modulePrefix(instance.Module) + resource.Mode + "." + instance.Type + "." + instance.Name
				state.data[block] = append(state.data[block], instance.Dependencies...)
			case instance.DeposedKey != "":
				state.Deposed = append(state.Deposed, instance)
			case seen[instance.Address()]:
				return nil, fmt.Errorf("it has %s twice", instance.Address())
			default:
				seen[instance.Address()] = true
				state.Instances = append(state.Instances, instance)
			}
		}
	}
	return state, nil
}

func parseOptional(text json.RawMessage) (value.Value, error) {
	if len(text) == 0 {
		return value.Value{}, nil
	}
	return value.ParseJSON(text)
}

func (r resourceEntry) instance(entry instanceEntry) (*Instance, error) {
	if !isIdentifier(r.Type) || !isIdentifier(r.Name) || r.Mode == "" {
		return nil, errors.New("its mode, type or name is missing or not valid")
	}
	module, moduleErr := parseModule(r.Module)
	provider, providerErr := parseProvider(cmp.Or(entry.Provider, r.Provider))
	key, keyErr := parseOptional(entry.Key)
	if !slices.Contains([]value.Kind{value.KindNull, value.KindNumber, value.KindString}, key.Kind()) {
		keyErr = errors.New("its index_key is neither a number nor text")
	}
	stored := entry.stored()
	attributes, attributesErr := parseOptional(stored.attributes)
	if attributesErr == nil && attributes.Kind() != value.KindObject {
		attributesErr = errors.New("it has no attributes")
	}
	attributes, marksErr := markSensitive(attributes, entry.Sensitive)
	if err := cmp.Or(moduleErr, providerErr, keyErr, attributesErr, marksErr); err != nil {
		return nil, err
	}
	instance := &Instance{
		Module: module, Type: r.Type, Name: r.Name, Key: key, Provider: provider, Attributes: attributes.Fields(),
		Dependencies: entry.Dependencies, Tainted: entry.Status == "tainted", DeposedKey: entry.Deposed, stored: stored,
	}
	for _, address := range entry.DependsOn {
		instance.Dependencies = append(instance.Dependencies, modulePrefix(module)+address)
	}
	return instance, nil
}

func (e instanceEntry) stored() stored {
	s := stored{
		schemaVersion: e.SchemaVersion, attributes: e.Attributes, private: e.Private, identityVersion: e.IdentityVersion, identity: e.Identity,
	}
	if len(e.Attributes) == 0 {
		s.attributes, s.flat = e.Flat, true
	}
	return s
}
