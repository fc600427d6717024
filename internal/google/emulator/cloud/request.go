package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// request is a Request that has been checked. Its methods read it, and never the store.
type request struct {
	Request
	name  string // the path, with a known project number turned into its id
	inner bool   // made by another service, which needs the outcome at once
}

// checkRequest checks a request against its method, and returns its canonical body.
func checkRequest(req Request) (tree.Object, error) {
	if err := checkPath(req.Match); err != nil {
		return nil, err
	}
	respellQuery(req)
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

// respellQuery renames a parameter such as repository_id to repositoryId. The APIs that are
// made from protocol buffers take both, and their errors have a status.
func respellQuery(req Request) {
	if req.API.Rules.Errors == wire.Reasons {
		return
	}
	for _, name := range tree.Keys(req.Query) {
		if !strings.Contains(name, "_") || req.Method.Query.Find(name) != nil {
			continue
		}
		for _, f := range req.Method.Query {
			if strings.ToLower(f.Name) == strings.ReplaceAll(name, "_", "") {
				req.Query[f.Name] = req.Query[name]
				delete(req.Query, name)
			}
		}
	}
}

func checkQuery(req Request) error {
	common := []string{
		"alt", "prettyPrint", "fields", "key", "quotaUser", "userIp", "access_token", "oauth_token", "callback", "uploadType",
		"upload_protocol",
	}
	for _, name := range tree.Keys(req.Query) {
		f := req.Method.Query.Find(name)
		if f == nil && (strings.HasPrefix(name, "$") || slices.Contains(common, name) || slices.Contains(req.API.Rules.FormerQuery, name)) {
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

// flag reads a boolean that a method takes in its query or its request.
func (req *request) flag(name string) bool {
	return req.Query.Get(name) == "true" || req.Body[name] == true
}

// behaviour names the routine that the rules give the method, if any.
func (req *request) behaviour() string {
	if req.Kind == nil || req.Kind.Rules.Methods[req.Short] == nil {
		return ""
	}
	return req.Kind.Rules.Methods[req.Short].Behaviour
}

func (req *request) requestID() string {
	if req.Kind != nil && req.Method.Request == req.Kind.Object {
		return req.Query.Get("requestId")
	}
	return cmp.Or(req.Query.Get("requestId"), tree.Text(req.Body["requestId"]))
}

func (req *request) unimplemented() error { return wire.Unimplemented("the method " + req.ID()) }

// checkPreconditions takes a field that is absent, as all are before a create, for zero.
func (req *request) checkPreconditions(body tree.Object) error {
	for parameter, field := range req.API.Rules.Preconditions {
		if req.Query.Has(parameter) && req.Query.Get(parameter) != cmp.Or(tree.Text(body[field]), "0") {
			return stale(req.API, field)
		}
	}
	return nil
}

// itemsField finds the field of a list's reply that holds the items.
func (req *request) itemsField() (found *schema.Field) {
	fields := req.API.Codec.Fields(req.Response)
	for i, f := range fields {
		if f.Type.Kind != schema.List || f.Type.Elem == nil || f.Type.Elem.Kind != schema.Struct {
			continue
		}
		if found == nil || f.Name == "items" || f.Name == req.Word() || req.Kind != nil && f.Type.Elem.Ref == req.Kind.Object {
			found = &fields[i]
		}
	}
	return found
}

// writeTarget returns the name of what is updated or deleted, which a few APIs take as a
// parameter on the collection's URL.
func (req *request) writeTarget() (string, error) {
	get := req.Kind.Get.Template
	if len(req.Template) >= len(get) {
		return req.ownName(), nil
	}
	parameter := route.Variable(get[len(get)-1])
	if req.Method.Query.Find(parameter) == nil {
		return "", req.unimplemented()
	}
	if req.Query.Get(parameter) == "" {
		return "", wire.Missing(parameter)
	}
	return req.name + "/" + route.Segment(req.Query.Get(parameter)), nil
}

// ownName returns the call's path without the word of a method, such as /resize.
func (req *request) ownName() string {
	segments := strings.Split(req.name, "/")
	if own := fillFrom(req.Kind.Get.Template, req.Template, segments); own != nil {
		return strings.Join(own, "/")
	}
	extra := max(0, len(req.Template)-len(req.Kind.Get.Template))
	return strings.Join(segments[:max(0, len(segments)-extra)], "/")
}

// sentResource finds the resource in an update's request, which may wrap it.
func (req *request) sentResource() (tree.Object, bool) {
	if req.Method.Request == req.Kind.Object {
		return req.Body, true
	}
	for _, f := range req.API.Codec.Fields(req.Method.Request) {
		if f.Type.Ref == req.Kind.Object {
			sent, _ := req.Body[f.Name].(tree.Object)
			return tree.Clone(sent), true
		}
	}
	return nil, false
}

// fillFrom fills in a template from a path of another shape, as a few methods lack a
// word such as global. It is nil unless the two have the same variables.
func fillFrom(template, other, segments []string) []string {
	filled := slices.Clone(template)
	for i, s := range template {
		if !route.IsVariable(s) {
			continue
		}
		at := slices.Index(other, s)
		if at < 0 || len(other) != len(segments) {
			return nil
		}
		filled[i] = segments[at]
	}
	return filled
}
