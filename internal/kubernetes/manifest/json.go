package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// isJSONStream reports whether text is one or more JSON values, the first an object.
// YAML parsers refuse some of those: surrogate pairs, long keys, values in a row.
func isJSONStream(text []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return false
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var skipped json.RawMessage
		if err := decoder.Decode(&skipped); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// jsonReader gives valid JSON the form of YAML's nodes, so that the same rules follow.
type jsonReader struct {
	*json.Decoder
	text         []byte
	offset, line int
}

func eachJSON(text []byte, visit func(*yaml.Node) error) error {
	r := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.UseNumber()
	for r.More() {
		if err := visit(r.node()); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.Token()
	end := int(r.InputOffset())
	r.offset, r.line = end, r.line+bytes.Count(r.text[r.offset:end], []byte("\n"))
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case string:
		node.Value, node.Tag, node.Style = token, "!!str", yaml.DoubleQuotedStyle
	case json.Number:
		node.Value = string(token)
	case bool:
		node.Value = strconv.FormatBool(token)
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.More() {
			node.Content = append(node.Content, r.node())
		}
		_, _ = r.Token()
	}
	return node
}
