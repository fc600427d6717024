package cloud

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/blueprint"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// managed is a resource of a deployment. It is driven through its own API's
// methods, so it meets every check that a client would.
type managed struct {
	tx      *tx
	api     *route.API
	kind    *route.Kind
	project string

	insert Request     // the call that creates it
	body   tree.Object // the resource within that call
	name   string
}

func (r *rollout) managedType(spelled string) (*managed, error) {
	t := blueprint.ParseType(spelled)
	var found *route.Kind
	api, err := r.tx.apis.Load(t.Module)
	if err == nil {
		for _, collection := range tree.Keys(api.Kinds) {
			k := api.Kinds[collection]
			if k.Resource == nil || !t.Names(collection) {
				continue
			}
			if found == nil || len(k.Get.Template) < len(found.Get.Template) {
				found = k
			}
		}
	}
	if found == nil {
		return nil, wire.Errorf(http.StatusNotFound, "The type %q was not found.", spelled)
	}
	return &managed{tx: r.tx, api: api, kind: found, project: r.deployment.Project}, nil
}

// plan sorts a resource's properties into the path, query and body of its create.
func (m *managed) plan(name string, properties tree.Object) error {
	rest, given := m.kind.Resource.REST, tree.Clone(properties)
	create := m.api.Route(rest.Create)
	fields := m.api.Codec.Fields(m.kind.Object)
	take := func(property string) string {
		v := tree.Text(given[property])
		if fields.Find(property) == nil {
			delete(given, property)
		}
		return v
	}
	noun := strings.TrimSuffix(m.kind.Word, "s") // Pub/Sub's types take their id as topic or subscription
	id := cmp.Or(tree.Text(tree.Get(given, rest.IDArg)), tree.Text(tree.Get(given[rest.Wrapper], "name")), tree.Text(given["name"]), name)
	if fields.Find(noun) == nil && noun != rest.Wrapper {
		id = cmp.Or(take(noun), id)
	}
	segments, err := m.fillPath(template(rest.CreatePath, create), lastSegment(id), take)
	if err != nil {
		return err
	}
	query := url.Values{}
	for _, f := range create.Query {
		if v := take(f.Name); v != "" && fields.Find(f.Name) == nil {
			query.Set(f.Name, v)
		} else if f.Name == "project" {
			query.Set(f.Name, m.project)
		}
	}
	m.insert = Request{Match: &route.Match{Route: create, API: m.api, Segments: segments}, Query: query}
	m.placeID(id, given)
	return nil
}

func (m *managed) fillPath(segments []string, id string, take func(string) string) ([]string, error) {
	parent := take("parent")
	for i, s := range segments {
		if !route.IsVariable(s) {
			continue
		}
		switch variable := route.Variable(s); {
		case variable == ownID:
			segments[i] = id
		case i > 0 && segments[i-1] == "projects":
			segments[i] = cmp.Or(take(variable), projectOf(parent), m.project)
		default:
			segments[i] = lastSegment(cmp.Or(take(variable), after(parent, segments[max(0, i-1)])))
		}
		if segments[i] == "" {
			return nil, wire.Missing("properties." + route.Variable(s))
		}
	}
	return segments, nil
}

// placeID builds the create's body, with the id wherever its API wants it.
func (m *managed) placeID(id string, given tree.Object) {
	rest := m.kind.Resource.REST
	m.body, m.insert.Body = given, given
	if rest.Wrapper != "" {
		m.insert.Body = tree.Object{}
		for _, f := range m.api.Codec.Fields(m.insert.Method.Request) {
			if f.Name == rest.Wrapper || m.api.Codec.Fields(m.kind.Object).Find(f.Name) == nil {
				tree.Set(m.insert.Body, f.Name, given[f.Name])
				delete(given, f.Name)
			}
		}
		if wrapped, ok := m.insert.Body[rest.Wrapper].(tree.Object); ok {
			tree.Merge(given, wrapped)
		}
		m.insert.Body[rest.Wrapper] = given
	}
	switch {
	case m.kind.Rules.IDFrom != "":
		given[m.kind.Rules.IDFrom] = cmp.Or(tree.Text(given[m.kind.Rules.IDFrom]), id)
	case rest.IDStyle == schema.IDInBody:
		tree.Set(given, rest.IDArg, id)
	case rest.IDStyle == schema.IDInFullName:
		given[rest.IDArg] = m.insert.Name() + "/" + lastSegment(id)
	case rest.IDStyle == schema.IDInWrapper:
		m.insert.Body[rest.IDArg] = cmp.Or(tree.Text(m.insert.Body[rest.IDArg]), id)
	case rest.IDStyle == schema.IDInQuery:
		m.insert.Query.Set(rest.IDArg, id)
	}
}

// existing returns what already has the resource's name. Where the server picks
// names, that can only be what the deployment made before.
func (m *managed) existing(made string) *object {
	draft, err := newCall(m.tx, &request{Request: m.insert, name: m.insert.Name()}).creator.namer.draft()
	if err != nil {
		return nil // creating it will say what is wrong
	}
	m.name = draft.Name
	if lastSegment(m.name) == draft.UID && made != "" {
		m.name = made
	}
	m.tx.seed(m.api, m.project)
	return read[object](m.tx, keyOf(m.api.Name, m.name))
}

func (m *managed) perform(req Request) (target *object, err error) {
	if req.Body, err = checkRequest(req); err != nil {
		return nil, err
	}
	mark := m.tx.store.Mark()
	c := newCall(m.tx, &request{Request: req, inner: true})
	if _, err = c.run(); err != nil {
		m.tx.store.Rollback(mark)
	}
	return c.finder.target, err
}

func (m *managed) create() error {
	o, err := m.perform(m.insert)
	if err != nil {
		return err
	}
	if o == nil || m.tx.store.Get(o.key()) == nil {
		return wire.Errorf(http.StatusBadRequest, "Its properties describe a request that creates nothing.")
	}
	m.name = o.Name
	return nil
}

func (m *managed) request(method, name string) Request {
	r := m.api.Route(method)
	req := Request{Match: &route.Match{Route: r, API: m.api, Segments: strings.Split(name, "/")}, Query: url.Values{}}
	if get := m.kind.Get.Template; len(r.Template) < len(get) {
		req.Segments = strings.Split(parentOf(name), "/")
		req.Query.Set(route.Variable(get[len(get)-1]), lastSegment(name))
	}
	return req
}

// update sends the properties that differ from those last applied. For a resource
// that is being acquired there are none, and only one that can be updated is.
func (m *managed) update(current *object, applied tree.Object) error {
	rest := m.kind.Resource.REST
	method, changed := cmp.Or(rest.Patch, rest.Put), m.changedFields(applied)
	if len(changed) == 0 || applied == nil && (method == "" || len(m.kind.Rules.MaskPaths) > 0) {
		return nil
	}
	if method == "" {
		return wire.Errorf(http.StatusBadRequest, "No method found to update field '%s'. Give the resource a new name to make it again.",
			changed[0])
	}
	body := tree.Clone(m.body)
	markRemoved(body, applied)
	if m.api.Codec.Fields(m.kind.Object).Find("fingerprint") != nil {
		body["fingerprint"] = current.Body["fingerprint"]
	}
	req, mask := m.request(method, current.Name), strings.Join(changed, ",")
	req.Body = body
	if req.Method.Query.Find("updateMask") != nil && (!m.api.Rules.KeepZeros || m.kind.Rules.NeedsMask) {
		req.Query.Set("updateMask", mask)
	}
	for _, f := range m.api.Codec.Fields(req.Method.Request) {
		if f.Type.Ref == m.kind.Object && req.Method.Request != m.kind.Object {
			req.Body = tree.Object{f.Name: body, "updateMask": mask}
		}
	}
	_, err := m.perform(req)
	return err
}

func (m *managed) changedFields(applied tree.Object) []string {
	fields := slices.Concat(tree.Keys(m.body), tree.Keys(applied))
	slices.Sort(fields)
	return slices.DeleteFunc(slices.Compact(fields), func(f string) bool { return f == "name" || tree.Same(m.body[f], applied[f]) })
}

// markRemoved sets to null what was applied before and is wanted no more.
func markRemoved(body, applied tree.Object) {
	for key, was := range applied {
		inner, isObject := body[key].(tree.Object)
		if before, wasObject := was.(tree.Object); isObject && wasObject {
			markRemoved(inner, before)
		} else if body[key] == nil {
			body[key] = nil
		}
	}
}

func (m *managed) delete(name string) error {
	method := m.kind.Resource.REST.Delete
	if method == "" || m.tx.store.Get(keyOf(m.api.Name, name)) == nil {
		return nil
	}
	_, err := m.perform(m.request(method, name))
	return err
}

// setPolicy replaces the resource's IAM policy.
func (m *managed) setPolicy(policy tree.Object) error {
	method := m.kind.Resource.REST.Collection + ".setIamPolicy"
	if m.api.Methods[method] == nil {
		return wire.Errorf(http.StatusBadRequest, "Its type does not support accessControl.")
	}
	req := m.request(method, m.name)
	req.Segments = append(req.Segments, req.Template[min(len(req.Segments), len(req.Template)):]...)
	req.Body = policy
	if m.api.Codec.Fields(req.Method.Request).Find("policy") != nil {
		req.Body = tree.Object{"policy": policy}
	}
	_, err := m.perform(req)
	return err
}
