package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// inferSetter recognises a method such as setLabels or setTags, whose request is
// one field of the resource or is made of its fields. It is nil for any other.
func inferSetter(req *request) *rules.Method {
	subject, ok := strings.CutPrefix(req.Short, "set")
	if !ok || subject == "" || req.Verb == http.MethodGet || len(req.Template) < len(req.Kind.Get.Template) {
		return nil
	}
	own := req.API.Codec.Fields(req.Kind.Object)
	field := strings.ToLower(subject[:1]) + subject[1:]
	if f := own.Find(field); f != nil && f.Type.Ref != "" && f.Type.Ref == req.Method.Request {
		return &rules.Method{Set: tree.Object{field: "{body}"}}
	}
	if own.Find(field) != nil && req.Method.Query.Find(field) != nil {
		return &rules.Method{Set: tree.Object{field: "{query." + field + "}"}}
	}
	set := tree.Object{}
	for _, f := range req.API.Codec.Fields(req.Method.Request) {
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

// customVerbs serves the methods that the rules describe, such as resize.
type customVerbs struct {
	tx        *tx
	req       *request
	finder    *finder
	completer *completer
	committer *committer
	asked     *customRequest
	lists     *listEditor
}

// custom serves a method that the rules describe.
func (c *customVerbs) custom(m *rules.Method) (tree.Object, error) {
	before, err := c.finder.findIdle(c.req.ownName())
	if err != nil {
		return nil, err
	}
	o := before.copy()
	s := c.tx.requestScope(c.req, o)
	if m.Reply != nil {
		return c.req.API.Codec.Render(c.req.Response, s.expand(m.Reply).(tree.Object)), nil
	}
	if err := checkCases(c.tx, c.req, append([]rules.Case{m.Check}, m.Cases...), o, before); err != nil {
		return nil, err
	}
	if err := c.asked.checkSetterLocks(before, m); err != nil {
		return nil, err
	}
	m = c.asked.withDesired(m)
	if err := cmp.Or(c.asked.checkFrom(before, m), c.asked.checkUnderstood(m), c.asked.checkSingle(m)); err != nil {
		return nil, err
	}
	if m.Forgets {
		o.Hidden = nil
	}
	s.assign(m.Set, mirror)
	s.assign(m.Update, overwrite)
	s.assign(m.Merge, overlay)
	raise(o, m, c.req.Body)
	if err := cmp.Or(c.lists.editList(o, m), c.lists.editMembers(o, m), modify(o, m, c.req.Body)); err != nil {
		return nil, err
	}
	if err := c.completer.complete(o, before); err != nil {
		return nil, err
	}
	return c.committer.commit(updating, o, before)
}
