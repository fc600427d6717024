package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/emulator/route"
	"github.com/purlin-iac/purlin/internal/emulator/rules"
	"github.com/purlin-iac/purlin/internal/emulator/store"
	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// call is one request within its transaction.
type call struct {
	*tx
	Request
	name   string     // the path, with a known project number turned into its id
	inner  bool       // made by another service, which needs the outcome at once
	target *object    // what the call is about, once that is known
	op     *operation // what it started
	wait   time.Duration
}

type handler func() (tree.Object, error)

func (c *call) run() (tree.Object, error) {
	c.name = c.canonical(c.Name())
	c.seed(c.API, projectOf(c.name))
	handle := c.handler()
	if handle == nil {
		return nil, wire.Unimplemented("the method " + c.ID())
	}
	if c.Verb == http.MethodGet {
		return handle()
	}
	if c.Failure != nil && (c.Operation == "" || c.Operation == schema.DNS) { // these have no other way to fail
		return nil, c.Failure
	}
	if c.Query.Get("validateOnly") == "true" || c.Body["validateOnly"] == true {
		defer c.store.Rollback(c.store.Mark())
	}
	return c.once(func() (tree.Object, error) { return c.attempt(handle) })
}

// handler picks the behaviour of the method, or nil if the emulator has none.
func (c *call) handler() handler {
	switch {
	case c.Short == "getIamPolicy":
		return c.getPolicy
	case c.Short == "setIamPolicy":
		return c.setPolicy
	case c.Short == "testIamPermissions":
		return c.testPermissions
	case c.OnOperations():
		return c.operationHandler()
	case c.Kind == nil || !c.Kind.Emulated:
		return nil
	}
	if m := c.Kind.Rules.Methods[c.Short]; m != nil {
		return c.customHandler(m)
	}
	if h := c.standardHandler(); h != nil {
		return h
	}
	if m := c.inferSetter(); m != nil {
		return c.customHandler(m)
	}
	return nil
}

func (c *call) standardHandler() handler {
	var rest schema.REST
	if c.Kind.Resource != nil {
		rest = *c.Kind.Resource.REST
	}
	switch {
	case c.Route == c.Kind.Get:
		return c.get
	case c.Key == rest.List || c.Short == "list":
		return c.list
	case c.Short == "aggregatedList":
		return c.aggregatedList
	case c.Key == rest.Create:
		return c.create
	case c.Key == rest.Patch || c.Key == rest.Put:
		return c.update
	case c.Key == rest.Delete:
		return c.delete
	}
	return nil
}

func (c *call) customHandler(m *rules.Method) handler {
	if m.Behaviour == "" {
		return func() (tree.Object, error) { return c.custom(m) }
	}
	return map[string]handler{
		"deploy":        c.insertDeployment,
		"redeploy":      c.updateDeployment,
		"undeploy":      c.deleteDeployment,
		"stop":          c.stopDeployment,
		"cancelPreview": c.cancelPreview,
		"fromFamily":    c.getFromFamily,
		"addVersion":    c.addVersion,
		"accessVersion": c.accessVersion,
	}[m.Behaviour]
}

// attempt runs a mutation, and turns a refusal into a failed operation where the
// service is known to report it that way.
func (c *call) attempt(handle handler) (tree.Object, error) {
	mark := c.store.Mark()
	reply, err := handle()
	if err == nil || c.Operation == "" || c.target == nil || c.inner {
		return reply, err
	}
	refusal := wire.AsError(err)
	if !slices.Contains(c.Kind.Rules.Late, refusal.Reason) {
		return nil, err
	}
	c.store.Rollback(mark)
	op := c.newOperation(c.target)
	op.Error = refusal
	return c.launch(op), nil
}

// outcome is what a request id is remembered by.
type outcome struct {
	Operation string
	Reply     tree.Object
}

// once answers a repeated request id with the first answer, whatever is asked now.
func (c *call) once(handle handler) (tree.Object, error) {
	id := c.requestID()
	if id == "" {
		return handle()
	}
	parsed, err := uuid.Parse(id)
	if err != nil || parsed == uuid.Nil || len(id) != len(parsed.String()) {
		return nil, wire.Invalid("requestId", id, "Must be a valid UUID other than the zero one.")
	}
	key := "#request/" + c.API.Name + "/" + projectOf(c.name) + "/" + parsed.String()
	if seen := read[outcome](c.tx, key); seen != nil {
		if op := read[operation](c.tx, seen.Operation); op != nil {
			return c.renderOperation(op, c.Response), nil
		}
		return seen.Reply, nil
	}
	reply, err := handle()
	if err != nil {
		return nil, err
	}
	seen := outcome{Reply: reply}
	if c.op != nil {
		seen = outcome{Operation: c.op.key()}
	}
	write(c.tx, store.Record{Key: key, Expires: c.now.Add(time.Hour).Unix()}, seen)
	return reply, nil
}

func (c *call) requestID() string {
	if c.Kind != nil && c.Method.Request == c.Kind.Object {
		return c.Query.Get("requestId")
	}
	return cmp.Or(c.Query.Get("requestId"), tree.Text(c.Body["requestId"]))
}

// checkRequest checks a request against its method, and returns its canonical body.
func checkRequest(req Request) (tree.Object, error) {
	if err := checkPath(req.Match); err != nil {
		return nil, err
	}
	if err := checkQuery(req); err != nil {
		return nil, err
	}
	if req.Method.Request == "" {
		return tree.Object{}, nil
	}
	return req.API.Codec.Check(req.Method.Request, req.Body)
}

func checkPath(m *route.Match) error {
	for i, segment := range m.Template {
		if !route.IsVariable(segment) || i >= len(m.Segments) {
			continue
		}
		name := route.Variable(segment)
		if f := m.PathParams.Find(name); f != nil && !strings.Contains(m.Path, "{+"+name+"}") {
			if err := m.API.Codec.CheckPattern(name, f.Type.Pattern, m.Segments[i]); err != nil {
				return err
			}
		}
		if i == 0 || m.Kind != nil && m.Kind.Word == m.Template[i-1] {
			continue
		}
		if known := m.API.Rules.Scopes[m.Template[i-1]]; known != "" && !m.API.Codec.Matches(m.API.Rules.WithSets(known), m.Segments[i]) {
			return wire.Invalid(name, m.Segments[i], "Unknown "+name+".")
		}
	}
	return nil
}

func checkQuery(req Request) error {
	common := []string{"alt", "prettyPrint", "fields", "key", "quotaUser", "userIp", "access_token", "oauth_token", "callback", "uploadType", "upload_protocol"}
	for _, name := range tree.Keys(req.Query) {
		f := req.Method.Query.Find(name)
		if f == nil && (strings.HasPrefix(name, "$") || slices.Contains(common, name)) {
			continue
		}
		if f == nil {
			return wire.Errorf(http.StatusBadRequest, "Invalid JSON payload received. Unknown name %q: Cannot bind query parameter.", name)
		}
		t := f.Type
		if t.Elem != nil {
			t = *t.Elem
		}
		for i, v := range req.Query[name] {
			if t.Kind == schema.Bool {
				v = strings.ToLower(v) // gcloud sends True
				req.Query[name][i] = v
			}
			if _, err := req.API.Codec.CheckScalar(t, v, name); err != nil {
				return err
			}
		}
	}
	return nil
}
