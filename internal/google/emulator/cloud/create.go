package cloud

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

const ownID = "$id" // the placeholder of a resource's id in schema.REST

func (c *call) create() (tree.Object, error) {
	o, err := c.draft()
	if err != nil {
		return nil, err
	}
	return c.insert(o)
}

// draft names the resource that a create asks for.
func (c *call) draft() (*object, error) {
	rest := c.Kind.Resource.REST
	if err := c.checkCreateParameters(); err != nil {
		return nil, err
	}
	sent := c.Body
	if rest.Wrapper != "" {
		if sent, _ = c.Body[rest.Wrapper].(tree.Object); sent == nil {
			sent = tree.Object{}
		}
	}
	if err := c.checkExclusive(sent); err != nil {
		return nil, err
	}
	o := newObject(c.API, c.Kind, "", c.writable(sent, false))
	o.Project = c.projectID(cmp.Or(projectOf(c.name), c.Query.Get("project")))
	id, err := c.chooseID(o, sent)
	if err != nil {
		return nil, err
	}
	if o.Name, err = c.selfName(id, sent); err != nil {
		return nil, err
	}
	o.Name = qualified(o.Name, tree.Text(sent[c.Kind.Rules.Qualifier]))
	o.Project = cmp.Or(o.Project, projectOf(o.Name))
	if !strings.HasPrefix(o.Name+"/", c.name+"/") {
		o.Home = c.name
	}
	c.setName(o, id)
	return o, nil
}

func (c *call) insert(o *object) (tree.Object, error) {
	if err := c.admit(o); err != nil {
		return nil, err
	}
	reply, err := c.commit(creating, o, nil)
	if err == nil && c.Response == c.Kind.Object {
		shown := *o
		shown.Body = reply
		c.requestScope(&shown).assign(c.Kind.Rules.CreateReply, overwrite)
	}
	return reply, err
}

// admit completes a new resource, if its name is free and its parents exist.
func (c *call) admit(o *object) error {
	c.target = o
	if err := c.checkParents(o.Name); err != nil {
		return err
	}
	if c.store.Get(o.key()) != nil {
		return wire.Errorf(http.StatusConflict, "The resource '%s' already exists", o.Name)
	}
	for _, path := range c.Kind.Rules.Dropped {
		tree.Set(o.Body, path, nil)
	}
	c.requestScope(o).assign(c.Kind.Rules.Initial, fillVacant)
	return c.complete(o, nil)
}

func (c *call) checkCreateParameters() error {
	for _, f := range c.Method.Query {
		if f.Flags.Has(schema.Required) && c.Query.Get(f.Name) == "" && f.Name != "requestId" {
			return wire.Missing(f.Name)
		}
	}
	rest := c.Kind.Resource.REST
	if f := c.API.Codec.Fields(c.Method.Request).Find(rest.Wrapper); f != nil && f.Flags.Has(schema.Required) && c.Body[f.Name] == nil {
		return wire.Missing(f.Name)
	}
	return nil
}

func (c *call) chooseID(o *object, sent tree.Object) (string, error) {
	rest, r := c.Kind.Resource.REST, c.Kind.Rules
	style, field := rest.IDStyle, cmp.Or(rest.Renamed[rest.IDArg], rest.IDArg)
	if r.IDFrom != "" && sent[r.IDFrom] != nil || r.IDFrom != "" && style != schema.IDInQuery {
		style, field = schema.IDInBody, r.IDFrom
	}
	id, field, err := c.sentID(style, field, sent)
	if err != nil {
		return "", err
	}
	if id == "" {
		return cmp.Or(c.scope(o).text(r.ID), o.UID), nil
	}
	var stated string
	if f := c.Kind.Resource.Args.Find(rest.IDArg); f != nil && style == rest.IDStyle && style != schema.IDInFullName {
		stated = f.Type.Pattern
	}
	if err := c.API.Codec.CheckPattern(field, cmp.Or(r.Pattern, stated, c.API.Rules.Pattern, `[^\x00-\x1f]+`), id); err != nil {
		return "", err
	}
	if strings.Contains(r.ID, "{sent") {
		s := c.scope(o)
		s.extra["sent"] = id
		id = s.text(r.ID)
	}
	return id, nil
}

// sentID returns the id that the client chose and where. It is empty if the server is to choose.
func (c *call) sentID(style schema.IDStyle, field string, sent tree.Object) (id, where string, err error) {
	switch style {
	case schema.IDInPath:
		return c.bindCreatePath()[ownID], "name", nil
	case schema.IDInQuery:
		return c.Query.Get(field), field, nil
	case schema.IDInWrapper:
		id, where = tree.Text(tree.Get(c.Body, field)), field
	case schema.IDInBody:
		id, where = tree.Text(tree.Get(sent, field)), "resource."+field
	case schema.IDInFullName:
		full := c.canonical(tree.Text(sent[field]))
		id, where = lastSegment(full), "resource."+field
		if want, _ := c.selfName(id, sent); full != "" && full != want {
			return "", "", wire.Invalid(where, sent[field], "Must be a full resource name, such as "+want+".")
		}
	default:
		return "", "", nil
	}
	if id == "" {
		return "", "", wire.Missing(where)
	}
	return id, where, nil
}

// template returns a path of schema.REST from the version on, given the route that it mirrors.
func template(path string, mirrors *route.Route) []string {
	path, _ = route.CutVerb(path)
	segments := strings.Split(path, "/")
	return segments[max(0, len(segments)-len(mirrors.Template)):]
}

func (c *call) bindCreatePath() map[string]string {
	bound, actual := map[string]string{}, strings.Split(c.name, "/")
	for i, s := range template(c.Kind.Resource.REST.CreatePath, c.Route) {
		if route.IsVariable(s) && i < len(actual) {
			bound[route.Variable(s)] = actual[i]
		}
	}
	return bound
}

// selfName fills in the path of get: from the create's own path, else from its request.
func (c *call) selfName(id string, sent tree.Object) (string, error) {
	bound := c.bindCreatePath()
	bound[ownID] = route.Segment(id)
	segments := template(c.Kind.Resource.REST.SelfPath, c.Kind.Get)
	for i, s := range segments {
		if name := route.Variable(s); route.IsVariable(s) {
			segments[i] = cmp.Or(bound[name], route.Segment(cmp.Or(c.Query.Get(name), tree.Text(sent[name]))))
			if segments[i] == "" {
				return "", wire.Missing(name)
			}
		}
	}
	return strings.Join(segments, "/"), nil
}

// setName writes a resource's identity into its body: in the newer APIs, whose
// URLs are made of full names, that is the full name.
func (c *call) setName(o *object, id string) {
	rest := c.Kind.Resource.REST
	short := c.Kind.Rules.IDFrom == "name" || rest.IDStyle == schema.IDInBody && rest.IDArg == "name"
	if short || c.API.Codec.Fields(c.Kind.Object).Find("name") == nil || !strings.Contains(c.Kind.Get.Path, "{+") || strings.Contains(rest.IDField, ".") {
		if field := cmp.Or(c.Kind.Rules.IDFrom, rest.IDField); field != "" {
			tree.Set(o.Body, field, id)
		}
		return
	}
	o.Body["name"] = o.Name
	if c.API.Rules.ProjectName {
		o.Body["name"] = withProject(o.Name, c.number)
	}
	if rest.IDField != "" && rest.IDField != "name" {
		tree.Set(o.Body, rest.IDField, id)
	}
}
