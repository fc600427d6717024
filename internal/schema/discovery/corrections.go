package discovery

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
)

//go:embed corrections/*.yaml
var correctionFiles embed.FS

// corrections is one file of corrections/, which is named after an API and serves
// all its versions. An entry for something that a version lacks does nothing.
type corrections struct {
	// Collections is keyed by collection.
	Collections map[string]collectionCorrection `yaml:"collections"`
	// Fields maps Object.field to flags to set, or to clear if they start with "not".
	Fields   map[string][]string `yaml:"fields"`
	Patterns map[string]string   `yaml:"patterns"` // by Object.field
	// Versions holds entries of Collections that hold for one version only.
	Versions map[string]map[string]collectionCorrection `yaml:"versions"`
}

type collectionCorrection struct {
	Name      string         `yaml:"name"`
	Skip      string         `yaml:"skip"`   // why it is no resource
	Create    string         `yaml:"create"` // a method with an unusual name
	ID        schema.IDStyle `yaml:"id"`
	IDArg     string         `yaml:"idArg"` // name, unless given
	IDField   string         `yaml:"idField"`
	IDPattern string         `yaml:"idPattern"`
}

func correctionsFor(api, version string) (corrections, error) {
	var c corrections
	data, err := correctionFiles.ReadFile("corrections/" + api + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := errors.Join(err, decoder.Decode(&c)); err != nil {
		return c, fmt.Errorf("the built-in corrections for %s: %w", api, err)
	}
	if c.Collections == nil {
		c.Collections = map[string]collectionCorrection{}
	}
	maps.Copy(c.Collections, c.Versions[version])
	return c, nil
}

func (c corrections) mendObjects(api *schema.API) error {
	for path, words := range c.Fields {
		f := fieldAt(api, path)
		for _, word := range words {
			name, cleared := strings.CutPrefix(word, "not ")
			switch flag := flagNamed(name); {
			case flag == 0:
				return fmt.Errorf("the built-in corrections for %s: %s: no flag is called %q", api.Name, path, name)
			case f == nil:
			case cleared:
				f.Flags &^= flag
			default:
				f.Flags |= flag
			}
		}
	}
	for path, pattern := range c.Patterns {
		if f := fieldAt(api, path); f != nil {
			f.Type.Pattern = pattern
		}
	}
	return nil
}

func fieldAt(api *schema.API, path string) *schema.Field {
	object, field, _ := strings.Cut(path, ".")
	if api.Objects[object] == nil {
		return nil
	}
	return api.Objects[object].Fields.Find(field)
}

func flagNamed(name string) schema.Flags {
	switch name {
	case "secret":
		return schema.Secret
	case "lock":
		return schema.Lock
	}
	flag, _ := marker(name)
	return flag
}
