package lifecycle

import (
	"cmp"
	"context"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// idField returns the field of a read that ends in the object's id.
func (k *apiType) idField() string { return cmp.Or(k.rest.IDField, "name") }

// objectIn returns the object that the reply to a create holds, with the secrets that stand beside it.
func (k *apiType) objectIn(reply value.Value) value.Object {
	object := reply.Fields()
	for name, dotted := range k.rest.Issued {
		path := value.Keys(strings.Split(dotted, ".")...)
		for _, neighbor := range reply.At(path[:len(path)-1]).Fields() {
			if !neighbor.Get(k.idField()).IsNull() {
				object = over(neighbor.Fields(), value.Object{name: reply.At(path)})
			}
		}
	}
	return object
}

// Delete first brings the object into the state that its deletion needs, as an HMAC key must be inactive.
func (p issued) Delete(ctx context.Context, m provider.Mutation) error {
	k := p.kind
	name, named := k.match(k.self, m.Old.Identity)
	if k.rest.BeforeDelete == nil || !named {
		return p.Lifecycle.Delete(ctx, m)
	}
	a := k.host.Begin(m)
	segments, _ := k.self.Fill(name)
	target := resname.Name{Service: k.service, Segments: segments}
	live, err := k.get(ctx, target)
	if err != nil {
		return a.Conclude(err, nil)
	}
	body := value.Object{}
	for field, text := range k.rest.BeforeDelete {
		if live[field].Text() != text {
			body[field] = value.String(text)
		}
	}
	if live != nil && len(body) > 0 && !k.host.ShowsDeleted(k.api, live.Value()) {
		req := k.request(k.rest.Put, target)
		req.Body = body.Value()
		if _, err := repeat(ctx, a, req); err != nil {
			return a.Conclude(err, nil)
		}
	}
	return p.Lifecycle.Delete(ctx, m)
}
