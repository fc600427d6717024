package cloud

import (
	"cmp"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// namer works out the id and the name of a new resource.
type namer struct {
	tx        *tx
	req       *request
	validator *validator
}

// draft names the resource that a create asks for.
func (n *namer) draft() (*object, error) {
	rest := n.req.Kind.Resource.REST
	if err := n.checkCreateParameters(); err != nil {
		return nil, err
	}
	sent := n.req.Body
	if rest.Wrapper != "" {
		sent, _ = n.req.Body[rest.Wrapper].(tree.Object)
		if sent == nil {
			sent = tree.Object{}
		}
	}
	if err := n.validator.checkExclusive(sent); err != nil {
		return nil, err
	}
	o := newObject(n.req.API, n.req.Kind, "", n.validator.writable(sent, false))
	o.Project = n.tx.projectID(cmp.Or(projectOf(n.req.name), n.req.Query.Get("project")))
	id, err := n.chooseID(o, sent)
	if err != nil {
		return nil, err
	}
	if o.Name, err = n.selfName(id, sent); err != nil {
		return nil, err
	}
	o.Name = qualified(o.Name, tree.Text(sent[n.req.Kind.Rules.Qualifier]))
	o.Project = cmp.Or(o.Project, projectOf(o.Name))
	if !strings.HasPrefix(o.Name+"/", n.req.name+"/") {
		o.Home = n.req.name
	}
	n.setName(o, id)
	return o, nil
}

func (n *namer) checkCreateParameters() error {
	for _, f := range n.req.Method.Query {
		if f.Flags.Has(schema.Required) && n.req.Query.Get(f.Name) == "" && f.Name != "requestId" {
			return wire.Missing(f.Name)
		}
	}
	rest := n.req.Kind.Resource.REST
	if f := n.req.API.Codec.Fields(n.req.Method.Request).Find(rest.Wrapper); f != nil && f.Flags.Has(schema.Required) &&
		n.req.Body[f.Name] == nil {
		return wire.Missing(f.Name)
	}
	return nil
}

func (n *namer) chooseID(o *object, sent tree.Object) (string, error) {
	rest, r := n.req.Kind.Resource.REST, n.req.Kind.Rules
	style, field := rest.IDStyle, cmp.Or(rest.Renamed[rest.IDArg], rest.IDArg)
	if r.IDFrom != "" && (sent[r.IDFrom] != nil || style != schema.IDInQuery) {
		style, field = schema.IDInBody, r.IDFrom
	}
	id, field, err := n.sentID(style, field, sent)
	if err != nil {
		return "", err
	}
	if id == "" {
		return cmp.Or(n.tx.scope(o).text(r.ID), o.UID), nil
	}
	var stated string
	if f := n.req.Kind.Resource.Args.Find(rest.IDArg); f != nil && style == rest.IDStyle && style != schema.IDInFullName {
		stated = f.Type.Pattern
	}
	if err := n.req.API.Codec.CheckPattern(field, cmp.Or(r.Pattern, stated, n.req.API.Rules.Pattern, `[^\x00-\x1f]+`), id); err != nil {
		return "", err
	}
	if strings.Contains(r.ID, "{sent") {
		s := n.tx.scope(o)
		s.extra["sent"] = id
		id = s.text(r.ID)
	}
	return id, nil
}

// sentID returns the id that the client chose and where. It is empty if the server is to choose.
func (n *namer) sentID(style schema.IDStyle, field string, sent tree.Object) (id, where string, err error) {
	switch style {
	case schema.IDInPath:
		return n.bindCreatePath()[ownID], "name", nil
	case schema.IDInQuery:
		return n.req.Query.Get(field), field, nil
	case schema.IDInWrapper:
		id, where = tree.Text(tree.Get(n.req.Body, field)), field
	case schema.IDInBody:
		id, where = tree.Text(tree.Get(sent, field)), "resource."+field
	case schema.IDInFullName:
		full := n.tx.canonical(tree.Text(sent[field]))
		id, where = lastSegment(full), "resource."+field
		if want, _ := n.selfName(id, sent); full != "" && full != want {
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

func (n *namer) bindCreatePath() map[string]string {
	bound, actual := map[string]string{}, strings.Split(n.req.name, "/")
	for i, s := range template(n.req.Kind.Resource.REST.CreatePath, n.req.Route) {
		if route.IsVariable(s) && i < len(actual) {
			bound[route.Variable(s)] = actual[i]
		}
	}
	return bound
}

// selfName fills in the path of get: from the create's own path, else from its request.
func (n *namer) selfName(id string, sent tree.Object) (string, error) {
	bound := n.bindCreatePath()
	bound[ownID] = route.Segment(id)
	segments := template(n.req.Kind.Resource.REST.SelfPath, n.req.Kind.Get)
	for i, s := range segments {
		if name := route.Variable(s); route.IsVariable(s) {
			segments[i] = cmp.Or(bound[name], route.Segment(cmp.Or(n.req.Query.Get(name), tree.Text(sent[name]))))
			if segments[i] == "" {
				return "", wire.Missing(name)
			}
		}
	}
	return strings.Join(segments, "/"), nil
}

// setName writes a resource's identity into its body: in the newer APIs, whose
// URLs are made of full names, that is the full name.
func (n *namer) setName(o *object, id string) {
	rest := n.req.Kind.Resource.REST
	short := n.req.Kind.Rules.IDFrom == "name" || rest.IDStyle == schema.IDInBody && rest.IDArg == "name"
	usesFullNames := n.req.API.Codec.Fields(n.req.Kind.Object).Find("name") != nil && strings.Contains(n.req.Kind.Get.Path, "{+")
	if short || !usesFullNames || strings.Contains(rest.IDField, ".") {
		if field := cmp.Or(n.req.Kind.Rules.IDFrom, rest.IDField); field != "" {
			tree.Set(o.Body, field, id)
		}
		return
	}
	o.Body["name"] = o.Name
	if n.req.API.Rules.ProjectName {
		o.Body["name"] = withProject(o.Name, n.tx.number)
	}
	if rest.IDField != "" && rest.IDField != "name" {
		tree.Set(o.Body, rest.IDField, id)
	}
}

const ownID = "$id" // the placeholder of a resource's id in schema.REST

// template returns a path of schema.REST from the version on, given the route that it mirrors.
func template(path string, mirrors *route.Route) []string {
	path, _ = route.CutVerb(path)
	segments := strings.Split(path, "/")
	return segments[max(0, len(segments)-len(mirrors.Template)):]
}
