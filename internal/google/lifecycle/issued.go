package lifecycle

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateIssued is the key in Private of the outputs that only the create returned.
const privateIssued = "issued"

// issued keeps what only the reply to a create holds, such as a private key.
type issued struct {
	Lifecycle
	kind *apiType
}

func (p issued) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	k, inputs := p.kind, m.New.Inputs
	a := k.host.Begin(m)
	parents := k.self[:len(k.self)-2]
	names := variables(parents)
	parent, _, err := k.locate(parents, names[len(names)-1], inputs, nil)
	if err != nil {
		return provider.Object{}, a.Conclude(a.InDoubt(err), nil)
	}
	create, body := k.request(k.rest.Create, member(k.self, parent, "-")), value.Object{}
	for _, arg := range k.resource.Args {
		given := inputs[arg.Name]
		if !arg.Flags.Has(schema.Parameter) {
			body = body.With(value.Keys(arg.Name), given)
		} else if k.api.Methods[k.rest.Create].Query.Find(arg.Name) != nil && !given.IsNull() {
			create.Query.Set(arg.Name, given.Text())
		}
	}
	if k.api.Methods[k.rest.Create].Request != "" {
		create.Body = body.Value()
	}
	reply, err := k.minted(ctx, a, mint{create: create}, parent)
	if err != nil {
		return provider.Object{}, a.Conclude(err, nil)
	}
	id := resname.Join(member(k.self, parent, lastSegment(reply[k.idField()].Text())).Segments)
	object, err := appeared(ctx, k.host, a, func() (*provider.Object, error) {
		return lookupTwice(ctx, p.Lifecycle, provider.LookupRequest{URN: m.URN, ID: id, Like: m.New})
	})
	if transport.Refused(err) { // the reply has all that there is to keep, the private key included
		made := provider.Object{ID: k.version + id, Inputs: inputs, Outputs: reply, AutoNamed: true}
		if made, unnamed := Restore(k.host, k.api, k.resource, provider.Stored{URN: m.URN, Object: made}); unnamed == nil {
			return provider.Object{}, a.Conclude(err, &made)
		}
		err = a.InDoubt(err)
	}
	if err != nil {
		return provider.Object{}, a.Conclude(err, nil)
	}
	only := without(reply, object.Outputs.Keys()...)
	object.Inputs, object.Outputs = inputs, over(object.Outputs, only)
	object.Private = object.Private.With(value.Keys(privateIssued), textList(only.Keys()))
	return *object, nil
}

// Read hides the issued outputs from the plain provider, to which their absence would be drift.
func (p issued) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	old := stored.Object
	stored.Object.Outputs = without(old.Outputs, texts(old.Private[privateIssued])...)
	object, err := p.Lifecycle.Read(ctx, stored)
	keepIssued(object, &old)
	return object, err
}

func (p issued) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := p.Lifecycle.Update(ctx, m)
	keepIssued(&object, m.Old)
	keepIssued(leftBy(err), m.Old)
	return object, err
}

func (p issued) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if m.Old == nil {
		return redo(ctx, p, m)
	}
	object, err := p.Lifecycle.Recover(ctx, m)
	keepIssued(object, m.Old)
	keepIssued(leftBy(err), m.Old)
	return object, err
}

func keepIssued(object, old *provider.Object) {
	if object == nil {
		return
	}
	object.Private = object.Private.With(value.Keys(privateIssued), old.Private[privateIssued])
	for _, name := range texts(old.Private[privateIssued]) {
		object.Outputs = object.Outputs.With(value.Keys(name), old.Outputs[name])
	}
}

// IssuedPrivate returns what an object's Private must hold for a read to keep the outputs that only its create returned.
func IssuedPrivate(outputs value.Object) value.Object {
	if len(outputs) == 0 {
		return nil
	}
	return value.Object{privateIssued: textList(outputs.Keys())}
}
