package textfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/value"
)

const (
	// AliasAllowance is how many bytes aliases may add to a file, beyond doubling it.
	AliasAllowance = 16 << 20
	// NodeCost is what a value counts for besides its text.
	NodeCost = 32
)

// TooManyAliases returns the error for the alias that passes the allowance.
func TooManyAliases(path string, line int) error {
	return Problem(path, line, "", fmt.Sprintf("aliases expand the file by more than the limit of %d MiB", AliasAllowance>>20),
		"write the values out")
}

// Bounds checks a file's documents with their aliases followed, so that later walks need no guards.
type Bounds struct {
	path   string
	budget int
}

// NewBounds returns the bounds of a file with the given text.
func NewBounds(path string, text []byte) *Bounds { return &Bounds{path, AliasAllowance + len(text)} }

// Check holds a document to the limits on nesting and aliases, and refuses a repeated key.
func (b *Bounds) Check(document *yaml.Node) error { return b.check(rootOf(document), 0, 0) }

// check is given the line of the outermost alias on the way to node, or 0.
func (b *Bounds) check(node *yaml.Node, depth, aliasLine int) error {
	if depth > value.MaxDepth {
		return TooDeep(b.path, node.Line)
	}
	if aliasLine > 0 {
		b.budget -= NodeCost + len(node.Value)
		if b.budget < 0 {
			return TooManyAliases(b.path, aliasLine)
		}
	}
	switch {
	case node.Kind == yaml.AliasNode && aliasLine == 0:
		return b.check(node.Alias, depth, node.Line)
	case node.Kind == yaml.AliasNode:
		return b.check(node.Alias, depth, aliasLine)
	case node.Kind == yaml.MappingNode && aliasLine == 0:
		if err := b.checkKeys(node); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		if err := b.check(child, depth+1, aliasLine); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bounds) checkKeys(mapping *yaml.Node) error {
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, line := Target(pair[0]), pair[0].Line
		switch first := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return Problem(b.path, line, "", "a key cannot be "+describeNode(key), "put it in quotes; if this is a template, render it first")
		case key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace):
			return pastedSpace(b.path, line)
		case first > 0:
			return Problem(b.path, line, key.Value, fmt.Sprintf("this key is set on line %d too", first), "remove one of them")
		case isMerge(key) && slices.ContainsFunc(merged(pair[1]), func(n *yaml.Node) bool { return Target(n).Kind != yaml.MappingNode }):
			return Problem(b.path, line, "", "<< takes a mapping, or a list of mappings", "give it an alias of one")
		}
		lines[key.Value] = line
	}
	return nil
}

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }

func merged(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

// Target returns what an alias stands for, and any other node as it is.
func Target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether a node is absent, empty or null.
func IsNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// Entry is a key of a mapping, and its value.
type Entry struct{ Key, Value *yaml.Node }

// Entries lists a mapping that is within Bounds, with aliases and merges resolved: its own keys,
// then the merged ones that it lacks. Unlike the library's decoder it takes linear time.
func Entries(mapping *yaml.Node) []Entry {
	var own, inherited []Entry
	for pair := range slices.Chunk(Target(mapping).Content, 2) {
		if !isMerge(pair[0]) {
			own = append(own, Entry{Target(pair[0]), Target(pair[1])})
			continue
		}
		for _, source := range merged(pair[1]) {
			inherited = append(inherited, Entries(source)...)
		}
	}
	if len(inherited) == 0 {
		return own
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(own, inherited...), func(e Entry) bool {
		repeated := seen[e.Key.Value]
		seen[e.Key.Value] = true
		return repeated
	})
}
