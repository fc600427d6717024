package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Lookup implements provider.Provider. The id is NAMESPACE/NAME, or a name alone for
// a cluster-scoped object or one in the default namespace.
func (p *Provider) Lookup(ctx context.Context, request provider.LookupRequest) (*provider.Object, error) {
	s, err := p.blank(ctx, request.URN, request.Like, request.Suffix)
	if err != nil {
		return nil, err
	}
	namespace, name, qualified := strings.Cut(request.ID, "/")
	if !qualified {
		namespace, name = "", request.ID
	}
	if qualified && (!s.namespaced || namespace == "") || checkName(nil, value.String(name), nil) != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("%q is not the id of a %s", request.ID, s.addr.kind),
			Next:  "write NAMESPACE/NAME, or NAME alone for a kind without namespaces",
		}
	}
	s.addr.namespace, s.addr.name = namespace, name
	s.inputs = s.addr.skeleton().Fields()
	_, err = p.Client(ctx)
	if err == nil {
		_, err = s.place(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	live, err := s.get(ctx)
	if err != nil || live.IsNull() {
		return nil, err
	}
	if live.Get("apiVersion").Text() != s.addr.apiVersion {
		return nil, s.notServed(errors.New("the object exists in another version"))
	}
	s.adopt(request.Like, live)
	s.uid = uidOf(live)
	if request.Like != nil && !s.patch {
		s.inputs = withAdditions(ctx, s, live)
	}
	object := s.declared()
	object.Outputs = s.outputs(live)
	return &object, nil
}

// adopt takes the inputs from a live object.
func (s *subject) adopt(like *provider.Object, live value.Value) {
	s.adopted, s.creation = !s.patch, ""
	switch {
	case like != nil:
		s.inputs, s.autoNamed = like.Inputs, like.AutoNamed
		known := s.outputs(live)
		for _, name := range directiveNames() {
			known = known.With(annotationPath(name), directive(like.Inputs, name))
		}
		s.inputs = project(s.shape, like.Inputs.Value(), known.Value()).Fields()
	case !s.patch:
		noise := append(directiveNames(), lastAppliedAnnotation, "deployment.kubernetes.io/revision")
		set := setByClients(live).keep(nil, s.shape, s.contents(live).Value())
		s.inputs = withoutAnnotations(s.shape.writable(set), noise...).Fields()
	}
}

// withAdditions returns adopted inputs with whatever else live has inside the values that they own whole.
// A dry run tells those from the server's defaults. Without one they all pass for defaults.
func withAdditions(ctx context.Context, s *subject, live value.Value) value.Object {
	fresh, added := comparisonOf(s, s.contents(live).Value(), live), false
	fresh.each(s.inputs, func(d difference) { added = added || d.input.IsNull() || d.reordered })
	if !added {
		return s.inputs
	}
	reply, err := s.apply(ctx, withUID(s.body(s.inputs), s.uid), applyOptions{force: true, dryRun: true})
	if err != nil {
		return s.inputs
	}
	expected := baseline{}.after(comparisonOf(s, s.contents(reply.Object).Value(), reply.Object), s.inputs, s.manager).digests()
	return fresh.rewrite(s.inputs, func(d difference) bool {
		return (d.input.IsNull() || d.reordered) && !expected[digestOf(s.shape, s.inputs, d)]
	})
}
