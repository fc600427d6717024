package deploymentmanager

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/value"
)

// piece is a part of a property's text: text, or a $(ref.resource.path).
type piece struct{ text, resource, path string }

func splitReferences(text string) (pieces []piece) {
	for text != "" {
		before, rest, opened := strings.Cut(text, "$(ref.")
		inside, after, closed := strings.Cut(rest, ")")
		resource, path, _ := strings.Cut(inside, ".")
		if !opened || !closed || resource == "" {
			return append(pieces, piece{text: text})
		}
		if before != "" {
			pieces = append(pieces, piece{text: before})
		}
		pieces, text = append(pieces, piece{resource: resource, path: path}), after
	}
	return pieces
}

// needs names the resources that r waits for.
func (r resource) needs() []string {
	names := slices.Clone(r.dependsOn)
	compose.EachText(r.written.Value(), nil, func(_ value.Path, v value.Value) {
		for _, p := range splitReferences(v.Text()) {
			if p.resource != "" {
				names = append(names, p.resource)
			}
		}
	})
	return names
}

// declarations returns the members' nodes, with the references between them as links. A
// reference to any other resource keeps the value that it has now.
func declarations(members []*member) []*compose.Node {
	nodes, byName := make([]*compose.Node, len(members)), map[string]*compose.Node{}
	for i, m := range members {
		nodes[i] = &compose.Node{Token: m.token, Name: m.urn.Name(), Inputs: m.object.Inputs, Object: m.object}
		byName[m.name] = nodes[i]
	}
	linker := compose.NewLinker(nodes)
	for i, m := range members {
		for _, name := range m.needs() {
			if needed := byName[name]; needed != nil {
				nodes[i].After = append(nodes[i].After, needed)
			}
		}
		compose.EachText(m.shape.unwrap(m.written).Value(), nil, func(path value.Path, v value.Value) {
			if pieces := linkOf(v.Text(), m.object.Inputs.At(path), byName); pieces != nil {
				nodes[i].Link(path, pieces...)
			}
		})
		linker.Link(nodes[i], true)
	}
	return nodes
}

// linkOf returns the link for a property's text, if it has references and today gives
// exactly the input. The text around them must be fit to show.
func linkOf(text string, input value.Value, byName map[string]*compose.Node) []compose.Piece {
	var pieces []compose.Piece
	var result string
	var refers, literal, secretOutput bool
	for _, p := range splitReferences(text) {
		if p.resource == "" {
			pieces, result, literal = append(pieces, compose.Piece{Text: p.text}), result+p.text, true
			continue
		}
		other := byName[p.resource]
		path, err := value.ParsePath(p.path)
		if other == nil || err != nil || len(path) == 0 {
			return nil
		}
		output := other.Object.Outputs.At(path)
		if output.IsNull() {
			return nil
		}
		pieces, result, refers = append(pieces, compose.Piece{Node: other, Output: path}), result+output.Text(), true
		secretOutput = secretOutput || output.IsSecret()
	}
	if !refers || input.IsNull() || result != input.Text() || input.IsSecret() && (literal || !secretOutput) {
		return nil
	}
	return pieces
}
