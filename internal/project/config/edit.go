package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Set gives a key a value, or with null removes it.
func (f *File) Set(key string, v value.Value) {
	f.Values[key] = v
	if v.IsNull() {
		delete(f.Values, key)
	}
	settings := entry(f.root(), "config")
	if key == goal.AllowDataLoss && entry(f.root(), key) != nil { // it keeps its place at the top
		put(f.root(), key, toNode(v))
		if settings != nil {
			put(settings, key, nil)
		}
		return
	}
	if settings == nil || settings.Kind != yaml.MappingNode {
		settings = &yaml.Node{Kind: yaml.MappingNode}
		put(f.root(), "config", settings)
	}
	settings.Style = 0 // an emptied mapping comes back as {}
	put(settings, key, toNode(v))
}

// Reseal replaces each secret where it stands, so that comments and aliases stay.
// After an error the file must not be saved.
func (f *File) Reseal(reseal func(value.Value) (value.Value, error)) error {
	replaced := map[string]value.Value{}
	for queue := []*yaml.Node{&f.document}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		queue = append(queue, node.Content...)
		if node.Kind != yaml.ScalarNode || node.Tag != secretTag {
			continue
		}
		if replaced[node.Value].IsNull() {
			sealed, err := reseal(value.Sealed(node.Value))
			if err != nil {
				return fmt.Errorf("%s:%d: %w", f.Path, node.Line, err)
			}
			replaced[node.Value] = sealed
		}
		node.Value = replaced[node.Value].Text()
	}
	f.Values = f.Values.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		return replaced[v.Text()], v.Kind() == value.KindSealed
	}).Fields()
	return nil
}

// Save writes the file, unless it would not read back as f.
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
	text, err := f.encode()
	if err != nil {
		return err
	}
	// An alias or a merge can undo an edit, spread it, or be left with nothing to refer to.
	if again, err := parse(f.Path, text, f.ofProject); err != nil || !value.Identical(again.Values.Value(), f.Values.Value()) {
		return &diag.Error{Source: f.Path, Next: "edit the file by hand",
			Cause: errors.New("the setting is tied to others by a YAML alias or merge, so it cannot be changed alone; nothing was changed")}
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	return textfile.Write(f.Path, text, 0o644)
}

func (f *File) encode() ([]byte, error) {
	text := bytes.NewBuffer(slices.Clone(f.preamble))
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&f.document), encoder.Close()); err != nil {
		return nil, err
	}
	data := text.Bytes()
	if f.crlf {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if len(data) > value.MaxBytes {
		return nil, fmt.Errorf("%s would be over the limit of %d MiB; nothing was changed", f.Path, value.MaxBytes>>20)
	}
	return data, nil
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
