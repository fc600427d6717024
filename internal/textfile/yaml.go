package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// ParseYAML reads a file of one document, and holds it to the limits on nesting and
// aliases. For a file of comments alone the node is empty. Every error gives its line.
func ParseYAML(path string, data []byte) (*yaml.Node, error) {
	if err := CheckCharacters(path, data, false); err != nil {
		return nil, err
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &document, nil
	} else if err != nil {
		return nil, SyntaxError(path, data, err)
	}
	for {
		var further yaml.Node
		switch err := decoder.Decode(&further); {
		case errors.Is(err, io.EOF):
			return &document, NewBounds(path, data).Check(&document)
		case err != nil:
			return nil, SyntaxError(path, data, err)
		case !IsNull(further.Content[0]):
			return nil, Problem(path, further.Line, "", "a second YAML document starts here", "merge it into the first")
		}
	}
}

// DecodeYAML is ParseYAML and then DecodeNode.
func DecodeYAML(path string, data []byte, into any) error {
	document, err := ParseYAML(path, data)
	if err != nil {
		return err
	}
	return DecodeNode(path, document, into)
}

// DecodeNode decodes a document from ParseYAML, or a part of one, through a pointer. An
// unknown key or a value of the wrong type is an error that names its line and field. A
// scalar that goes to a string stays as it was typed, even no, 1.10 or 007.
func DecodeNode(path string, node *yaml.Node, into any) error {
	if node.IsZero() {
		return nil
	}
	f := &fitter{path: path}
	f.fit(rootOf(node), reflect.TypeOf(into), "")
	if len(f.problems) > 0 {
		return errors.Join(f.problems...)
	}
	err := node.Decode(into)
	if err == nil {
		return nil
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(mismatch.Errors[0])
	}
	line, cause := splitLine(err)
	return Problem(path, line, "", cause, "correct the file")
}

// CheckVersion refuses a document whose key version is above known. It comes before
// DecodeNode, since a newer format's keys are no typing mistakes.
func CheckVersion(path string, document *yaml.Node, known int) error {
	root := rootOf(document)
	if root.Kind != yaml.MappingNode {
		return nil
	}
	for _, e := range Entries(root) {
		if version, _ := strconv.Atoi(e.Value.Value); e.Key.Value == "version" && version > known {
			return Problem(path, e.Key.Line, "version", fmt.Sprintf("format %d is newer than this Purlin, which reads up to %d", version, known),
				"upgrade Purlin")
		}
	}
	return nil
}

func rootOf(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.DocumentNode {
		return node.Content[0]
	}
	return node
}
