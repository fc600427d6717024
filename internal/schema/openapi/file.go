package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// fileObject is an object in a file, as JSON, and the line where it starts.
type fileObject struct {
	line int
	data []byte
}

// readObjects returns the objects of a YAML or JSON file, with each List opened.
func readObjects(data []byte) ([]fileObject, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if objects, ok := jsonObjects(data); ok {
		return objects, nil
	}
	var objects []fileObject
	bounds := textfile.NewBounds("", data)
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, textfile.SyntaxError("", data, err)
		}
		if err := bounds.Check(&document); err != nil {
			return nil, err
		}
		for _, n := range yamlItems(document.Content[0]) {
			asJSON, err := toJSON(n)
			if err != nil {
				return nil, atLine(n.Line, err)
			}
			objects = append(objects, fileObject{n.Line, asJSON})
		}
	}
}

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

// jsonObjects reads what is not quite YAML: JSON values in a row, or with escaped surrogates.
func jsonObjects(data []byte) (objects []fileObject, ok bool) {
	line, counted := 1, 0
	add := func(object []byte) { // they come in the file's order
		at := counted + bytes.Index(data[counted:], object)
		line, counted = line+bytes.Count(data[counted:at], []byte("\n")), at
		objects = append(objects, fileObject{line, object})
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var object json.RawMessage
		if err := decoder.Decode(&object); err != nil {
			return objects, errors.Is(err, io.EOF)
		}
		var list struct {
			Kind  string
			Items []json.RawMessage
		}
		if json.Unmarshal(object, &list) != nil || !strings.HasSuffix(list.Kind, "List") {
			list.Items = []json.RawMessage{object}
		}
		for _, item := range list.Items {
			add(item)
		}
	}
}

// yamlItems returns the items of a List, or else the node itself.
func yamlItems(n *yaml.Node) []*yaml.Node {
	var list struct {
		Kind  string
		Items yaml.Node
	}
	if n.Decode(&list) != nil || !strings.HasSuffix(list.Kind, "List") || list.Items.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	return list.Items.Content
}

func toJSON(n *yaml.Node) ([]byte, error) {
	decoded, err := plain(n)
	if err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}

// plain makes strings of what JSON has no type for: dates, and keys such as 404.
func plain(n *yaml.Node) (decoded any, err error) {
	switch n = textfile.Target(n); {
	case n.Kind == yaml.MappingNode:
		fields := map[string]any{}
		for _, e := range textfile.Entries(n) {
			fields[e.Key.Value], err = plain(e.Value)
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i], err = plain(item)
			if err != nil {
				return nil, err
			}
		}
		return items, nil
	case n.Tag == "!!str" || n.Tag == "!!timestamp":
		return n.Value, nil
	}
	err = n.Decode(&decoded)
	return decoded, err
}
