package googlenative

import (
	"context"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// What Pulumi's state holds beside a resource's properties.
const (
	// SourceKey is the input that holds an object's content, as an asset or an archive.
	SourceKey = source
	// autoNamedKey is the input that says that the name was not the program's.
	autoNamedKey = "__autonamed"
	// ownKey is the output that holds what Purlin alone keeps. Upstream passes over it.
	ownKey = "__purlin"
)

// Adopt implements dialect.Dialect. The state is enough, so it makes no call: the next
// read finds any drift. Without an ID it returns no more than Check needs of an old object.
func (d *Dialect) Adopt(_ context.Context, r dialect.Resource, settings value.Object, _ provider.Provider) (provider.Object, error) {
	k, err := d.typeOf(r.URN.Type())
	if err != nil {
		return provider.Object{}, err
	}
	host, err := d.host(settings)
	if err != nil {
		return provider.Object{}, err
	}
	written, own := Written(r), r.Outputs[ownKey]
	if k.resource.Lifecycle == schema.Media { // the file may have changed or gone, and the hashes tell enough
		written = written.With(value.Keys(source), value.Value{})
	}
	inputs, _ := k.inputs(written) // what is refused now has had its effect
	object := provider.Object{
		ID: r.ID, Identity: own.Get("identity").Text(), Inputs: inputs, Outputs: k.ownOutputs(r.Outputs),
		Private: own.Get("private").Fields(), Problem: own.Get("problem").Text(),
	}
	if written[autoNamedKey].Bool() {
		object.Inputs, object.AutoNamed = k.automatic(inputs)
	}
	return lifecycle.Restore(host, k.api, k.resource, provider.Stored{URN: r.URN, Object: object})
}

// Written returns the inputs of a resource's last write, in Pulumi's form. They differ
// from its stored inputs after a write that failed.
func Written(r dialect.Resource) value.Object {
	written := r.Outputs[dialect.InputsKey]
	if written.Kind() != value.KindObject {
		return r.Inputs
	}
	// They are one secret, so which of them are secret must be seen elsewhere.
	model := r.Inputs
	if len(model) == 0 {
		model = r.Outputs
	}
	return written.Fields().Value().SecretLike(model.Value()).Fields()
}

// automatic reports whether the automatic name is the object's id. Upstream may have
// put it in a name field beside the id, which no program sets, and so is dropped.
func (k resourceType) automatic(inputs value.Object) (_ value.Object, isID bool) {
	path := k.idPath()
	if path.Top() == "name" || !autoname.HasSuffix(inputs["name"].Text()) {
		return inputs, true
	}
	return inputs.With(value.Keys("name"), value.Value{}), path == nil || autoname.HasSuffix(inputs.At(path).Text())
}

// ownOutputs takes stored outputs, whose names upstream leaves as on the wire.
func (k resourceType) ownOutputs(stored value.Object) value.Object {
	fields := k.topFields()
	outputs := k.renameFields(stored, fields, toWire)
	for name := range outputs {
		isSDKSpelling := fields.Find(name) == nil && (k.argument(name) != nil || fieldNamed(fields, name) != nil)
		if isSDKSpelling || strings.HasPrefix(name, "__") {
			delete(outputs, name)
		}
	}
	return outputs
}

// Export implements dialect.Dialect.
func (d *Dialect) Export(u urn.URN, object provider.Object) (dialect.Resource, error) {
	k, err := d.typeOf(u.Type())
	if err != nil {
		return dialect.Resource{}, err
	}
	inputs, outputs := k.sdkInputs(object), k.sdkOutputs(object.Outputs)
	outputs[dialect.InputsKey] = inputs.Value().Secret()
	if own := k.kept(object); len(own) > 0 {
		outputs[ownKey] = own.Value()
	}
	return dialect.Resource{URN: u, ID: object.ID, Inputs: inputs, Outputs: outputs}, nil
}

// kept returns what Adopt could not work out again.
func (k resourceType) kept(object provider.Object) value.Object {
	own := value.Object{}
	if object.Problem != "" {
		own["problem"] = value.String(object.Problem)
	}
	if k.resource.REST.Create == "" || k.resource.Lifecycle == schema.Issued {
		own["identity"] = value.String(object.Identity)
		own["private"] = object.Private.Value()
	}
	return own
}

// Completed returns a program's inputs with what Check has added to them: the place and
// the automatic name. The rest stays as it was given, which is how upstream stores it.
func (d *Dialect) Completed(u urn.URN, given value.Object, checked provider.Object) (value.Object, error) {
	k, err := d.typeOf(u.Type())
	if err != nil {
		return nil, err
	}
	full, inputs := k.sdkInputs(checked), given.Clone()
	for _, name := range []string{"project", "zone", "location"} {
		if inputs[name].IsNull() && !k.isGrant() {
			inputs = inputs.With(value.Keys(name), full[name])
		}
	}
	if path := k.idPath(); checked.AutoNamed && path != nil {
		path = d.Path(u, path)
		inputs = inputs.With(path, full.At(path)).With(value.Keys(autoNamedKey), value.Bool(true))
	}
	return inputs, nil
}

// IsAutoNamed reports whether completed inputs hold an automatic name.
func IsAutoNamed(inputs value.Object) bool { return inputs[autoNamedKey].Bool() }
