package quirks

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/value"
)

// Fact is one thing that a rule in force says of a type.
type Fact struct {
	Key      string     // as the file has it: immutable, update.paths, fields.assumed, not.required
	Path     value.Path // empty for a fact about the whole type
	Evidence Evidence   // for a project's rule, it starts with the file
}

// HoldsAt reports whether the fact is about the field at a path or one around it, or else about the type, if the path is empty.
func (f Fact) HoldsAt(path value.Path) bool {
	if len(f.Path) == 0 {
		return len(path) == 0
	}
	return f.Path.Covers(path)
}

// appliedBlock is a block that a type's rules were merged from.
type appliedBlock struct {
	node *yaml.Node
	file string // empty for a built-in one
}

// Facts returns what the rules say of a type, with the evidence. What a later rule has overridden is left out.
func (l *Library) Facts(api, version, name string) ([]Fact, error) {
	m, err := l.merge(api, version, name)
	if err != nil {
		return nil, err
	}
	var facts []Fact
	for _, applied := range m.blocks {
		var b block[typeFacts]
		if err := applied.node.Decode(&b); err != nil {
			return nil, err
		}
		evidence := Evidence(strings.TrimSpace(applied.file + " " + string(b.Evidence)))
		if b.Not != nil {
			facts = withMarks(facts, b.Not.Marks, "not.", evidence)
		}
		facts = withMarks(facts, b.Facts.Marks, "", evidence)
		if facts, err = withRules(facts, m.rules, applied.node, evidence); err != nil {
			return nil, err
		}
	}
	lifted := func(f Fact) bool { return f.Key == "immutable" && m.rules.Mutable.Cover(f.Path) }
	return slices.DeleteFunc(facts, lifted), nil
}

// withMarks adds a block's marks, each in place of what was said of that mark and field before.
func withMarks(facts []Fact, marks Marks, prefix string, evidence Evidence) []Fact {
	for declared, list := range reflect.ValueOf(marks).Fields() {
		key := declared.Tag.Get("yaml")
		for _, path := range list.Interface().(Paths) {
			facts = slices.DeleteFunc(facts, func(f Fact) bool { return strings.TrimPrefix(f.Key, "not.") == key && slices.Equal(f.Path, path) })
			facts = append(facts, Fact{prefix + key, path, evidence})
		}
	}
	return facts
}

// withRules adds those of a block's rules that the merged ones still have.
func withRules(facts []Fact, inForce Rules, node *yaml.Node, evidence Evidence) ([]Fact, error) {
	for _, m := range membersOf(reflect.ValueOf(&inForce).Elem(), node, "", "") {
		given, err := m.decode()
		if err != nil {
			return nil, err
		}
		if !isList(given.Type()) || m.merge == "replace" {
			if given.Kind() == reflect.Map || reflect.DeepEqual(m.field.Interface(), given.Interface()) {
				facts = append(facts, Fact{Key: m.key, Evidence: evidence})
			}
			continue
		}
		for _, entry := range given.Seq2() {
			if hasMatch(m.field, entry) {
				facts = append(facts, factsIn(entry, m.key, evidence)...)
			}
		}
	}
	return facts, nil
}

// factsIn returns what one entry of a list of rules says: a fact for each field that it names, or else one about the type.
func factsIn(entry reflect.Value, key string, evidence Evidence) (facts []Fact) {
	if field, ok := entry.Interface().(Field); ok {
		for declared, said := range entry.Fields() {
			if declared.Name != "Path" && !said.IsZero() {
				facts = append(facts, Fact{key + "." + declared.Tag.Get("yaml"), field.Path, evidence})
			}
		}
		return facts
	}
	for _, path := range pathsIn(entry) {
		facts = append(facts, Fact{key, path, evidence})
	}
	if facts == nil {
		return []Fact{{Key: key, Evidence: evidence}}
	}
	return facts
}

func pathsIn(rule reflect.Value) (paths Paths) {
	if path, ok := rule.Interface().(value.Path); ok && len(path) > 0 {
		return Paths{path}
	}
	switch rule.Kind() {
	case reflect.Slice:
		for _, entry := range rule.Seq2() {
			paths = append(paths, pathsIn(entry)...)
		}
	case reflect.Struct:
		for _, part := range rule.Fields() {
			paths = append(paths, pathsIn(part)...)
		}
	}
	return paths
}
