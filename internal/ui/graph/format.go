package graph

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Format is a way to write a graph.
type Format func(*Graph) string

// Choose returns the format with the given name, or else the one that a file's extension
// asks for. With neither it is DOT.
func Choose(name, file string) (Format, error) {
	const next = "give --format html, svg, dot or mermaid"
	formats := map[string]Format{"html": (*Graph).HTML, "svg": (*Graph).SVG, "dot": (*Graph).DOT, "mermaid": (*Graph).Mermaid}
	switch {
	case name == "" && file == "":
		name = "dot"
	case name == "":
		extensions := map[string]string{
			".html": "html", ".htm": "html", ".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid",
		}
		name = extensions[strings.ToLower(filepath.Ext(file))]
		if name == "" {
			return nil, &diag.Error{
				Cause: fmt.Errorf("the name %q does not say which format to write", file),
				Next:  next + ", or end the name in .html, .svg, .dot or .mmd",
			}
		}
	case formats[name] == nil:
		return nil, &diag.Error{Cause: fmt.Errorf("there is no format %q", name), Next: next}
	}
	return formats[name], nil
}

// mostLabel is the width of a line in a label that another program lays out.
const mostLabel = 80

// label returns the lines that stand for n in DOT and in Mermaid.
func (n *node) label() []string {
	name := shorten(n.name(), mostLabel)
	if len(n.children) > 0 {
		return []string{name + " (" + shorten(n.typeName(), mostLabel) + ")"}
	}
	if n.look.changes() {
		name = n.look.style().sign + " " + name
	}
	if n.verb() != "" {
		name += " (" + n.verb() + ")"
	}
	return []string{name, shorten(n.typeName(), mostLabel)}
}
