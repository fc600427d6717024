package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Requests builds a type's calls. It sends none.
type Requests struct {
	api   *schema.API
	rest  *schema.REST
	rules *quirks.Rules
	shape *Shape
	names *Names
}

// dnsLabel is what can be a part of a host's name.
const dnsLabel = `[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?`

// ErrNoList is the cause when a type has no list method that Purlin can call.
var ErrNoList = errors.New("the API cannot list resources of this type")

// CreateRequest builds the call that makes an object. A stamp, if given, becomes a label to know it by.
func (q *Requests) CreateRequest(at Address, inputs value.Object, stamp string) (transport.Request, error) {
	m := q.api.Methods[q.rest.Create]
	inputs = q.WithoutLate(inputs)
	segments, ok := q.names.createPath().Fill(at)
	if !ok {
		return transport.Request{}, fmt.Errorf("the inputs do not fill the path %s", q.names.createPath())
	}
	req := q.newRequest(m, segments, inputs)
	q.maskFirstWrite(req, inputs)
	for _, suffix := range q.rules.Conventions.RepeatSuffixes {
		for variable, text := range at {
			repeat := variable + suffix
			if m.Query.Find(repeat) != nil && !req.Query.Has(repeat) && q.shape.Args.Find(repeat) == nil {
				req.Query.Set(repeat, text)
			}
			if q.shape.InBody(repeat) && inputs[repeat].IsNull() && m.PathParams.Find(repeat) != nil {
				inputs = inputs.With(value.Keys(repeat), value.String(text))
			}
		}
	}
	idInPathAndBody := q.rest.IDStyle == schema.IDInPath && q.shape.InBody(q.names.IDPath.Top())
	if q.rest.IDStyle == schema.IDInFullName || idInPathAndBody {
		name, _ := q.names.NameAt(at)
		inputs = inputs.With(q.names.IDPath, value.String(strings.Join(name.Segments, "/")))
	}
	if stamp != "" {
		inputs = inputs.With(StampPath(), value.String(stamp))
	}
	if m.Request != "" {
		req.Body = q.createBody(m, inputs).Value()
	}
	return req, nil
}

func (q *Requests) createBody(m *schema.Method, inputs value.Object) value.Object {
	resource, request := value.Object{}, value.Object{}
	for name, v := range inputs {
		if q.shape.InBody(name) {
			resource[name] = v
		}
		f := q.shape.Fields(m.Request).Find(q.names.wireName(name))
		if f == nil || name == RequestID || f.Flags.Has(schema.OutputOnly) {
			continue
		}
		// A part of the path goes in the body as well only if the body requires it.
		wanted := f.Flags.Has(schema.Required) || !q.names.Self.Has(name)
		if q.rest.Wrapper != "" || !q.shape.InBody(name) && wanted {
			request[f.Name] = v
		}
	}
	if q.rest.Wrapper != "" {
		request[q.rest.Wrapper] = resource.Value()
	} else {
		maps.Copy(request, resource)
	}
	return request
}

// GetRequest returns the call that reads all of an object.
func (q *Requests) GetRequest(at Address) (transport.Request, error) {
	m := q.api.Methods[q.rest.Get]
	req, err := q.Request(m, at, nil)
	req.Reads = true
	view := m.Query.Find("view")
	if err != nil || view == nil {
		return req, err
	}
	for _, name := range view.Type.Enum { // the default view may leave fields out
		if hasSuffixAmong("_"+name, "_", q.rules.Conventions.FullViews) {
			req.Query.Set(view.Name, name)
			break
		}
	}
	return req, nil
}

// Request starts a call of any method on the object. Each method has its own path,
// which need not be the one that reads it.
func (q *Requests) Request(m *schema.Method, at Address, inputs value.Object) (transport.Request, error) {
	own, get := flatPath(m), flatPath(q.api.Methods[q.rest.Get])
	self, named := resname.ParseTemplate(q.rest.SelfPath), Address{}
	for i := range min(len(self), len(get)) {
		named[get[i].Var] = at[self[i].Var]
	}
	vars := Address{}
	for i, part := range own {
		vars[part.Var] = named[part.Var]
		if i == 0 || i >= len(self) || self[i].Var == "" {
			continue
		}
		// A method of a twin collection has the id in the same place: instanceGroups/x for instanceGroupManagers/x.
		isTwin := self[i].Var == OwnID && vars[part.Var] == ""
		if own[i-1].Literal == self[i-1].Literal || isTwin {
			vars[part.Var] = at[self[i].Var]
		}
	}
	segments, ok := own.Fill(vars)
	if !ok {
		return transport.Request{}, fmt.Errorf("the path %s cannot be made from the name %s", own, q.names.Relative(at))
	}
	req := q.newRequest(m, segments, inputs)
	qualifiers := q.names.qualifiers(at)
	for _, param := range m.Query {
		if text := cmp.Or(named[param.Name], qualifiers.Get(param.Name)); text != "" && !own.Has(param.Name) {
			req.Query.Set(param.Name, text)
		}
	}
	return req, nil
}

// newRequest starts a call with the arguments that the method takes as query parameters.
func (q *Requests) newRequest(m *schema.Method, segments []string, inputs value.Object) transport.Request {
	req := transport.Request{Verb: m.Verb, URL: q.api.RootURL + q.api.ServicePath + resname.Join(segments), Query: url.Values{},
		APIVersion: m.APIVersion}
	req.Host = RegionalHost(q.rules, segments)
	for _, arg := range q.shape.Args {
		param := m.Query.Find(q.names.wireName(arg.Name))
		if param == nil || arg.Name == RequestID {
			continue
		}
		setQuery(req.Query, param.Name, inputs[arg.Name])
	}
	for name, fallback := range q.rules.Defaults {
		param := m.Query.Find(q.names.wireName(name))
		if param != nil && !req.Query.Has(param.Name) && (param.Type.Enum == nil || slices.Contains(param.Type.Enum, fallback)) {
			req.Query.Set(param.Name, fallback)
		}
	}
	return req
}

func setQuery(query url.Values, name string, v value.Value) {
	if v.Kind() != value.KindList && !v.IsNull() {
		query.Set(name, v.Text())
	}
	for _, item := range v.Items() {
		query.Add(name, item.Text())
	}
}

// TakesRequestID reports whether the service can tell a repeat of the call from a new one.
func (q *Requests) TakesRequestID(m *schema.Method) bool {
	return m.Query.Find(RequestID) != nil || m.Request != q.shape.Object && q.shape.Fields(m.Request).Find(RequestID) != nil
}

// WithRequestID adds a request id to a call, if its method takes one.
func (q *Requests) WithRequestID(req transport.Request, m *schema.Method, id string) transport.Request {
	if m.Query.Find(RequestID) != nil {
		req.Query.Set(RequestID, id)
	} else if q.TakesRequestID(m) {
		req.Body = req.Body.With(value.Keys(RequestID), value.String(id))
	}
	return req
}

// copied returns the part of a read that a write sends back.
func (q *Requests) copied(read, inputs value.Object) value.Object {
	live := q.shape.prune(read.Value(), schema.Type{Kind: schema.Struct, Ref: q.shape.Object}, noRequest)
	for _, pattern := range q.rules.Update.Omit {
		for _, path := range slices.Backward(live.Expand(pattern)) {
			if inputs.At(path).IsNull() {
				live = live.With(path, value.Value{})
			}
		}
	}
	return live.Fields()
}

// ListRequest returns the call that lists an object's collection, and the field of its reply that holds the objects.
func (q *Requests) ListRequest(at Address, inputs value.Object) (req transport.Request, holder string, err error) {
	m := q.api.Methods[q.rest.List]
	if m == nil {
		return req, "", ErrNoList
	}
	i := slices.IndexFunc(q.shape.Fields(m.Response), func(f schema.Field) bool {
		return f.Type.Kind == schema.List && f.Type.Elem.Ref == q.shape.Object
	})
	req, err = q.Request(m, at, inputs)
	if i < 0 || err != nil {
		return req, "", ErrNoList
	}
	req.Reads = true
	return req, q.shape.Fields(m.Response)[i].Name, nil
}

// WithoutLate returns the inputs that the create itself sends.
func (q *Requests) WithoutLate(inputs value.Object) value.Object {
	for _, pattern := range q.rules.Late {
		for _, path := range slices.Backward(inputs.Value().Expand(pattern)) {
			inputs = inputs.With(path, value.Value{})
		}
	}
	return inputs
}

// OperationName returns the name to poll an operation by, relative to the API's
// root. It never holds a host, so no link can lead a call elsewhere.
func (q *Requests) OperationName(m *schema.Method, req transport.Request, operation value.Value) (string, error) {
	name, called := operation.Get("name").Text(), strings.TrimPrefix(req.URL, q.names.Root)
	segments := strings.Split(name, "/")
	switch {
	case m.Operation == schema.DNS && !operation.Get("id").IsZero():
		if m.Response != q.shape.Object {
			called += "/operations"
		}
		return called + "/" + resname.Join([]string{operation.Get("id").Text()}), nil
	case name == "":
		return "", &transport.ReplyError{Call: req.Verb + " " + req.URL, Err: errors.New("it is an unfinished operation with no name")}
	case m.Operation == schema.LongRunning && slices.Contains(segments, "operations"):
		return resname.Join(segments), nil
	case m.Operation == schema.LongRunning:
		return "operations/" + resname.Join(segments), nil
	}
	link := strings.Split(operation.Get("selfLink").Text(), "/")
	if m.Operation == schema.Container && strings.Contains(called, "/locations/") {
		link = nil // it has the old form, with zones
	}
	start := slices.IndexFunc(link, func(s string) bool { return resname.IsRoot(s) || s == "locations" })
	if start >= 0 && slices.Contains(link[start:], "operations") {
		return resname.Join(link[start:]), nil
	}
	return ScopeOf(called) + "/operations/" + resname.Join([]string{name}), nil
}

// ScopeOf returns the project and the place that a relative path starts with.
func ScopeOf(path string) string {
	segments := strings.Split(path, "/")
	length := min(2, len(segments))
	if len(segments) > 2 && segments[2] == "global" {
		length = 3
	} else if len(segments) > 3 && resname.IsScope(segments[2]) {
		length = 4
	}
	return strings.Join(segments[:length], "/")
}

// pollRoot returns the URL that the names of operations follow. A few APIs keep
// theirs under an older version.
func (q *Requests) pollRoot() string {
	if m := q.api.Methods["operations.get"]; m != nil {
		if version, ok := strings.CutSuffix(m.Path, "{+name}"); ok && strings.Count(version, "/") == 1 {
			return q.api.RootURL + q.api.ServicePath + version
		}
	}
	return q.names.Root
}

// PollRequest returns the call that reads an operation of a method.
func (q *Requests) PollRequest(m *schema.Method, name string) transport.Request {
	return transport.Request{Verb: http.MethodGet, URL: q.pollRoot() + name, APIVersion: m.APIVersion,
		Host: RegionalHost(q.rules, strings.Split(name, "/"))}
}
