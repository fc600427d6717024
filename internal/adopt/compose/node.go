// Package compose decides what the program for some adopted objects looks like: which inputs
// are secret, which refer to other objects, and the order of the declarations. It does no I/O.
package compose

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Node is one declaration of the program.
type Node struct {
	Form              codegen.Form
	Token, Name, File string
	// Inputs are those that the code gives, and Object is as it was read.
	Inputs value.Object
	Object provider.Object

	Parent, Provider *Node
	Protect, Retain  bool
	// Earlier is as in codegen.Linked.
	Earlier bool
	// After lists the nodes that it is known to depend on.
	After []*Node
	// Links gives, by path, the inputs that are made of other nodes' outputs.
	Links map[string][]Piece
}

// Piece is a part of an input: Text, or else an output of a node.
type Piece struct {
	Text   string
	Node   *Node
	Output value.Path
	// LastPart is as in codegen.Piece.
	LastPart bool
}

// Link notes that the input at a path is made of some pieces.
func (n *Node) Link(path value.Path, pieces ...Piece) {
	if n.Links == nil {
		n.Links = map[string][]Piece{}
	}
	n.Links[path.String()] = pieces
}

// Unlink gives back their literal values to the inputs at, in or around some paths. The order that their links gave stays.
func (n *Node) Unlink(paths []value.Path) {
	if len(paths) == 0 {
		return
	}
	n.After = append(n.After, n.Referred()...)
	maps.DeleteFunc(n.Links, func(text string, _ []Piece) bool {
		path, _ := value.ParsePath(text) // it was made from one
		return slices.ContainsFunc(paths, path.Overlaps)
	})
}

// Export is an output of the stack.
type Export struct {
	Name  string
	Value value.Value
	Links map[string][]Piece
}

// Arrange returns the declarations and exports, and the nodes in the declarations' order. Each
// comes after those that it needs. A link that would close a cycle, or that leads to a node which
// is not among them, keeps its literal value.
func Arrange(nodes []*Node, exports []Export) (codegen.Function, []*Node) {
	ordered := order(nodes)
	var f codegen.Function
	position := make(map[*Node]int, len(nodes))
	indexOf := func(n *Node) *int {
		if i, ok := position[n]; ok {
			return &i
		}
		return nil
	}
	for _, n := range ordered {
		r := codegen.Linked{
			Declaration: codegen.Declaration{Token: n.Token, Name: n.Name, Inputs: n.Inputs}, Form: n.Form, File: n.File,
			Links: placed(n.Links, position), Parent: indexOf(n.Parent), Provider: indexOf(n.Provider), Protect: n.Protect, Retain: n.Retain,
			Earlier: n.Earlier,
		}
		// A link that the Go types cannot express still orders the two.
		for _, other := range slices.Concat(n.After, n.Referred()) {
			if i, ok := position[other]; ok {
				r.After = append(r.After, i)
			}
		}
		slices.Sort(r.After)
		r.After = slices.Compact(r.After)
		position[n], f.Resources = len(f.Resources), append(f.Resources, r)
	}
	dropImplied(f.Resources)
	for _, export := range exports {
		f.Exports = append(f.Exports, codegen.Export{Name: export.Name, Value: export.Value, Links: placed(export.Links, position)})
	}
	return f, ordered
}

// placed returns the links whose nodes all have a position.
func placed(links map[string][]Piece, position map[*Node]int) map[string][]codegen.Piece {
	all := make(map[string][]codegen.Piece, len(links))
	for path, pieces := range links {
		for _, piece := range pieces {
			i, ok := position[piece.Node]
			if piece.Node != nil && !ok {
				delete(all, path)
				break
			}
			all[path] = append(all[path], codegen.Piece{Text: piece.Text, Resource: i, Output: piece.Output, LastPart: piece.LastPart})
		}
	}
	return all
}

// dropImplied takes out of each After what the resource waits for through another. Terraform
// records a dependency's dependencies too, and nobody would write those.
func dropImplied(resources []codegen.Linked) {
	impliedFor := make([]int, len(resources)) // one more than the last resource for which each was found implied
	for i := range resources {
		r := &resources[i]
		if len(r.After) < 2 {
			continue
		}
		earliest := slices.Min(r.After)
		for queue := slices.Clone(r.After); len(queue) > 0; queue = queue[1:] {
			for _, far := range resources[queue[0]].After {
				if far >= earliest && impliedFor[far] != i+1 {
					impliedFor[far], queue = i+1, append(queue, far)
				}
			}
		}
		r.After = slices.DeleteFunc(r.After, func(other int) bool { return impliedFor[other] == i+1 })
	}
}

// EachText visits the strings of a tree in order. One inside a secret is secret.
func EachText(v value.Value, path value.Path, visit func(value.Path, value.Value)) {
	if v.Kind() == value.KindString {
		visit(path, v)
	}
	for _, key := range v.Fields().Keys() {
		EachText(v.Get(key), path.Append(value.Key(key)), visit)
	}
	for i := range v.Items() {
		EachText(v.At(value.Path{value.Index(i)}), path.Append(value.Index(i)), visit)
	}
}
