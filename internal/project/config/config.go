// Package config is a stack's settings file, which is fit to commit: values stay as
// they were typed, secrets are sealed, and an edit keeps the user's comments. It
// holds no key; sealing and opening are the caller's.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/goal"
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

	ofProject bool // the file is purlin.yaml
	document  yaml.Node
	// The library keeps neither a file of comments alone, nor Windows line ends.
	preamble []byte
	crlf     bool
}

type layout struct {
	Version       int       `yaml:"version"`
	AllowDataLoss yaml.Node `yaml:"allowDataLoss"`
	Config        yaml.Node `yaml:"config"`
	Recipients    []string  `yaml:"recipients"`
	Key           string    `yaml:"key"`
}

// Path returns where the settings of a stack lie in a folder.
func Path(dir, stack string) string { return filepath.Join(dir, "purlin."+stack+".yaml") }

// Load reads the file at path, which need not exist.
func Load(path string) (*File, error) {
	if err := checkSpelling(path); err != nil {
		return nil, err
	}
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parse(path, data, false)
}

func parse(path string, data []byte, ofProject bool) (*File, error) {
	text := textfile.UnixLines(data)
	document, err := textfile.ParseYAML(path, text)
	if err != nil {
		return nil, err
	}
	if err := textfile.CheckVersion(path, document, Format); err != nil {
		return nil, err
	}
	var contents layout
	if ofProject {
		contents = projectLayout(document)
	} else if err := textfile.DecodeNode(path, document, &contents); err != nil {
		return nil, err
	}
	settings, err := decodeSetting(path, value.Keys("config"), &contents.Config)
	if err != nil {
		return nil, err
	}
	if !settings.IsNull() && settings.Kind() != value.KindObject {
		return nil, textfile.Problem(path, contents.Config.Line, "config", "it is a "+settings.Kind().String(),
			"write one `key: value` a line under it")
	}
	f := &File{Path: path, Values: settings.Fields().Clone(), Recipients: contents.Recipients,
		Envelope: contents.Key, document: *document, crlf: len(text) < len(data), ofProject: ofProject}
	allowed, err := decodeSetting(path, value.Keys(goal.AllowDataLoss), &contents.AllowDataLoss)
	if err != nil {
		return nil, err
	}
	if !allowed.IsNull() {
		f.Values[goal.AllowDataLoss] = Join(allowed, f.Values[goal.AllowDataLoss])
	}
	if comments := bytes.TrimSpace(text); len(document.Content) == 0 && len(comments) > 0 {
		f.preamble = fmt.Appendf(nil, "%s\n", comments)
	}
	return f, nil
}

// Join returns the value of a list that is given in two places. Each may also be one item, or null.
func Join(a, b value.Value) value.Value {
	if a.IsNull() {
		return b
	}
	if b.IsNull() {
		return a
	}
	items := func(v value.Value) []value.Value {
		if v.Kind() == value.KindList {
			return v.Items()
		}
		return []value.Value{v}
	}
	return value.List(slices.Concat(items(a), items(b))...)
}

func decodeSetting(path string, at value.Path, node *yaml.Node) (v value.Value, err error) {
	refuse := func(cause, next string) error { return textfile.Problem(path, node.Line, at.String(), cause, next) }
	switch node = textfile.Target(node); {
	case len(node.Tag) > 1 && node.Tag[1] != '!' && node.Tag != secretTag:
		return v, refuse("the tag "+node.Tag+" is unknown; the only one is "+secretTag, "put a value that starts with ! in quotes")
	case node.Tag == secretTag && node.Kind != yaml.ScalarNode:
		return v, refuse(secretTag+" holds only encrypted text", "set it with `purlin config set --secret`")
	case node.Tag == secretTag:
		return value.Sealed(node.Value), nil
	case node.Kind == yaml.MappingNode:
		fields := value.Object{}
		for _, e := range textfile.Entries(node) {
			v, err = decodeSetting(path, append(at, value.Key(e.Key.Value)), e.Value)
			if err != nil {
				return v, err
			} else if !v.IsNull() {
				fields[e.Key.Value] = v
			}
		}
		return fields.Value(), nil
	case node.Kind == yaml.SequenceNode:
		items := make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			items[i], err = decodeSetting(path, append(at, value.Index(i)), item)
			if err != nil {
				return v, err
			} else if items[i].IsNull() {
				return v, refuse(fmt.Sprintf("item %d of the list is empty", i+1), `remove it, or write ""`)
			}
		}
		return value.List(items...), nil
	case textfile.IsNull(node):
		return v, nil
	}
	return value.String(node.Value), nil
}
