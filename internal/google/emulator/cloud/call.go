package cloud

import (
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

// call is one request within its transaction. It picks the part that serves the method, and
// adds what all mutations share: dry runs, request ids and refusals that come late.
type call struct {
	tx          *tx
	req         *request
	finder      *finder
	committer   *committer
	creator     *creator
	reader      *reader
	updater     *updater
	deleter     *deleter
	customVerbs *customVerbs
	operations  *operationReader
	policies    *policies
	media       *mediaService
	versions    *secretVersions
	records     *recordChanges
	deployments *deployments
}

// newCall puts the parts together. Each is handed only those that it uses.
func newCall(t *tx, req *request) *call {
	validator := &validator{api: req.API, kind: req.Kind}
	finder := &finder{tx: t, req: req}
	namer := &namer{tx: t, req: req, validator: validator}
	resolver := &resolver{tx: t, api: req.API, kind: req.Kind}
	rivalry := &rivalry{tx: t, api: req.API, kind: req.Kind}
	completer := &completer{
		tx: t, api: req.API, kind: req.Kind, ignore: req.Ignore, validator: validator, resolver: resolver, rivalry: rivalry,
	}
	committer := &committer{tx: t, req: req, operationStore: operationStore{t}}
	patcher := &patcher{req: req, validator: validator}

	creator := &creator{tx: t, req: req, finder: finder, namer: namer, completer: completer, committer: committer}
	reader := &reader{tx: t, req: req, finder: finder}
	updater := &updater{
		tx: t, req: req, validator: validator, finder: finder, namer: namer, completer: completer, committer: committer, patcher: patcher,
		creator: creator,
	}
	deleter := &deleter{tx: t, req: req, validator: validator, finder: finder, committer: committer}

	asked := &customRequest{req: req, validator: validator}
	lists := &listEditor{req: req, resolver: resolver}
	customVerbs := &customVerbs{tx: t, req: req, finder: finder, completer: completer, committer: committer, asked: asked, lists: lists}
	operations := &operationReader{tx: t, req: req}
	policies := &policies{tx: t, req: req}

	media := &mediaService{tx: t, req: req, finder: finder, namer: namer, creator: creator, deleter: deleter}
	versions := &secretVersions{tx: t, req: req, finder: finder}
	records := &recordChanges{tx: t, req: req, validator: validator, finder: finder}
	deployments := &deployments{
		tx: t, req: req, validator: validator, finder: finder, namer: namer, completer: completer, committer: committer, patcher: patcher,
		creator: creator, operationStore: operationStore{t}, parts: deploymentStore{t},
	}

	return &call{
		tx: t, req: req, finder: finder, committer: committer,
		creator: creator, reader: reader, updater: updater, deleter: deleter,
		customVerbs: customVerbs, operations: operations, policies: policies, media: media,
		versions: versions, records: records, deployments: deployments,
	}
}

type handler func() (tree.Object, error)

func (c *call) run() (tree.Object, error) {
	c.req.name = c.tx.unalias(c.req.API, c.tx.canonical(c.req.Name()))
	if err := checkEnabled(c.tx, c.req); err != nil {
		return nil, err
	}
	c.tx.seed(c.req.API, projectOf(c.req.name))
	handle := c.handler()
	if handle == nil {
		return nil, c.req.unimplemented()
	}
	if c.req.Media != nil && c.req.behaviour() != "upload" {
		return nil, wire.Unimplemented("media uploads to " + c.req.ID())
	}
	if c.req.Verb == http.MethodGet {
		return handle()
	}
	if c.req.Failure != nil && (c.req.Operation == "" || c.req.Operation == schema.DNS) { // these have no other way to fail
		return nil, c.req.Failure
	}
	if c.req.DryRun || c.req.flag("validateOnly") {
		defer c.tx.store.Rollback(c.tx.store.Mark())
	}
	return c.once(func() (tree.Object, error) { return c.attempt(handle) })
}

// handler picks the behaviour of the method, or nil if the emulator has none.
func (c *call) handler() handler {
	if h := c.partHandler(); h != nil {
		return h
	}
	switch {
	case c.req.Short == "getIamPolicy":
		return c.policies.getPolicy
	case c.req.Short == "setIamPolicy":
		return c.policies.setPolicy
	case c.req.Short == "testIamPermissions":
		return c.policies.testPermissions
	case c.req.API.Rules.Replies[c.req.Short] != nil:
		return func() (tree.Object, error) {
			return c.req.API.Codec.Render(c.req.Response, c.req.API.Rules.Replies[c.req.Short]), nil
		}
	case c.req.OnOperations() && c.req.Kind == nil:
		return c.operations.operationHandler()
	case c.req.Kind == nil || !c.req.Kind.Emulated:
		return nil
	}
	if m := c.req.Kind.Rules.Methods[c.req.Short]; m != nil {
		return c.customHandler(m)
	}
	if h := c.standardHandler(); h != nil {
		return h
	}
	if m := inferSetter(c.req); m != nil {
		return c.customHandler(m)
	}
	return nil
}

func (c *call) standardHandler() handler {
	var rest schema.REST
	if c.req.Kind.Resource != nil {
		rest = *c.req.Kind.Resource.REST
	}
	switch {
	case c.req.Route == c.req.Kind.Get:
		return c.reader.get
	case c.req.Key == rest.List || c.req.Short == "list":
		return c.reader.list
	case c.req.Short == "aggregatedList":
		return c.reader.aggregatedList
	case c.req.Key == rest.Create && !rest.IsSingleton():
		return c.creator.create
	case c.req.Key == rest.Patch || c.req.Key == rest.Put:
		return c.updater.update
	case c.req.Key == rest.Delete:
		return c.deleter.delete
	}
	return nil
}

func (c *call) customHandler(m *rules.Method) handler {
	if m.Behaviour == "" {
		return func() (tree.Object, error) { return c.customVerbs.custom(m) }
	}
	keys := &cryptoKeys{tx: c.tx, req: c.req, finder: c.finder}
	return map[string]handler{
		"missing":       nil, // the generic behaviour would be a false success
		"update":        c.updater.update,
		"deploy":        c.deployments.insertDeployment,
		"redeploy":      c.deployments.updateDeployment,
		"undeploy":      c.deployments.deleteDeployment,
		"stop":          c.deployments.stopDeployment,
		"cancelPreview": c.deployments.cancelPreview,
		"fromFamily":    c.reader.getFromFamily,
		"addVersion":    c.versions.addVersion,
		"accessVersion": c.versions.accessVersion,
		"getVersion":    c.versions.getVersion,
		"upload":        c.media.upload,
		"download":      c.media.getOrDownload,
		"listByPrefix":  c.media.listByPrefix,
		"encrypt":       keys.encrypt,
		"decrypt":       keys.decrypt,
		"setPrimary":    keys.setPrimary,
		"changeRecords": c.records.changeRecords,
	}[m.Behaviour]
}

// attempt runs a mutation, and turns a refusal into a failed operation where the
// service is known to report it that way.
func (c *call) attempt(handle handler) (tree.Object, error) {
	mark := c.tx.store.Mark()
	reply, err := handle()
	if err == nil || c.req.Operation == "" || c.finder.target == nil || c.req.inner {
		return reply, err
	}
	refusal := wire.AsError(err)
	if !slices.Contains(c.req.Kind.Rules.Late, refusal.Reason) {
		return nil, err
	}
	c.tx.store.Rollback(mark)
	op := c.committer.newOperation(c.finder.target)
	op.Error = refusal
	return c.committer.launch(op), nil
}

// outcome is what a request id is remembered by.
type outcome struct {
	Operation string
	Reply     tree.Object
}

// once answers a repeated request id with the first answer, whatever is asked now.
func (c *call) once(handle handler) (tree.Object, error) {
	id := c.req.requestID()
	if id == "" {
		return handle()
	}
	parsed, err := uuid.Parse(id)
	if err != nil || parsed == uuid.Nil || len(id) != len(parsed.String()) {
		return nil, wire.Invalid("requestId", id, "Must be a valid UUID other than the zero one.")
	}
	key := "#request/" + c.req.API.Name + "/" + projectOf(c.req.name) + "/" + parsed.String()
	if seen := read[outcome](c.tx, key); seen != nil {
		if op := read[operation](c.tx, seen.Operation); op != nil {
			return op.render(c.req.API, c.req.Response), nil
		}
		return seen.Reply, nil
	}
	reply, err := handle()
	if err != nil {
		return nil, err
	}
	seen := outcome{Reply: reply}
	if c.committer.started != nil {
		seen = outcome{Operation: c.committer.started.key()}
	}
	write(c.tx, store.Record{Key: key, Expires: c.tx.now.Add(time.Hour).Unix()}, seen)
	return reply, nil
}
