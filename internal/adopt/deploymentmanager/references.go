package deploymentmanager

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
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
	eachText(r.written.Value(), nil, func(_ value.Path, v value.Value) {
		for _, p := range splitReferences(v.Text()) {
			if p.resource != "" {
				names = append(names, p.resource)
			}
		}
	})
	return names
}

// linker orders members, and turns the references between them into links.
type linker struct {
	members  map[string]*member
	position map[string]int // of those in linked
	linked   []codegen.Linked
}

// link returns the members' declarations, each after those that it needs. A reference
// to any other resource keeps the value that it has now.
func link(members []*member) []codegen.Linked {
	l := linker{members: map[string]*member{}, position: map[string]int{}}
	for _, m := range members {
		l.members[m.name] = m
	}
	seen := map[string]bool{}
	for _, m := range members {
		l.visit(m.name, seen)
	}
	return l.linked
}

func (l *linker) visit(name string, seen map[string]bool) {
	m := l.members[name]
	if m == nil || seen[name] {
		return
	}
	seen[name] = true
	linked := codegen.Linked{
		Declaration: codegen.Declaration{Token: m.token, Name: m.urn.Name(), Inputs: m.object.Inputs},
		Links:       map[string][]codegen.Piece{},
	}
	for _, needed := range m.needs() {
		l.visit(needed, seen)
		if i, ok := l.position[needed]; ok {
			linked.After = append(linked.After, i)
		}
	}
	eachText(m.shape.unwrap(m.written).Value(), nil, func(path value.Path, v value.Value) {
		if pieces := l.pieces(v.Text(), m.object.Inputs.At(path)); pieces != nil {
			linked.Links[path.String()] = pieces
		}
	})
	l.position[name], l.linked = len(l.linked), append(l.linked, linked)
}

// pieces returns the link for a property's text, if it has references and today gives
// exactly the input. The text around them must be fit to show.
func (l *linker) pieces(text string, input value.Value) []codegen.Piece {
	var pieces []codegen.Piece
	var result string
	var refers, literal, secretOutput bool
	for _, p := range splitReferences(text) {
		if p.resource == "" {
			pieces, result, literal = append(pieces, codegen.Piece{Text: p.text}), result+p.text, true
			continue
		}
		i, earlier := l.position[p.resource]
		path, err := value.ParsePath(p.path)
		if !earlier || err != nil || len(path) == 0 {
			return nil
		}
		output := l.members[p.resource].object.Outputs.At(path)
		if output.IsNull() {
			return nil
		}
		pieces, result, refers = append(pieces, codegen.Piece{Resource: i, Output: path}), result+output.Text(), true
		secretOutput = secretOutput || output.IsSecret()
	}
	if !refers || input.IsNull() || result != input.Text() || input.IsSecret() && (literal || !secretOutput) {
		return nil
	}
	return pieces
}
