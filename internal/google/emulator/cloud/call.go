package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// call is one request within its transaction.
type call struct {
	*tx
	Request
	name     string     // the path, with a known project number turned into its id
	inner    bool       // made by another service, which needs the outcome at once
	target   *object    // what the call is about, once that is known
	op       *operation // what it started
	wait     time.Duration
	download *Media
}

type handler func() (tree.Object, error)

func (c *call) run() (tree.Object, error) {
	c.name = c.unalias(c.canonical(c.Name()))
	if err := c.checkEnabled(); err != nil {
		return nil, err
	}
	c.seed(c.API, projectOf(c.name))
	handle := c.handler()
	if handle == nil {
		return nil, c.unimplemented()
	}
	if c.Media != nil && c.behaviour() != "upload" {
		return nil, wire.Unimplemented("media uploads to " + c.ID())
	}
	if c.Verb == http.MethodGet {
		return handle()
	}
	if c.Failure != nil && (c.Operation == "" || c.Operation == schema.DNS) { // these have no other way to fail
		return nil, c.Failure
	}
	if c.DryRun || c.flag("validateOnly") {
		defer c.store.Rollback(c.store.Mark())
	}
	return c.once(func() (tree.Object, error) { return c.attempt(handle) })
}

// flag reads a boolean that a method takes in its query or its request.
func (c *call) flag(name string) bool { return c.Query.Get(name) == "true" || c.Body[name] == true }

// handler picks the behaviour of the method, or nil if the emulator has none.
func (c *call) handler() handler {
	switch {
	case c.Short == "getIamPolicy":
		return c.getPolicy
	case c.Short == "setIamPolicy":
		return c.setPolicy
	case c.Short == "testIamPermissions":
		return c.testPermissions
	case c.API.Rules.Replies[c.Short] != nil:
		return func() (tree.Object, error) { return c.API.Codec.Render(c.Response, c.API.Rules.Replies[c.Short]), nil }
	case c.OnOperations() && c.Kind == nil:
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
		"missing":       nil, // the generic behaviour would be a false success
		"deploy":        c.insertDeployment,
		"redeploy":      c.updateDeployment,
		"undeploy":      c.deleteDeployment,
		"stop":          c.stopDeployment,
		"cancelPreview": c.cancelPreview,
		"fromFamily":    c.getFromFamily,
		"addVersion":    c.addVersion,
		"accessVersion": c.accessVersion,
		"getVersion":    c.getVersion,
		"upload":        c.upload,
		"download":      c.getOrDownload,
		"listByPrefix":  c.listByPrefix,
		"changeRecords": c.changeRecords,
	}[m.Behaviour]
}

// behaviour names the routine that the rules give the method, if any.
func (c *call) behaviour() string {
	if c.Kind == nil || c.Kind.Rules.Methods[c.Short] == nil {
		return ""
	}
	return c.Kind.Rules.Methods[c.Short].Behaviour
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

func (c *call) unimplemented() error { return wire.Unimplemented("the method " + c.ID()) }
