package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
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
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		keepText(&document)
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

// keepText makes strings of what JSON has no type for: dates, and keys such as 404.
func keepText(n *yaml.Node) {
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if child.Kind == yaml.ScalarNode && (child.Tag == "!!timestamp" || isKey && child.Tag != "!!merge") {
			child.Tag = "!!str"
		}
		keepText(child)
	}
}

func toJSON(n *yaml.Node) ([]byte, error) {
	var decoded any
	if err := n.Decode(&decoded); err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}
