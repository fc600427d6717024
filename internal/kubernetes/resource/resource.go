// Package resource is the data that an object and a patch have in common, and its translations:
// from state, to the body of a request, and from a live object back to state. It does no I/O.
package resource

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Resource is one object or patch of a program, for the length of one call. It is not safe for concurrent use.
type Resource struct {
	URN urn.URN
	record.Record
	Addr      address.Address
	Shape     shape.Shape // the zero shape if the type's schema is gone
	Quirks    *quirks.Kind
	Inputs    value.Object
	AutoNamed bool
	// FormerManager is set when an update gives the object another field manager.
	FormerManager string
	Registry      *peers.Registry

	answer answer
}

// answer is the reply to the last apply. Mostly nothing follows it, and its contents are the outputs too.
type answer struct{ live, contents value.Value }

// From reads a resource from state or from the result of a check. It leaves Shape to the caller.
func From(name urn.URN, stored provider.Object, registry *peers.Registry) *Resource {
	r := &Resource{URN: name, Record: record.Read(stored.Private), Inputs: stored.Inputs, AutoNamed: stored.AutoNamed, Registry: registry}
	r.Addr = r.Address(r.Inputs)
	r.Quirks = quirks.Of(r.Addr.Group(), r.Addr.Kind)
	return r
}

// Peers returns the resources that share the object.
func (r *Resource) Peers() peers.Group { return r.Registry.Of(r.Addr.Identity()) }

// Introduce makes the resource known to its peers.
func (r *Resource) Introduce() {
	r.Peers().Join(r.Manager, peers.Peer{URN: r.URN, Earlier: r.Earlier, Patch: r.Patch}, r.Inputs)
}

// Continue carries over what only the record of the last write knows. The zero record starts afresh.
func (r *Resource) Continue(old record.Record) {
	r.UID, r.Creation, r.Adopted, r.Earlier = old.UID, old.Creation, old.Adopted, old.Earlier
	r.Removed, r.MadeTarget, r.Baseline, r.ChangedBy = old.Removed, old.MadeTarget, old.Baseline, old.ChangedBy
	if old.Manager != r.Manager {
		r.FormerManager = old.Manager
	}
}

// Owner is who the resource writes as.
func (r *Resource) Owner() managed.Owner { return managed.Applier(r.Manager, r.Addr.APIVersion) }

// Body returns inputs, the resource's own or earlier ones, as the server should get them.
func (r *Resource) Body(inputs value.Object) value.Value {
	body := meta.WithoutAnnotations(inputs.Value(), meta.Directives()...)
	body = r.Quirks.Encode(body) // an apply does not track plain text, so a key dropped from it would stay
	body = record.Handover{Marks: r.Marks}.Mark(body)
	if r.Creation != "" {
		body = body.With(meta.AnnotationPath(meta.CreationAnnotation), value.String(r.Creation))
	}
	return body
}

// TrialBody returns the body for a dry run, which is unknown if any input is.
func (r *Resource) TrialBody() value.Value {
	if r.Inputs.Value().HasUnknown() {
		return value.Unknown()
	}
	return r.Body(r.Inputs)
}

// Declared returns the resource as state keeps it, without outputs.
func (r *Resource) Declared() provider.Object {
	identity := r.Addr.Identity()
	if r.Patch && identity != "" {
		identity += "#" + r.Manager
	}
	return provider.Object{
		ID: r.Addr.ID(), Identity: identity, Inputs: r.Inputs, Private: r.Private(), AutoNamed: r.AutoNamed, Needs: r.needs(),
	}
}

func (r *Resource) needs() []provider.Need {
	needs := r.Addr.Needs(r.Patch)
	names := []value.Value{account.Of(r.Quirks.PodSpec).In(r.Inputs.Value())}
	for _, path := range r.Quirks.AccountIn {
		names = append(names, r.Inputs.At(path))
	}
	for _, name := range names {
		needed := r.Addr
		needed.APIVersion, needed.Kind, needed.Name = "v1", "ServiceAccount", name.Text()
		if !name.IsSecret() && needed.Identity() != "" {
			needs = append(needs, provider.Need{Identity: needed.Identity()})
		}
	}
	return needs
}

// Compare prepares a comparison of inputs with a live object.
func (r *Resource) Compare(live value.Value) drift.Comparison {
	return drift.Compare(r.Shape, r.Quirks, r.Patch, r.Contents(live).Value(), live)
}

// NoteAnswer takes the server's answer to an apply of the inputs as the baseline for drift.
func (r *Resource) NoteAnswer(live value.Value) {
	r.answer = answer{live, r.Contents(live).Value()}
	r.Baseline = drift.Compare(r.Shape, r.Quirks, r.Patch, r.answer.contents, live).Baseline(r.Baseline, r.Inputs, r.Manager)
}

// Written returns the resource as it stands after a write whose reply was live.
func (r *Resource) Written(live value.Value) provider.Object {
	r.UID, r.ChangedBy, r.Expired = meta.UID(live), nil, false
	r.Introduce()
	written := r.Declared()
	if value.Shared(live, r.answer.live) && !r.Patch { // a patch may have learned of its peers' secrets since
		written.Outputs = r.WithNames(r.answer.contents.Fields())
	} else {
		written.Outputs = r.Outputs(live)
	}
	return written
}

// Refreshed returns the resource brought up to date with the live object. storedOutputs are those in state.
func (r *Resource) Refreshed(storedOutputs value.Object, live value.Value) provider.Object {
	outputs := r.Outputs(live)
	stored := drift.Stored{Record: r.Record, Inputs: r.Inputs, Outputs: storedOutputs}
	r.Inputs, r.ChangedBy = drift.Compare(r.Shape, r.Quirks, r.Patch, outputs.Value(), live).Detect(stored, r.Peers().IsPatch)
	r.UID, r.Expired = meta.UID(live), false
	refreshed := r.Declared()
	refreshed.Outputs = outputs
	return refreshed
}

// DriftNote says who changed the input at path, if the last read found that someone did.
func (r *Resource) DriftNote(path value.Path) string {
	for _, text := range r.ChangedBy.Keys() {
		if drifted, err := value.ParsePath(text); err == nil && drifted.Overlaps(path) {
			return "changed by " + r.Peers().Describe(r.ChangedBy[text].Text())
		}
	}
	return ""
}
