package lifecycle

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// apiType is a type under one configuration.
type apiType struct {
	host     rest.Host
	api      *schema.API
	resource *schema.Resource
	rest     *schema.REST
	service  string           // compute
	version  string           // what precedes a relative name in a path: v1/
	self     resname.Template // the relative name
}

func newAPIType(host rest.Host, api *schema.API, resource *schema.Resource) *apiType {
	k := &apiType{host: host, api: api, resource: resource, rest: resource.REST, service: resname.Service(api.Host(), api.Name)}
	k.version, k.self = resname.ParseTemplate(k.rest.SelfPath).Split()
	return k
}

func (k *apiType) rules() *quirks.Rules { return rest.RulesOf(k.host, k.api, k.resource) }

func (k *apiType) url(path string) string {
	return k.api.RootURL + k.api.ServicePath + k.version + path
}

// request starts a call of a method on a name. The method's path may stop short
// of the name, or go on from it with fixed words.
func (k *apiType) request(method string, name resname.Name) transport.Request {
	m := k.api.Methods[method]
	path, verb := m.Flat(), ""
	if colon := strings.LastIndexByte(path, ':'); colon > strings.LastIndexByte(path, '/') && !strings.Contains(k.rest.SelfPath, ":") {
		path, verb = path[:colon], path[colon:]
	}
	_, own := resname.ParseTemplate(path).Split()
	segments := slices.Clone(name.Segments[:len(name.Segments)-max(0, len(k.self)-len(own))])
	for _, part := range own[min(len(own), len(k.self)):] {
		segments = append(segments, part.Literal)
	}
	return transport.Request{Verb: m.Verb, URL: k.url(resname.Join(segments) + verb), Query: url.Values{}, APIVersion: m.APIVersion,
		Host: model.RegionalHost(k.rules(), segments)}
}

// fetch sends a call that changes nothing. The reply is nil if there is no such thing.
func (k *apiType) fetch(ctx context.Context, req transport.Request) (value.Object, error) {
	req.Reads = true
	reply, err := k.host.Client().Retry(ctx, req, k.host.Retrying(nil))
	if transport.Code(err) == http.StatusNotFound || err != nil && model.IsAmong(k.rules().MissingWhen, err) {
		return nil, nil
	} else if err != nil {
		return nil, rest.Advise(err)
	}
	return reply.Fields().Clone(), nil
}

func (k *apiType) get(ctx context.Context, name resname.Name) (value.Object, error) {
	return k.fetch(ctx, k.request(k.rest.Get, name))
}

// mayBeEarly reports whether a read in a preview failed for want of something
// that the same plan may supply: the project, the API or the right.
func mayBeEarly(err error) bool {
	return transport.Code(err) == http.StatusForbidden || transport.Code(err) == http.StatusBadRequest
}
