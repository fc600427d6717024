package lifecycle

import (
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Restore completes an object of which another tool kept the id, inputs and outputs,
// as rest.Host's does for a plain type. Whatever its Private holds already stands.
func Restore(host rest.Host, api *schema.API, resource *schema.Resource, stored provider.Stored) (provider.Object, error) {
	k := newAPIType(host, api, resource)
	var object provider.Object
	var err error
	switch {
	case resource.Lifecycle.IsIAM():
		object, err = iam{kind: k}.restore(stored.Object)
	case resource.REST.Create == "": // only Purlin has such a type, and it has kept the rest
		return stored.Object, nil
	default:
		object, err = host.Restore(stored)
	}
	if err != nil {
		return provider.Object{}, err
	}
	switch resource.Lifecycle {
	case schema.Issued:
		object.Private = over(object.Private, value.Object{privateIssued: k.issuedIn(object.Outputs)})
	case schema.Cluster:
		_, err = cluster{host: host}.withKubeconfig(&object, nil)
	}
	k.needService(&object)
	return object, err
}

// restore takes the grants that the inputs ask for to be the resource's own.
func (p iam) restore(object provider.Object) (provider.Object, error) {
	inputs, _ := model.Coerce(p.kind.api, p.kind.resource, object.Inputs) // the service once took them
	target, inputs, err := p.kind.locate(p.kind.self, p.kind.rest.IDArg, inputs, nil)
	if err != nil {
		return provider.Object{}, err
	}
	object.Inputs, object.Outputs = inputs, inputs
	_, object.Identity = p.identify(target, inputs)
	object.Private = over(over(placed(target), object.Private), value.Object{privateOwns: grantsIn(p.bindings(inputs)...).bindings()})
	p.warnOfDelete(target, &object)
	return object, nil
}

// issuedIn lists the outputs that no later read may show: the secrets, and the
// arguments that said how to make them.
func (k *apiType) issuedIn(outputs value.Object) value.Value {
	var names []string
	for _, f := range k.api.Objects[k.resource.Object].Fields {
		if !outputs[f.Name].IsNull() && (f.Flags.Has(schema.Secret) || k.resource.Args.Find(f.Name) != nil && f.Type.Enum != nil) {
			names = append(names, f.Name)
		}
	}
	return textList(names)
}
