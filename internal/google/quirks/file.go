package quirks

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// document is the layout of a rule file. T, O and C hold the rules of a type, an object and a collection.
type document[T, O, C any] struct {
	Section  section[T, O, C]            `yaml:",inline"`
	Versions map[string]section[T, O, C] `yaml:"versions"`
	Holdings holdings                    `yaml:"holdings"`
	Survey   Survey                      `yaml:"survey"` // of a project; the built-in rules are in survey.yaml
}

func (d *document[T, O, C]) everySection() []section[T, O, C] {
	sections := []section[T, O, C]{d.Section}
	for _, version := range slices.Sorted(maps.Keys(d.Versions)) {
		sections = append(sections, d.Versions[version])
	}
	return sections
}

// section holds rules for every version of an API, or for one.
type section[T, O, C any] struct {
	All         T            `yaml:"all"`
	Types       map[string]T `yaml:"types"`
	Objects     map[string]O `yaml:"objects"`
	Collections map[string]C `yaml:"collections"`
}

// rawSection is a section whose rules are decoded only when their type is used.
type rawSection = section[yaml.Node, yaml.Node, yaml.Node]

// file is one rule file.
type file struct {
	document[yaml.Node, yaml.Node, yaml.Node]
	path      string // empty for a built-in file
	extracted bool
}

// sections returns the parts of the file that hold for a version, the general one first.
func (f *file) sections(version string) []rawSection {
	return []rawSection{f.Section, f.Versions[version]}
}

// block is a group of rules that share their evidence. F is the keys that state them.
type block[F any] struct {
	Evidence Evidence   `yaml:"evidence"`
	Facts    F          `yaml:",inline"`
	Not      *F         `yaml:"not"`  // what to take out of earlier rules
	Also     []block[F] `yaml:"also"` // further rules, with other evidence
}

// typeFacts is all that can be said of a resource type.
type typeFacts struct {
	Rules Rules `yaml:",inline"`
	Marks Marks `yaml:",inline"`
}

// objectFacts is all that can be said of a structure of the Discovery document.
type objectFacts struct {
	Marks    Marks             `yaml:",inline"`
	Patterns map[string]string `yaml:"patterns"` // by field
}

// checked is a file with every rule decoded.
type checked = document[block[typeFacts], block[objectFacts], Collection]

// parse reads a project's file, and checks every rule in it.
func parse(path string, data []byte) (*file, error) {
	root, err := textfile.ParseYAML(path, data)
	if err != nil {
		return nil, err
	}
	var whole checked
	if err := textfile.DecodeNode(path, root, &whole); err != nil {
		return nil, err
	}
	if err := validate(path, whole); err != nil {
		return nil, err
	}
	f := &file{path: path}
	return f, textfile.DecodeNode(path, root, &f.document)
}

// blocksOf returns a block, and then those under its key also.
func blocksOf(node *yaml.Node) []*yaml.Node {
	if isAbsent(node) {
		return nil
	}
	blocks := []*yaml.Node{node}
	if also := valueOf(node, "also"); also != nil {
		for _, item := range also.Content {
			blocks = append(blocks, blocksOf(item)...)
		}
	}
	return blocks
}

// valueOf returns what a mapping has under a key, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if isAbsent(mapping) {
		return nil
	}
	for _, entry := range textfile.Entries(mapping) {
		if entry.Key.Value == key {
			return entry.Value
		}
	}
	return nil
}

func isAbsent(node *yaml.Node) bool {
	return node == nil || node.IsZero() || textfile.IsNull(textfile.Target(node))
}
