package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/google"
	"github.com/purlin-iac/purlin/internal/provider/google/resname"
	"github.com/purlin-iac/purlin/internal/provider/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// kind is a type under one configuration.
type kind struct {
	host     google.Host
	api      *schema.API
	resource *schema.Resource
	rest     *schema.REST
	service  string           // compute
	version  string           // what precedes a relative name in a path: v1/
	self     resname.Template // the relative name
}

func newKind(host google.Host, api *schema.API, resource *schema.Resource) *kind {
	name, _, _ := strings.Cut(strings.TrimPrefix(api.RootURL, "https://"), "/")
	k := &kind{host: host, api: api, resource: resource, rest: resource.REST, service: resname.Service(name, api.Name)}
	k.version, k.self = resname.ParseTemplate(k.rest.SelfPath).Split()
	return k
}

func (k *kind) url(path string) string { return k.api.RootURL + k.api.ServicePath + k.version + path }

// request starts a call of a method on a name. The method's path may stop short
// of the name, or go on from it with fixed words.
func (k *kind) request(method string, name resname.Name) transport.Request {
	m := k.api.Methods[method]
	path, verb := cmp.Or(m.FlatPath, m.Path), ""
	if colon := strings.LastIndexByte(path, ':'); colon > strings.LastIndexByte(path, '/') && !strings.Contains(k.rest.SelfPath, ":") {
		path, verb = path[:colon], path[colon:]
	}
	_, own := resname.ParseTemplate(path).Split()
	segments := slices.Clone(name.Segments[:len(name.Segments)-max(0, len(k.self)-len(own))])
	for _, part := range own[min(len(own), len(k.self)):] {
		segments = append(segments, part.Literal)
	}
	return transport.Request{Verb: m.Verb, URL: k.url(resname.Join(segments) + verb), Query: url.Values{}, APIVersion: m.APIVersion}
}

// fetch sends a call that changes nothing. The reply is nil if there is no such thing.
func (k *kind) fetch(ctx context.Context, req transport.Request) (value.Object, error) {
	req.Reads = true
	reply, err := k.host.Client().Retry(ctx, req, k.host.Retrying(nil))
	if transport.Code(err) == http.StatusNotFound {
		return nil, nil
	} else if err != nil {
		return nil, google.Advise(err)
	}
	return reply.Fields().Clone(), nil
}

func (k *kind) get(ctx context.Context, name resname.Name) (value.Object, error) {
	return k.fetch(ctx, k.request(k.rest.Get, name))
}

// attempt is the calls of one mutation.
type attempt struct {
	*kind
	mutation provider.Mutation
	backoff  *transport.Backoff
	// unsure is set while a call may have taken effect unseen.
	unsure bool
}

func (k *kind) begin(m provider.Mutation) *attempt {
	status := func(text string) { m.Tracker.Status(google.Scrub(m, text)) }
	return &attempt{kind: k, mutation: m, backoff: k.host.Retrying(status), unsure: len(m.Progress) > 0}
}

// save puts progress on disk. After its failure the outcome stays open.
func (a *attempt) save(ctx context.Context, progress value.Object) error {
	err := a.mutation.Tracker.Save(ctx, progress)
	a.unsure = a.unsure || err != nil
	return err
}

// send makes a write once.
func (a *attempt) send(ctx context.Context, req transport.Request) (value.Value, error) {
	reply, err := a.host.Client().Do(ctx, req)
	a.unsure = a.unsure || transport.Unsure(err)
	return reply, err
}

// repeat makes a write that is safe to repeat, until it is answered.
func (a *attempt) repeat(ctx context.Context, req transport.Request) (value.Value, error) {
	for {
		reply, err := a.send(ctx, req)
		if !transport.Transient(err) && !transport.Stale(err) || transport.Code(err) == http.StatusPreconditionFailed {
			return reply, err
		}
		if err := a.backoff.After(ctx, err); err != nil {
			return reply, err
		}
	}
}

// conclude turns an error into the engine's terms. The outcome stays open while
// a call is in doubt and the service has not refused a later one.
func (a *attempt) conclude(err error) error {
	if err == nil {
		return nil
	}
	_, taken := errors.AsType[*provider.ExistsError](err)
	_, refused := errors.AsType[refusal](err)
	code := transport.Code(err)
	known := !a.unsure || taken || refused || code/100 == 4 && !transport.Transient(err) && code != http.StatusUnauthorized
	if err = google.Advise(err); google.Scrub(a.mutation, err.Error()) != err.Error() {
		err = errors.New(google.Scrub(a.mutation, err.Error()))
	}
	if known {
		return provider.Failed(err, nil)
	}
	return err
}

// refusal is an error that settles a mutation, whatever went before it.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// settled turns the result of a repeated mutation into Recover's. After a known
// failure things are as they were, and the next plan shows what is left to do.
func settled(m provider.Mutation, object provider.Object, err error) (*provider.Object, error) {
	if _, known := errors.AsType[*provider.Failure](err); known {
		return m.Old, nil
	}
	if err != nil || m.New == nil {
		return nil, err
	}
	return &object, nil
}

// redo is Recover for a lifecycle whose mutations go on from their saved progress.
func redo(ctx context.Context, p provider.Provider, m provider.Mutation) (*provider.Object, error) {
	var object provider.Object
	var err error
	switch {
	case len(m.Progress) == 0: // each call is saved before it is sent
		return m.Old, nil
	case m.Old == nil:
		object, err = p.Create(ctx, m)
	case m.New == nil:
		err = p.Delete(ctx, m)
	default:
		object, err = p.Update(ctx, m)
	}
	return settled(m, object, err)
}

// sending is the progress of a call that needs no more than to be repeated.
func sending() value.Object { return value.Object{"sending": value.Bool(true)} }

// mayBeEarly reports whether a read in a preview failed for want of something
// that the same plan may supply: the project, the API or the right.
func mayBeEarly(err error) bool {
	return transport.Code(err) == http.StatusForbidden || transport.Code(err) == http.StatusBadRequest
}

func texts(list value.Value) (out []string) {
	for _, item := range list.Items() {
		out = append(out, item.Text())
	}
	return out
}

func textList(items []string) value.Value {
	list := make([]value.Value, len(items))
	for i, item := range items {
		list[i] = value.String(item)
	}
	return value.List(list...)
}

// over returns base with those fields of more that it lacks.
func over(base, more value.Object) value.Object {
	out := base.Clone()
	for name, v := range more {
		if out[name].IsNull() {
			out[name] = v
		}
	}
	return out
}

func without(object value.Object, names ...string) value.Object {
	out := object.Clone()
	for _, name := range names {
		delete(out, name)
	}
	return out
}

// changed returns the change of one top-level input.
func changed(req provider.DiffRequest, name string, replace bool) provider.Change {
	return provider.Change{Change: value.Change{Path: value.Keys(name), Old: req.Old.Inputs[name], New: req.New.Inputs[name]}, Replace: replace}
}

// changes returns those of the named inputs that differ.
func changes(req provider.DiffRequest, replace bool, names ...string) (found []provider.Change) {
	for _, name := range names {
		if next := req.New.Inputs[name]; next.HasUnknown() || !value.Equal(req.Old.Inputs[name], next) {
			found = append(found, changed(req, name, replace))
		}
	}
	return found
}
