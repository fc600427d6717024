package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Save gives a full key a text or a sealed secret, or with null removes it, and writes
// the file with s.Salt. It writes nothing that would read back otherwise.
func (s *Stack) Save(key string, setting value.Value) error {
	return s.SaveAt(value.Keys(key), setting)
}

// SaveAt is Save for a path that starts with a full key. Inside a setting, a number or a boolean stays one.
func (s *Stack) SaveAt(path value.Path, setting value.Value) error {
	want, err := config.WithAt(s.Values, path, setting)
	if err != nil {
		return err
	}
	data, err := s.edited(path, setting)
	if err != nil {
		return err
	}
	saved, err := parseStack(s.Path, s.project, data)
	if err != nil || len(data) > value.MaxBytes || !value.Identical(saved.Values.Value(), want.Value()) {
		return &diag.Error{
			Source: s.Path,
			Field:  path.String(),
			Next:   "edit the file by hand",
			Cause:  errors.New("the file would not read back as meant, as when an alias or merge ties settings together; nothing was changed"),
		}
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(s.Path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := textfile.Write(s.Path, data, mode); err != nil {
		return err
	}
	*s = *saved
	return nil
}

func (s *Stack) edited(path value.Path, setting value.Value) ([]byte, error) {
	var document yaml.Node
	if err := textfile.DecodeYAML(s.Path, textfile.UnixLines(s.text), &document); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if len(document.Content) == 0 {
		if comments := bytes.TrimSpace(textfile.UnixLines(s.text)); len(comments) > 0 { // the library keeps none that stand alone
			fmt.Fprintf(&out, "%s\n", comments)
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
	}
	root := asMapping(document.Content[0])
	if s.Salt != "" {
		replace(slot(root, "encryptionsalt", strings.Clone), text(s.Salt))
	}
	section := asMapping(slot(root, "config", strings.Clone))
	node := slot(section, path.Top(), func(typed string) string { return FullKey(s.project, typed) })
	switch at := slices.Index(section.Content, node); {
	case len(path) > 1:
		config.PutAt(node, path[1:], encodeLeaf(setting))
	case setting.IsNull():
		section.Content = slices.Delete(section.Content, at-1, at+1)
	default:
		replace(node, encodeSetting(setting))
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&document), encoder.Close()); err != nil {
		return nil, err
	}
	if bytes.Contains(s.text, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

// encodeLeaf returns the node for a value inside a setting, or nil for null.
func encodeLeaf(v value.Value) *yaml.Node {
	switch v.Kind() {
	case value.KindNull:
		return nil
	case value.KindBool, value.KindNumber:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(v.JSON())}
	}
	return encodeSetting(v)
}

// slot returns the node that a mapping holds for a key, adding one if need be. Keys
// are compared as normal spells them.
func slot(mapping *yaml.Node, key string, normal func(string) string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if normal(pair[0].Value) == key {
			return pair[1]
		}
	}
	node := &yaml.Node{}
	mapping.Content = append(mapping.Content, text(key), node)
	return node
}

// asMapping turns a node that is empty, or null, into a mapping with one entry a line.
func asMapping(node *yaml.Node) *yaml.Node {
	if len(node.Content) == 0 {
		node.Kind, node.Tag, node.Value, node.Style = yaml.MappingNode, "", "", 0
	}
	return node
}

// replace overwrites a node, and moves the comment at its line's end to the new last line.
func replace(node, with *yaml.Node) {
	last := func(n *yaml.Node) *yaml.Node {
		if len(n.Content) == 0 {
			return n
		}
		return n.Content[len(n.Content)-1]
	}
	last(with).LineComment = cmp.Or(node.LineComment, last(node).LineComment)
	with.HeadComment, with.FootComment = node.HeadComment, node.FootComment
	*node = *with
}
