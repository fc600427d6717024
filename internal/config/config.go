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
	"strings"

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
	// The library keeps neither a file of comments alone, nor Windows line ends.
	preamble []byte
	crlf     bool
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
	if err := checkCase(path); err != nil {
		return nil, err
	}
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parse(path, data)
}

// checkCase refuses a path that on macOS and Windows would be another stack's file.
// It does so everywhere, since the folder is shared through version control.
func checkCase(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(path)) // reading the file reports what matters
	for _, entry := range entries {
		if name := filepath.Base(path); entry.Name() != name && strings.EqualFold(entry.Name(), name) {
			return &diag.Error{Source: path, Cause: fmt.Errorf("it differs only in case from %s, and on some systems the two are one file", entry.Name()),
				Next: "spell the stack as that file does, or choose another name"}
		}
	}
	return nil
}

func parse(path string, data []byte) (*File, error) {
	crlf := bytes.Contains(data, []byte("\r\n"))
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	var header struct{ Version int }
	if yaml.Unmarshal(data, &header) == nil && header.Version > Format {
		return nil, &diag.Error{Source: path, Next: "upgrade Purlin",
			Cause: fmt.Errorf("the file has version %d, and this Purlin reads up to version %d", header.Version, Format)}
	}
	var contents layout
	if err := textfile.DecodeYAML(path, data, &contents); err != nil {
		return nil, err
	}
	f := &File{Path: path, Values: value.Object{}, Recipients: contents.Recipients, Envelope: contents.Key, crlf: crlf}
	if err := textfile.DecodeYAML(path, data, &f.document); err != nil {
		return nil, err
	}
	if comments := bytes.TrimSpace(data); len(f.document.Content) == 0 && len(comments) > 0 {
		f.preamble = fmt.Appendf(nil, "%s\n", comments)
	}
	var decoded setting
	if err := contents.Config.Decode(&decoded); err != nil {
		return nil, &diag.Error{Source: path, Field: "config", Cause: err, Next: "correct the file"}
	}
	if !decoded.IsNull() && decoded.Kind() != value.KindObject {
		return nil, &diag.Error{Source: fmt.Sprintf("%s:%d", path, contents.Config.Line), Field: "config",
			Cause: fmt.Errorf("it is a %s", decoded.Kind()), Next: "write one `key: value` a line under it"}
	}
	if decoded.Depth() > value.MaxDepth {
		return nil, &diag.Error{Source: path, Field: "config", Cause: fmt.Errorf("it is nested deeper than the limit of %d levels", value.MaxDepth)}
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
	case len(node.Tag) > 1 && node.Tag[1] != '!' && node.Tag != secretTag:
		return fmt.Errorf("line %d: the tag %s is unknown; the only one is %s", node.Line, node.Tag, secretTag)
	case node.Tag == secretTag && node.Kind != yaml.ScalarNode:
		return fmt.Errorf("line %d: %s holds only text that `purlin config set --secret` has encrypted", node.Line, secretTag)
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
		var entries []*setting
		if err := decode(&entries); err != nil {
			return err
		}
		items := make([]value.Value, len(entries))
		for i, entry := range entries {
			if entry == nil {
				return fmt.Errorf(`line %d: item %d of the list is empty; remove it, or write ""`, node.Line, i+1)
			}
			items[i] = entry.Value
		}
		s.Value = value.List(items...)
	case node.Tag == secretTag:
		s.Value = value.Sealed(node.Value)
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
