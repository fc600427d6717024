// Package files reads a Pulumi project's Pulumi.yaml, and reads and edits its stacks'
// settings files. A setting stays as it was typed, an edit keeps the user's comments,
// and keys that mean nothing to Purlin are left alone. Secrets go in and out encrypted.
package files

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Project is what Pulumi.yaml says.
type Project struct {
	Path    string
	Name    string
	Runtime Runtime
	// Main is the program's folder or file, as an absolute path if Path is one.
	Main string
	// Defaults holds the settings that every stack starts from, by full key.
	Defaults value.Object
	// Required lists the keys that are declared with no default, and Secret those declared secret.
	Required, Secret []string
	// Types holds, by full key, the "type" and "items" that are declared.
	Types value.Object
	// Others holds the keys at the top of the file that mean nothing to Purlin.
	Others value.Object

	stackDir string
}

// Runtime is the program's language, with its options.
type Runtime struct {
	Name    string
	Options struct {
		Binary     string
		TypeScript *bool
		TSConfig   string
		NodeArgs   string
		Others     map[string]yaml.Node `yaml:",inline"`
	}
}

// UnmarshalYAML takes the name alone, too.
func (r *Runtime) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&r.Name)
	}
	type plain Runtime
	return node.Decode((*plain)(r))
}

type projectLayout struct {
	Name           string
	Runtime        Runtime
	Main           string
	StackConfigDir string `yaml:"stackConfigDir"`
	Config         yaml.Node
	Others         map[string]yaml.Node `yaml:",inline"`
}

// LoadProject reads the Pulumi.yaml at path.
func LoadProject(path string) (*Project, error) {
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil {
		return nil, err
	}
	var layout projectLayout
	if err := textfile.DecodeYAML(path, textfile.UnixLines(data), &layout); err != nil {
		return nil, err
	}
	p := &Project{Path: path, Name: layout.Name, Runtime: layout.Runtime, Defaults: value.Object{}, Others: decodeOthers(layout.Others)}
	p.Types = value.Object{}
	p.Main, p.stackDir = p.Resolve(layout.Main), p.Resolve(layout.StackConfigDir)
	if layout.Config.ShortTag() == "!!str" { // the older name of stackConfigDir
		p.stackDir = p.Resolve(cmp.Or(layout.StackConfigDir, layout.Config.Value))
		return p, nil
	}
	return p, eachSetting(path, p.Name, &layout.Config, p.declare)
}

// Resolve returns where a path in Pulumi.yaml leads.
func (p *Project) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.Path), filepath.FromSlash(path))
}

// declare takes in one entry of the project's config: a value, or a description of one.
func (p *Project) declare(key string, node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		var described struct {
			Default, Value, Type, Description, Items yaml.Node
			Secret                                   bool
		}
		if err := textfile.DecodeNode(p.Path, node, &described); err != nil {
			return errors.Join(err,
				textfile.Problem(p.Path, node.Line, key, "a mapping here describes the setting", "put an object under `value:` or `default:`"))
		}
		if !described.Type.IsZero() {
			p.Types[key] = decodeTree(node)
		}
		if described.Secret {
			p.Secret = append(p.Secret, key)
		}
		node = &described.Value
		if node.IsZero() {
			node = &described.Default
		}
		if node.IsZero() {
			p.Required = append(p.Required, key)
			return nil
		}
	}
	p.Defaults[key] = decodeSetting(node)
	return nil
}

// FullKey returns a key as namespace:name. A bare one belongs to the project.
func FullKey(project, key string) string {
	namespace, name, found := strings.Cut(key, ":")
	if !found {
		return project + ":" + key
	}
	return namespace + ":" + strings.TrimPrefix(name, "config:")
}

// eachSetting visits the entries of a config section by their full keys, in order.
func eachSetting(path, project string, section *yaml.Node, visit func(key string, node *yaml.Node) error) error {
	section = textfile.Target(section)
	if section.Kind != yaml.MappingNode && !textfile.IsNull(section) {
		return textfile.Problem(path, section.Line, "config", "it is not a mapping", "write one `key: value` a line under it")
	}
	typedAs := map[string]string{}
	for _, e := range textfile.Entries(section) {
		key := FullKey(project, e.Key.Value)
		if other, twice := typedAs[key]; twice {
			return textfile.Problem(path, e.Key.Line, e.Key.Value, "it is the same setting as "+other, "remove one of them")
		}
		typedAs[key] = e.Key.Value
		if err := visit(key, e.Value); err != nil {
			return err
		}
	}
	return nil
}
