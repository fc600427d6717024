package cloud

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// listEditor adds, changes and removes single elements of a list field.
type listEditor struct {
	req      *request
	resolver *resolver
}

// editList serves methods such as addRule, patchRule and removeRule.
func (l *listEditor) editList(o *object, m *rules.Method) error {
	field := cmp.Or(m.Add, m.Patch, m.Remove)
	if field == "" {
		return nil
	}
	holder, err := l.holder(o, m)
	if err != nil {
		return err
	}
	id := l.req.Query.Get(cmp.Or(m.Param, m.By))
	if m.Add != "" {
		id = tree.Text(l.req.Body[m.By])
	}
	if id == "" && !m.Named {
		return wire.Missing(m.By)
	}
	list, _ := holder[field].([]any)
	at := slices.IndexFunc(list, func(e any) bool { return tree.Text(tree.Get(e, m.By)) == id })
	switch {
	case m.Add != "" && at >= 0:
		return wire.Invalid(m.By, id, "Another element of "+field+" has it.")
	case m.Add != "":
		list = append(list, tree.Clone(l.req.Body))
	case at < 0:
		return wire.Invalid(m.By, id, "No element of "+field+" has it.")
	case m.Remove != "" && isBuiltIn(l.req.Kind.Rules.BuiltIn[field], id):
		return wire.Invalid(m.By, id, "This element of "+field+" is built in, and cannot be removed.")
	case m.Remove != "":
		list = slices.Delete(list, at, at+1)
	default:
		element := list[at].(tree.Object)
		for path := range strings.SplitSeq(l.req.Query.Get("updateMask"), ",") {
			tree.Set(element, path, nil)
		}
		tree.Merge(element, l.req.Body)
	}
	holder[field] = list
	return nil
}

// holder returns what has the list that a method edits: the resource, or an element of one of its lists.
func (l *listEditor) holder(o *object, m *rules.Method) (tree.Object, error) {
	field, parameter, nested := strings.Cut(m.Within, ":")
	if !nested {
		return o.Body, nil
	}
	name := l.req.Query.Get(parameter)
	for _, slot := range tree.Present(o.Body, field+".*") {
		if element, ok := slot.Value.(tree.Object); ok && element["name"] == name {
			return element, nil
		}
	}
	return nil, wire.Invalid(parameter, name, "No element of "+field+" has this name.")
}

// editMembers serves methods such as addInstance, on lists of plain names.
func (l *listEditor) editMembers(o *object, m *rules.Method) error {
	edits, adding := m.RemoveAll, m.AddAll != nil
	if adding {
		edits = m.AddAll
	}
	for field, path := range edits {
		list, _ := tree.Get(o.Body, field).([]any)
		for _, slot := range tree.Present(l.req.Body, path) {
			name := l.resolver.referent(o, tree.Text(slot.Value))
			at := slices.IndexFunc(list, func(e any) bool { return l.resolver.referent(o, tree.Text(e)) == name })
			switch {
			case adding && at >= 0:
				return wire.Invalid(slot.Path, slot.Value, "It is in "+field+" already.")
			case adding:
				list = append(list, slot.Value)
			case at < 0:
				return wire.Invalid(slot.Path, slot.Value, "It is not in "+field+".")
			default:
				list = slices.Delete(list, at, at+1)
			}
		}
		tree.Set(o.Body, field, list)
	}
	return nil
}

func isBuiltIn(b rules.BuiltIn, id string) bool {
	return slices.ContainsFunc(b.Items, func(item tree.Object) bool { return tree.Text(item[b.By]) == id })
}

// addBuiltIn gives each list the elements that it must have, and lacks.
func (s scope) addBuiltIn(lists map[string]rules.BuiltIn) {
	for field, b := range lists {
		list, _ := s.object.Body[field].([]any)
		for _, item := range b.Items {
			if !slices.ContainsFunc(list, func(e any) bool { return tree.Same(item[b.By], tree.Get(e, b.By)) }) {
				list = append(list, s.expand(item))
			}
		}
		s.object.Body[field] = list
	}
}
