package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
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
		if f := c.Method.Query.Find(name); f != nil && f.Type.Kind == schema.Bool {
			query[name] = c.flag(name)
		}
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
	if m.Reply != nil {
		return c.API.Codec.Render(c.Response, s.expand(m.Reply).(tree.Object)), nil
	}
	if err := c.checkCases(append([]rules.Case{m.Check}, m.Cases...), o, before); err != nil {
		return nil, err
	}
	if err := c.checkSetterLocks(before, m); err != nil {
		return nil, err
	}
	m = c.withDesired(m)
	if err := cmp.Or(c.checkFrom(before, m), c.checkUnderstood(m), c.checkSingle(m)); err != nil {
		return nil, err
	}
	if m.Forgets {
		o.Hidden = nil
	}
	s.assign(m.Set, mirror)
	s.assign(m.Update, overwrite)
	s.assign(m.Merge, overlay)
	if err := cmp.Or(c.editList(o, m), c.editMembers(o, m)); err != nil {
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
		if !uses(m, slot.Path) && !slices.Contains(m.Ignores, slot.Path) {
			return wire.Unimplemented(slot.Path + " in the method " + c.ID())
		}
	}
	return nil
}
