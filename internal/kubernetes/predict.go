package kubernetes

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// predict returns what is certain, which is little: defaults, admission and other managers may add to any field.
func predict(r *resource.Resource, old *provider.Object) value.Object {
	outputs := value.Object{"apiVersion": r.Inputs["apiVersion"], "kind": r.Inputs["kind"]}
	fields := r.Shape.Child(value.Key("metadata")).Object().Fields
	if len(fields) == 0 { // without a schema, nothing says which keys the metadata will have
		return outputs
	}
	metadata := make(value.Object, len(fields))
	for _, field := range fields {
		metadata[field.Name] = value.Unknown()
	}
	delete(metadata, "managedFields")
	for _, key := range []string{"name", "namespace"} {
		metadata[key] = r.Inputs.Get("metadata", key)
		if metadata[key].IsNull() {
			delete(metadata, key)
		}
	}
	if old != nil && !r.Patch {
		for _, key := range []string{"uid", "creationTimestamp"} {
			metadata[key] = old.Outputs.Get("metadata", key)
		}
	}
	outputs["metadata"] = metadata.Value()
	return outputs
}

// predictPayload returns an object's data if a dry run stored just what was sent,
// so that neither admission nor another manager has a hand in it.
func predictPayload(r *resource.Resource, result value.Value) value.Object {
	if result.IsNull() || r.Patch || !meta.Annotation(r.Inputs, meta.WaitForDirective).IsNull() {
		return nil
	}
	if !r.Quirks.Readiness()(result).Ready() { // a controller will add to it
		return nil
	}
	payload, sent, stored := value.Object{}, r.Body(r.Inputs), r.Contents(result)
	for _, field := range r.Quirks.Payload {
		if !value.Equal(sent.Get(field), stored[field]) {
			return nil
		}
		payload[field] = stored[field] // a null says that it is certain to be absent
	}
	return payload
}
