package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/emulator/rules"
	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// inferSetter recognises a method such as setLabels or setTags, whose request is
// one field of the resource or is made of its fields. It is nil for any other.
func (c *call) inferSetter() *rules.Method {
	subject, ok := strings.CutPrefix(c.Short, "set")
	if !ok || subject == "" || c.Verb == http.MethodGet || len(c.Template) < len(c.Kind.Get.Template) {
		return nil
	}
	own := c.API.Codec.Fields(c.Kind.Object)
	field := strings.ToLower(subject[:1]) + subject[1:]
	if f := own.Find(field); f != nil && f.Type.Ref != "" && f.Type.Ref == c.Method.Request {
		return &rules.Method{Set: tree.Object{field: "{body}"}}
	}
	if own.Find(field) != nil && c.Method.Query.Find(field) != nil {
		return &rules.Method{Set: tree.Object{field: "{query." + field + "}"}}
	}
	set := tree.Object{}
	for _, f := range c.API.Codec.Fields(c.Method.Request) {
		match := own.Find(f.Name)
		switch {
		case f.Flags.Has(schema.Lock) || slices.Contains([]string{"name", "projectId", "zone", "clusterId", "nodePoolId", "requestId"}, f.Name):
		case match == nil || match.Type.Kind != f.Type.Kind || match.Type.Ref != f.Type.Ref:
			return nil
		default:
			set[f.Name] = "{body." + f.Name + "}"
		}
	}
	if len(set) == 0 {
		return nil
	}
	return &rules.Method{Set: set}
}

func (c *call) requestScope(o *object) scope {
	s, query := c.scope(o), tree.Object{}
	for name := range c.Query {
		query[name] = c.Query.Get(name)
	}
	s.extra["body"], s.extra["query"] = c.Body, query
	return s
}

// custom serves a method that the rules describe.
func (c *call) custom(m *rules.Method) (tree.Object, error) {
	before, err := c.findIdle(c.ownName())
	if err != nil {
		return nil, err
	}
	o := before.copy()
	s := c.requestScope(o)
	if err := check(c.API, m.Check, s.extra, ""); err != nil {
		return nil, err
	}
	if err := c.checkSetterLocks(before, m); err != nil {
		return nil, err
	}
	if err := c.checkUnderstood(m); err != nil {
		return nil, err
	}
	s.assign(m.Set, mirror)
	s.assign(m.Update, overwrite)
	if err := c.editList(o, m); err != nil {
		return nil, err
	}
	if err := c.complete(o, before); err != nil {
		return nil, err
	}
	return c.commit(updating, o, before)
}

// checkSetterLocks wants the fingerprint that a setter's request has room for.
func (c *call) checkSetterLocks(before *object, m *rules.Method) error {
	for _, f := range c.API.Codec.Fields(c.Method.Request) {
		if !f.Flags.Has(schema.Lock) {
			continue
		}
		path := f.Name
		for field, template := range m.Set {
			if template == "{body}" {
				path = field + "." + f.Name
			}
		}
		if err := c.checkLock(before, path, c.Body[f.Name], f.Name != "etag"); err != nil {
			return err
		}
	}
	return nil
}

// checkUnderstood refuses a part of a request that the rules would pass over.
func (c *call) checkUnderstood(m *rules.Method) error {
	if m.Only == "" {
		return nil
	}
	for _, slot := range tree.Slots(c.Body, m.Only) {
		used := "{body." + slot.Path + "}"
		if !slices.ContainsFunc(tree.Keys(m.Update), func(path string) bool { return m.Update[path] == used }) && !slices.Contains(m.Ignores, slot.Path) {
			return wire.Unimplemented(slot.Path + " in the method " + c.ID())
		}
	}
	return nil
}

// editList serves methods such as addRule, patchRule and removeRule.
func (c *call) editList(o *object, m *rules.Method) error {
	field := cmp.Or(m.Add, m.Patch, m.Remove)
	if field == "" {
		return nil
	}
	id := c.Query.Get(m.By)
	if m.Add != "" {
		id = tree.Text(c.Body[m.By])
	}
	if id == "" {
		return wire.Missing(m.By)
	}
	list, _ := o.Body[field].([]any)
	at := slices.IndexFunc(list, func(e any) bool { return tree.Text(tree.Get(e, m.By)) == id })
	switch {
	case m.Add != "" && at >= 0:
		return wire.Invalid(m.By, id, "Another element of "+field+" has it.")
	case m.Add != "":
		list = append(list, tree.Clone(c.Body))
	case at < 0:
		return wire.Invalid(m.By, id, "No element of "+field+" has it.")
	case m.Remove != "":
		list = slices.Delete(list, at, at+1)
	default:
		element := list[at].(tree.Object)
		for path := range strings.SplitSeq(c.Query.Get("updateMask"), ",") {
			tree.Set(element, path, nil)
		}
		tree.Merge(element, c.Body)
	}
	o.Body[field] = list
	return nil
}
