// Package config is a stack's settings file, which is fit to commit: values stay as
// they were typed, secrets are sealed, and an edit keeps the user's comments. It
// holds no key; sealing and opening are the caller's.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Format is the version of the file.
const Format = 1

const secretTag = "!secret"

// File is the settings of one stack.
type File struct {
	Path string
	// Values are strings, sealed secrets, and lists and objects of those.
	Values value.Object
	// Recipients are the age public keys that the stack's secrets are encrypted to.
	Recipients []string
	// Envelope is the encrypted key of the secrets in Values.
	Envelope string

	document yaml.Node
}

type layout struct {
	Version    int       `yaml:"version"`
	Config     yaml.Node `yaml:"config"`
	Recipients []string  `yaml:"recipients"`
	Key        string    `yaml:"key"`
}

// Path returns where the settings of a stack lie in a folder.
func Path(dir, stack string) string { return filepath.Join(dir, "purlin."+stack+".yaml") }

// Load reads the file at path, which need not exist.
func Load(path string) (*File, error) {
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var header struct{ Version int }
	if yaml.Unmarshal(data, &header) == nil && header.Version > Format {
		return nil, &diag.Error{Source: path, Next: "upgrade Purlin",
			Cause: fmt.Errorf("the file has version %d, and this Purlin reads up to version %d", header.Version, Format)}
	}
	var contents layout
	if err := textfile.DecodeYAML(path, data, &contents); err != nil {
		return nil, err
	}
	f := &File{Path: path, Values: value.Object{}, Recipients: contents.Recipients, Envelope: contents.Key}
	if err := textfile.DecodeYAML(path, data, &f.document); err != nil {
		return nil, err
	}
	var decoded setting
	if err := contents.Config.Decode(&decoded); err != nil {
		return nil, &diag.Error{Source: path, Field: "config", Cause: err, Next: "correct the file"}
	}
	if !decoded.IsNull() && decoded.Kind() != value.KindObject {
		return nil, &diag.Error{Source: fmt.Sprintf("%s:%d", path, contents.Config.Line), Field: "config",
			Cause: fmt.Errorf("it is a %s", decoded.Kind()), Next: "write one `key: value` a line under it"}
	}
	f.Values = decoded.Fields().Clone()
	return f, nil
}

// setting decodes through the library, which bounds aliases and handles merges.
type setting struct{ value.Value }

func (s *setting) UnmarshalYAML(decode func(any) error) error {
	var found located
	if err := decode(&found); err != nil {
		return err
	}
	switch node := found.node; {
	case node.Kind == yaml.MappingNode:
		var entries map[string]setting
		err := decode(&entries)
		fields := value.Object{}
		for key, entry := range entries {
			if !entry.IsNull() {
				fields[key] = entry.Value
			}
		}
		s.Value = fields.Value()
		return err
	case node.Kind == yaml.SequenceNode:
		var entries []setting
		err := decode(&entries)
		items := make([]value.Value, len(entries))
		for i, entry := range entries {
			items[i] = entry.Value
		}
		s.Value = value.List(items...)
		return err
	case node.Tag == secretTag:
		s.Value = value.Sealed(node.Value)
	case len(node.Tag) > 1 && node.Tag[1] != '!':
		return fmt.Errorf("line %d: the tag %s is unknown; the only one is %s", node.Line, node.Tag, secretTag)
	default:
		s.Value = value.String(node.Value)
	}
	return nil
}

type located struct{ node *yaml.Node }

func (l *located) UnmarshalYAML(node *yaml.Node) error {
	l.node = node
	return nil
}

// Set gives a key a value, or with null removes it.
func (f *File) Set(key string, v value.Value) {
	if f.Values[key] = v; v.IsNull() {
		delete(f.Values, key)
	}
	settings := entry(f.root(), "config")
	if settings == nil || settings.Kind != yaml.MappingNode {
		settings = &yaml.Node{Kind: yaml.MappingNode}
		put(f.root(), "config", settings)
	}
	settings.Style = 0 // an emptied mapping comes back as {}
	put(settings, key, toNode(v))
}

// Save writes the file.
func (f *File) Save() error {
	var recipients, key value.Value
	for _, recipient := range f.Recipients {
		recipients = value.List(append(recipients.Items(), value.String(recipient))...)
	}
	if f.Envelope != "" {
		key = value.String(f.Envelope)
	}
	var stored layout
	if err := f.root().Decode(&stored); err != nil || !slices.Equal(stored.Recipients, f.Recipients) {
		put(f.root(), "recipients", toNode(recipients))
	}
	put(f.root(), "key", toNode(key))
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&f.document), encoder.Close()); err != nil {
		return err
	}
	// Removing a value that an alias refers to would leave a file that nobody can read.
	if err := yaml.Unmarshal(text.Bytes(), new(yaml.Node)); err != nil {
		return &diag.Error{Source: f.Path, Cause: fmt.Errorf("the change would break the file: %w", err), Next: "edit it by hand"}
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	return textfile.Write(f.Path, text.Bytes(), 0o644)
}

func (f *File) root() *yaml.Node {
	if len(f.document.Content) == 0 || f.document.Content[0].Kind != yaml.MappingNode {
		f.document.Kind, f.document.Content = yaml.DocumentNode, []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	root := f.document.Content[0]
	if entry(root, "version") == nil {
		put(root, "version", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(Format)})
	}
	return root
}
