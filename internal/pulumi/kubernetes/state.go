package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	native "github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// clientSideManager owns the fields of an object whose state names no manager.
const clientSideManager = "pulumi-kubernetes"

func autoNamedPath() value.Path { return value.Keys("metadata", "annotations", "pulumi.com/autonamed") }

// Adopt implements dialect.Dialect. It finds the object by name. What has changed
// since Pulumi's last write stays drift, for the plan to show.
func (translator) Adopt(ctx context.Context, r dialect.Resource, _ value.Object, through provider.Provider) (provider.Object, error) {
	if r.URN.Type() == goal.ChartRelease { // the next plan takes its objects over, by Helm's record
		checked, err := through.Check(ctx, provider.CheckRequest{URN: r.URN, Inputs: r.Inputs})
		return checked.Object, err
	}
	if len(r.Inputs) == 0 {
		r.Inputs = r.Outputs[dialect.InputsKey].Fields()
	}
	k := typeOf(r.URN.Type(), r.Inputs)
	if err := k.refusal(r.URN.Type(), r.Inputs); err != nil {
		return provider.Object{}, err
	}
	old, err := k.inherit(r)
	if err != nil {
		return provider.Object{}, err
	}
	inputs := old.Inputs
	if old.AutoNamed {
		inputs = inputs.With(value.Keys("metadata", "name"), value.Value{})
	}
	checked, err := through.Check(ctx, provider.CheckRequest{URN: r.URN, Inputs: inputs, Old: &old})
	if err != nil {
		return provider.Object{}, err
	}
	object := checked.Object
	object.Outputs = k.toWire(withoutPrefixed(r.Outputs, "__")).With(value.Keys("metadata", "managedFields"), value.Value{})
	live, err := through.Read(ctx, provider.Stored{URN: r.URN, Object: object})
	if err != nil {
		return provider.Object{}, err
	}
	switch {
	case live == nil: // whatever takes its name from now on is not ours
		object.Outputs, object.Private = nil, record.Lost(object.Private)
	case value.Equal(live.Inputs.Value(), object.Inputs.Value()):
		object = *live
	default: // the plan judges drift, once it knows which of it is the work of the stack's own patches
		outputs := live.Outputs.Clone()
		for field := range object.Inputs {
			outputs = outputs.With(value.Keys(field), object.Outputs[field].SecretLike(live.Outputs[field]))
		}
		object.Outputs, object.Private = outputs, live.Private
	}
	return object, nil
}

// inherit separates what the program declared from what Pulumi added.
func (k objectType) inherit(r dialect.Resource) (provider.Object, error) {
	inputs := k.toWire(r.Inputs)
	namespace, name, qualified := strings.Cut(r.ID, "/")
	if !qualified {
		namespace, name = "", r.ID
	}
	if name == "" {
		return provider.Object{}, &diag.Error{
			Field: "id",
			Cause: errors.New("the export does not name the object"),
			Next:  "run `pulumi refresh`, and export again",
		}
	}
	handover := record.Handover{Manager: cmp.Or(r.Outputs["__fieldManager"].Text(), clientSideManager), Patch: k.patch}
	if !k.patch {
		handover.Predecessors = []string{clientSideManager, clientSideManager + ".exe", "pulumi-resource-kubernetes", "before-first-apply"}
	}
	autoNamed := !k.patch && (inputs.At(autoNamedPath()).Text() == "true" || inputs.Get("metadata", "name").IsNull())
	for _, mark := range []struct {
		path value.Path
		text string
	}{{autoNamedPath(), "true"}, {value.Keys("metadata", "labels", "app.kubernetes.io/managed-by"), "pulumi"}} {
		if inputs.At(mark.path).Text() != mark.text {
			continue
		}
		handover.Marks = handover.Marks.With(mark.path, value.String(mark.text))
		inputs = inputs.With(mark.path, value.Value{})
		if group := mark.path[:2]; inputs.At(group).IsZero() {
			inputs = inputs.With(group, value.Value{})
		}
	}
	inputs = inputs.With(value.Keys("metadata", "name"), value.String(name))
	if qualified {
		inputs = inputs.With(value.Keys("metadata", "namespace"), value.String(namespace))
	}
	return provider.Object{Inputs: inputs, AutoNamed: autoNamed, Private: handover.Private()}, nil
}

// Export implements dialect.Dialect.
func (translator) Export(u urn.URN, object provider.Object) (dialect.Resource, error) {
	if u.Type() == goal.ChartRelease || u.Type() == order.HooksType {
		return dialect.Resource{}, &diag.Error{
			Cause: errors.New("a Helm chart cannot be exported: Pulumi needs Helm's record of a release, and would draw its random values anew"),
			Next:  "give the chart retainOnDelete, remove it from the program and run `purlin up`; then export, and import it in Pulumi",
		}
	}
	k := typeOf(u.Type(), object.Inputs)
	handover := record.HandoverOf(object.Private)
	inputs := k.fromWire(handover.Mark(native.Encoded(object.Inputs.Value())).Fields())
	if object.AutoNamed {
		inputs = inputs.With(autoNamedPath(), value.String("true"))
	}
	outputs := k.fromWire(withoutPrefixed(native.Encoded(object.Outputs.Value()).Fields(), "$"))
	outputs[dialect.InputsKey] = inputs.Value()
	outputs["__initialApiVersion"] = inputs["apiVersion"]
	outputs["__fieldManager"] = value.String(handover.Manager)
	return dialect.Resource{URN: u, ID: object.ID, Inputs: inputs, Outputs: outputs}, nil
}
