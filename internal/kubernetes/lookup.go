package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/authored"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

var replicasPath = value.Keys("spec", "replicas")

// Lookup implements provider.Provider. The id is NAMESPACE/NAME, or a name alone for
// a cluster-scoped object or one in the default namespace.
func (p *Provider) Lookup(ctx context.Context, request provider.LookupRequest) (*provider.Object, error) {
	r, err := p.checker.blank(ctx, request.URN, request.Like, request.Suffix)
	if err != nil {
		return nil, err
	}
	if r.Addr, err = withID(r.Addr, request.ID); err != nil {
		return nil, err
	}
	r.Inputs = r.Addr.Skeleton().Fields()
	conn, err := p.loader.connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, _, err := p.checker.place(ctx, r, nil); err != nil {
		return nil, err
	}
	live, err := conn.For(r).Get(ctx)
	if err != nil || live.IsNull() {
		return nil, err
	}
	if live.Get("apiVersion").Text() != r.Addr.APIVersion {
		return nil, conn.For(r).NotServed(errors.New("the object exists in another version"))
	}
	r.UID, r.Adopted, r.Creation = meta.UID(live), !r.Patch, ""
	adoptInputs(r, request.Like, live)
	if request.Like != nil && !r.Patch {
		r.Inputs = object.New(r, conn).WithAdditions(ctx, live)
	}
	if request.Like == nil && !r.Inputs.At(replicasPath).IsNull() && p.autoscalers.Scale(ctx, conn.Client, r.Addr) {
		r.Inputs = r.Inputs.With(replicasPath, value.Value{})
	}
	found := r.Declared()
	found.Outputs = r.Outputs(live)
	return &found, nil
}

// withID fills in an address's namespace and name from the id that a user gave.
func withID(addr address.Address, id string) (address.Address, error) {
	namespace, name, qualified := strings.Cut(id, "/")
	if !qualified {
		namespace, name = "", id
	}
	badNamespace := qualified && (!addr.Namespaced || namespace == "")
	if badNamespace || checkName(nil, value.String(name), nil) != nil {
		return addr, &diag.Error{
			Cause: fmt.Errorf("%q is not the id of a %s", id, addr.Kind),
			Next:  "write NAMESPACE/NAME, or NAME alone for a kind without namespaces",
		}
	}
	addr.Namespace, addr.Name = namespace, name
	return addr, nil
}

// adoptInputs takes the inputs from a live object: those that like has, or else all that people set.
func adoptInputs(r *resource.Resource, like *provider.Object, live value.Value) {
	switch {
	case like != nil:
		r.Inputs, r.AutoNamed = like.Inputs, like.AutoNamed
		known := r.Outputs(live)
		for _, name := range meta.Directives() { // no object has them
			known = known.With(meta.AnnotationPath(name), meta.Annotation(like.Inputs, name))
		}
		r.Inputs = shape.Project(r.Shape, like.Inputs.Value(), known.Value()).Fields()
	case !r.Patch:
		written := authored.Inputs(r.Shape, r.Contents(live), live)
		r.Inputs, _ = r.Shape.FoldRepeats(written, r.Quirks.Repeatable) // the first plan reports what cannot be folded
	}
}
