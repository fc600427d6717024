package kubernetes

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// subject is the resource that one call is about.
type subject struct {
	provider *Provider
	client   *kubeapi.Client // nil while the cluster is unknown
	urn      urn.URN
	record
	addr      address
	shape     shape
	quirks    quirks
	inputs    value.Object
	autoNamed bool
	// formerManager is set when an update gives the object another field manager.
	formerManager string
	// status, in a mutation, shows what it is waiting for.
	status func(string)
}

// describe does no I/O, and does without the schema if that is gone.
func (p *Provider) describe(resource urn.URN, object provider.Object) *subject {
	s := &subject{provider: p, urn: resource, record: readRecord(object.Private), inputs: object.Inputs, autoNamed: object.AutoNamed}
	s.addr = addressOf(s.inputs, s.record)
	s.quirks = quirksOf(s.addr)
	if api, r, err := p.opts.Schemas.Resource(canonical(resource.Type())); err == nil {
		s.shape = shapeOf(api, r)
	}
	return s
}

// open connects, and refuses any cluster but the object's own.
func (p *Provider) open(ctx context.Context, resource urn.URN, object provider.Object) (*subject, error) {
	s := p.describe(resource, object)
	var err error
	if s.client, err = p.Client(ctx); err != nil {
		return nil, err
	}
	if s.plural == "" {
		return nil, errors.New("state does not say where the object is; remove it from state and import it")
	}
	if s.cluster == "" { // it was checked before the cluster was known
		s.moveTo(s.client)
		s.addr.cluster = s.cluster
	}
	if !s.on(s.client) {
		return nil, anotherCluster(s.record, s.client)
	}
	s.learnShape(ctx)
	s.introduce()
	return s, nil
}

// declared returns the object without outputs.
func (s *subject) declared() provider.Object {
	identity := s.addr.identity()
	if s.patch && identity != "" {
		identity += "#" + s.manager
	}
	return provider.Object{
		ID: s.addr.id(), Identity: identity, Inputs: s.inputs, Private: s.private(),
		AutoNamed: s.autoNamed, Needs: s.needs(),
	}
}

func (s *subject) needs() []provider.Need {
	needs := s.addr.needs(s.patch)
	account := s.addr
	account.apiVersion, account.kind = "v1", "ServiceAccount"
	name := accountFieldsOf(s.quirks).in(s.inputs.Value())
	if account.name = name.Text(); !name.IsSecret() && account.identity() != "" {
		needs = append(needs, provider.Need{Identity: account.identity()})
	}
	return needs
}

// written returns the object as it stands after a write whose reply was live.
func (s *subject) written(live value.Value) provider.Object {
	s.uid, s.changedBy = uidOf(live), nil
	s.introduce()
	object := s.declared()
	object.Outputs = s.outputs(live)
	return object
}

// body returns inputs as the server should get them.
func (s *subject) body(inputs value.Object) value.Value {
	// An apply does not track plain text, so a key dropped from it would stay.
	body := s.marked(s.quirks.encode(withoutAnnotations(inputs.Value(), directiveNames()...)))
	if s.creation != "" {
		body = body.With(annotationPath(creationAnnotation), value.String(s.creation))
	}
	return body
}

// Outputs that repeat the metadata, and are known whenever the inputs' are.
const (
	nameOutput      = "$name"
	namespaceOutput = "$namespace" // empty for a kind without namespaces
)

func (s *subject) withNames(outputs value.Object) value.Object {
	outputs = outputs.Clone()
	outputs[nameOutput], outputs[namespaceOutput] = s.inputs.Get("metadata", "name"), value.String("")
	if s.namespaced {
		outputs[namespaceOutput] = s.inputs.Get("metadata", "namespace")
	}
	return outputs
}

// outputs returns a live object as state keeps it.
func (s *subject) outputs(live value.Value) value.Object { return s.withNames(s.contents(live)) }

// contents returns a live object without its bookkeeping, and with its secrets marked.
func (s *subject) contents(live value.Value) value.Object {
	outputs := withoutAnnotations(live.With(metaPath("managedFields"), value.Value{}), creationAnnotation)
	return s.conceal(s.withPlainText(outputs)).Fields()
}

// conceal marks whatever in a live object the schema, this resource or another
// resource of the same object calls secret.
func (s *subject) conceal(live value.Value) value.Value {
	live = s.shape.markSecrets(live).SecretLike(s.inputs.Value())
	for _, inputs := range s.provider.neighbours.secrets(s.addr.identity()) {
		live = live.SecretLike(inputs.Value())
	}
	if encoded := value.Keys(s.quirks.encoded); s.quirks.encoded != "" && s.shape.api == nil { // the schema is gone
		live = live.With(encoded, live.At(encoded).Secret())
	}
	if lastApplied := annotationPath(lastAppliedAnnotation); s.quirks.encoded != "" || live.HasSecret() {
		live = live.With(lastApplied, live.At(lastApplied).Secret())
	}
	return live
}

// get returns the object that has the subject's name, or null if two reads say that there is none.
func (s *subject) get(ctx context.Context) (value.Value, error) {
	live, err := fetch(ctx, s.client, s.addr)
	if err == nil && live.IsNull() {
		return fetch(ctx, s.client, s.addr)
	}
	return live, err
}

// getOurs is get, but null too if the name has passed to another object.
func (s *subject) getOurs(ctx context.Context) (value.Value, error) {
	live, err := s.get(ctx)
	if err != nil || !s.is(live) {
		return value.Value{}, err
	}
	return live, nil
}

func (s *subject) is(live value.Value) bool {
	return !live.IsNull() && (s.uid == "" || s.uid == uidOf(live))
}
