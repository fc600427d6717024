package google

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// request starts a call of any method on the object. Each method has its own path,
// which need not be the one that reads it.
func (k *kind) request(m *schema.Method, at address, inputs value.Object) (transport.Request, error) {
	own, get := flatPath(m), flatPath(k.api.Methods[k.rest.Get])
	self, named := resname.ParseTemplate(k.rest.SelfPath), address{}
	for i := range min(len(self), len(get)) {
		named[get[i].Var] = at[self[i].Var]
	}
	vars := address{}
	for i, part := range own {
		vars[part.Var] = named[part.Var]
		// A twin collection, as a manager's instance group is in, has the id in the same place.
		if i > 0 && i < len(self) && self[i].Var != "" && (own[i-1].Literal == self[i-1].Literal || self[i].Var == ownID && vars[part.Var] == "") {
			vars[part.Var] = at[self[i].Var]
		}
	}
	segments, ok := own.Fill(vars)
	if !ok {
		return transport.Request{}, fmt.Errorf("the path %s cannot be made from the name %s", own, k.relative(at))
	}
	req := k.newRequest(m, segments, inputs)
	qualifiers := k.qualifiers(at)
	for _, param := range m.Query {
		if text := cmp.Or(named[param.Name], qualifiers.Get(param.Name)); text != "" && !own.Has(param.Name) {
			req.Query.Set(param.Name, text)
		}
	}
	return req, nil
}

// newRequest starts a call with the arguments that the method takes as query parameters.
func (k *kind) newRequest(m *schema.Method, segments []string, inputs value.Object) transport.Request {
	req := transport.Request{Verb: m.Verb, URL: k.api.RootURL + k.api.ServicePath + resname.Join(segments), Query: url.Values{}, APIVersion: m.APIVersion}
	req.Host = k.regionalHost(segments)
	for _, arg := range k.args {
		param := m.Query.Find(k.wireName(arg.Name))
		if param == nil || arg.Name == requestID {
			continue
		}
		setQuery(req.Query, param.Name, inputs[arg.Name])
	}
	for name, fallback := range k.rules.Defaults {
		param := m.Query.Find(k.wireName(name))
		if param != nil && !req.Query.Has(param.Name) && (param.Type.Enum == nil || slices.Contains(param.Type.Enum, fallback)) {
			req.Query.Set(param.Name, fallback)
		}
	}
	return req
}

// regionalHost returns the host that serves a path's region, where the API's own does not.
func (k *kind) regionalHost(segments []string) string {
	i := slices.Index(segments, "locations")
	if k.rules.RegionalHost == "" || i < 0 || i+1 == len(segments) || segments[i+1] == "global" || !k.matches(rfc1035, segments[i+1]) {
		return ""
	}
	region := segments[i+1]
	if k.matches(`.*\d-[a-z]`, region) { // a zone
		region = region[:len(region)-2]
	}
	return strings.ReplaceAll(k.rules.RegionalHost, "{region}", region) + ".googleapis.com"
}

func setQuery(query url.Values, name string, v value.Value) {
	if v.Kind() != value.KindList && !v.IsNull() {
		query.Set(name, v.Text())
	}
	for _, item := range v.Items() {
		query.Add(name, item.Text())
	}
}

// takesRequestID reports whether the service can tell a repeat of the call from a new one.
func (k *kind) takesRequestID(m *schema.Method) bool {
	return m.Query.Find(requestID) != nil || m.Request != k.object && k.fields(m.Request).Find(requestID) != nil
}

func (k *kind) withRequestID(req transport.Request, m *schema.Method, id string) transport.Request {
	if m.Query.Find(requestID) != nil {
		req.Query.Set(requestID, id)
	} else if k.takesRequestID(m) {
		req.Body = req.Body.With(value.Keys(requestID), value.String(id))
	}
	return req
}
