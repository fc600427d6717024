package quirks

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Merging goes by the keys that a file writes, not by decoded values. That is how
// `forget: false` differs from silence, and why a new key needs no code here.

// member is a field of a struct of rules, with what a file says of it.
type member struct {
	key   string // dotted: update.paths
	field reflect.Value
	// merge is the field's tag, or that of the struct around it. With first, later entries
	// go before earlier ones. With replace, a list or map does not grow, and is replaced whole.
	merge string
	node  *yaml.Node
}

// membersOf pairs the keys of a mapping with the fields of a struct, and does the same
// inside nested structs. Keys that the struct lacks are passed over.
func membersOf(rules reflect.Value, mapping *yaml.Node, prefix, merge string) (members []member) {
	if isAbsent(mapping) {
		return nil
	}
	for _, entry := range textfile.Entries(mapping) {
		for declared, field := range rules.Fields() {
			key, _, _ := strings.Cut(declared.Tag.Get("yaml"), ",")
			if key != entry.Key.Value || isAbsent(entry.Value) {
				continue
			}
			how := cmp.Or(declared.Tag.Get("merge"), merge)
			if field.Kind() == reflect.Struct {
				members = append(members, membersOf(field, entry.Value, prefix+key+".", how)...)
			} else {
				members = append(members, member{prefix + key, field, how, entry.Value})
			}
		}
	}
	return members
}

func (m member) decode() (reflect.Value, error) {
	given := reflect.New(m.field.Type())
	err := m.node.Decode(given.Interface())
	return given.Elem(), err
}

// add lays a block over a struct of rules: lists grow, maps gain keys, and single values are overridden.
func add[T any](rules *T, block *yaml.Node) error {
	for _, m := range membersOf(reflect.ValueOf(rules).Elem(), block, "", "") {
		given, err := m.decode()
		if err != nil {
			return err
		}
		switch {
		case m.merge == "replace":
			m.field.Set(given)
		case isList(given.Type()) && m.merge == "first":
			m.field.Set(reflect.AppendSlice(given, m.field))
		case isList(given.Type()):
			m.field.Set(reflect.AppendSlice(m.field, given))
		case given.Kind() == reflect.Map && !m.field.IsNil():
			for key, entry := range given.Seq2() {
				m.field.SetMapIndex(key, entry)
			}
		default:
			m.field.Set(given)
		}
	}
	return nil
}

// takeOut removes from the rules what a block has under not. It returns the keys that name something that was not there.
func takeOut(rules *Rules, not *yaml.Node) (missed []string, err error) {
	for _, m := range membersOf(reflect.ValueOf(rules).Elem(), not, "", "") {
		given, err := m.decode()
		if err != nil {
			return nil, err
		}
		if !remove(m.field, given) {
			missed = append(missed, m.key)
		}
	}
	return missed, nil
}

// remove takes the given entries out of a list or map, or clears a single value. It reports whether all were there.
func remove(field, given reflect.Value) bool {
	found := true
	switch {
	case isList(given.Type()):
		for _, entry := range given.Seq2() {
			found = removeEntry(field, entry) && found
		}
	case given.Kind() == reflect.Map:
		for key := range given.Seq() {
			found = field.MapIndex(key).IsValid() && found
			field.SetMapIndex(key, reflect.Value{})
		}
	case matches(field, given):
		field.SetZero()
	default:
		return false
	}
	return found
}

func removeEntry(list, given reflect.Value) (found bool) {
	kept := reflect.Zero(list.Type())
	for _, entry := range list.Seq2() {
		if !matches(entry, given) {
			kept = reflect.Append(kept, entry)
			continue
		}
		found = true
		if rest, ok := otherFacts(entry, given); ok {
			kept = reflect.Append(kept, rest)
		}
	}
	list.Set(kept)
	return found
}

// otherFacts serves the entries of fields, whose facts stand alone: taking out
// {path: ttl, min: 0} leaves the max of ttl. Taking out {path: ttl} leaves nothing.
func otherFacts(entry, given reflect.Value) (rest reflect.Value, ok bool) {
	if entry.Type() != reflect.TypeFor[Field]() {
		return rest, false
	}
	rest = reflect.New(entry.Type()).Elem()
	rest.Set(entry)
	for declared, fact := range given.Fields() {
		if declared.Name != "Path" && !fact.IsZero() {
			rest.FieldByIndex(declared.Index).SetZero()
			ok = true
		}
	}
	return rest, ok
}

// matches reports whether a rule has all that is given, so that {method: resize} finds a setter whatever it sets.
func matches(rule, given reflect.Value) bool {
	switch {
	case given.Kind() == reflect.Pointer:
		return !rule.IsNil() && matches(rule.Elem(), given.Elem())
	case given.Kind() == reflect.Struct:
		for declared, part := range given.Fields() {
			if !part.IsZero() && !matches(rule.FieldByIndex(declared.Index), part) {
				return false
			}
		}
		return true
	case isList(given.Type()):
		for _, wanted := range given.Seq2() {
			if !hasMatch(rule, wanted) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(rule.Interface(), given.Interface())
}

func hasMatch(list, given reflect.Value) bool {
	for _, entry := range list.Seq2() {
		if matches(entry, given) {
			return true
		}
	}
	return false
}

// isList tells a list of rules from a field path, which is one value although it is a slice.
func isList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t != reflect.TypeFor[value.Path]()
}

// merged is what the files say of one type, each block laid over those before it.
type merged struct {
	rules  Rules
	marks  []mark
	blocks []appliedBlock
	missed []string // warnings of what a project takes out, although it is not there
}

// apply lays one block over the rules so far, and returns what takeOut does.
func (m *merged) apply(node *yaml.Node, f *file) (missed []string, err error) {
	var says struct {
		Replace    Paths  `yaml:"replace"`
		CreateOnly Paths  `yaml:"createOnly"`
		Mutable    Paths  `yaml:"mutable"`
		Drops      []Drop `yaml:"drops"`
		Marks      Marks  `yaml:",inline"`
		Not        Marks  `yaml:"not"`
	}
	if err := node.Decode(&says); err != nil {
		return nil, err
	}
	if missed, err = takeOut(&m.rules, valueOf(node, "not")); err != nil {
		return nil, err
	}
	// These keys are rival answers to what a change of a field does, so the latest one ends the others.
	m.rules.Replace = m.rules.Replace.outside(says.Mutable, says.CreateOnly)
	m.rules.CreateOnly = m.rules.CreateOnly.outside(says.Mutable)
	m.rules.Mutable = m.rules.Mutable.outside(says.Replace, says.CreateOnly, says.Marks.Immutable)
	for _, one := range slices.Concat(says.Not.list(false), says.Marks.list(true)) {
		one.byProject, one.extracted = f.path != "", f.extracted
		m.marks = append(m.marks, one)
	}
	for _, drop := range says.Drops {
		m.marks = append(m.marks, mark{path: value.Keys(drop.Argument), drop: &drop, byProject: f.path != ""})
	}
	m.blocks = append(m.blocks, appliedBlock{node, f.path})
	return missed, add(&m.rules, node)
}

// outside returns the paths that none of the others covers.
func (ps Paths) outside(others ...Paths) Paths {
	return slices.DeleteFunc(ps, slices.Concat(others...).Cover)
}
