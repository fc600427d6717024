package discovery

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// MaxSize is the size in bytes of the largest document that is read.
const MaxSize = 256 << 20

const maxDepth = 200

// document is the part of the Discovery format that the reader uses.
type document struct {
	collection
	Name        string           `json:"name"`
	Version     string           `json:"version"`
	Revision    string           `json:"revision"`
	RootURL     string           `json:"rootUrl"`
	ServicePath string           `json:"servicePath"`
	Schemas     map[string]*node `json:"schemas"`
}

type collection struct {
	Methods   map[string]method     `json:"methods"`
	Resources map[string]collection `json:"resources"`
}

type method struct {
	Verb       string          `json:"httpMethod"`
	Path       string          `json:"path"`
	FlatPath   string          `json:"flatPath"`
	APIVersion string          `json:"apiVersion"`
	Parameters map[string]node `json:"parameters"`
	Request    node            `json:"request"`
	Response   node            `json:"response"`
}

// node is a schema, a property or a parameter.
type node struct {
	Ref         string          `json:"$ref"`
	Type        string          `json:"type"`
	Format      string          `json:"format"`
	Description string          `json:"description"`
	Default     json.RawMessage `json:"default"`
	Pattern     string          `json:"pattern"`
	Enum        []string        `json:"enum"`
	Properties  map[string]node `json:"properties"`
	Items       *node           `json:"items"`
	Values      *node           `json:"additionalProperties"`
	Location    string          `json:"location"`
	ReadOnly    bool            `json:"readOnly"`
	Deprecated  bool            `json:"deprecated"`
	Required    bool            `json:"required"`
	Repeated    bool            `json:"repeated"`
}

func decode(data []byte) (*document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if tooDeep(data) {
		return nil, fmt.Errorf("it is nested deeper than the limit of %d levels", maxDepth)
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, locate(data, err)
	}
	return &doc, doc.check()
}

func tooDeep(data []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(data) && depth <= maxDepth; i++ {
		switch c := data[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}

// locate rewords a decoding error with its line and without Go's type names.
func locate(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: a JSON %s does not belong there", line(wrong.Offset), wrong.Value)
	}
	return err
}

// check refuses what would be unsafe in a folder's name or at the start of a URL.
func (d *document) check() error {
	for _, part := range [][2]string{{"name", d.Name}, {"version", d.Version}} {
		if part[1] == "" {
			return fmt.Errorf("it has no %s", part[0])
		}
		if !isPlainWord(part[1]) {
			return fmt.Errorf("its %s %q is not a word of letters, digits, dots, dashes and underscores", part[0], part[1])
		}
	}
	root, err := url.Parse(d.RootURL)
	if err != nil || root.Scheme != "https" || root.Host == "" || root.User != nil || strings.ContainsAny(d.RootURL, "?#") {
		return fmt.Errorf("its rootUrl %q is not a plain https URL", d.RootURL)
	}
	// Without the slash, a path could lengthen the host's name.
	d.RootURL = strings.TrimSuffix(d.RootURL, "/") + "/"
	return checkPath(d.ServicePath)
}

func checkPath(path string) error {
	if strings.ContainsAny(path, "?#\\ \t\r\n") || strings.Contains(path, "//") || strings.Contains("/"+path+"/", "/../") {
		return fmt.Errorf("%q is not a plain URL path", path)
	}
	return nil
}
