package resource

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/value"
)

// Outputs that repeat the metadata, and are known whenever the inputs' are.
const (
	nameOutput      = "$name"
	namespaceOutput = "$namespace" // empty for a kind without namespaces
)

// WithNames adds the outputs that repeat the metadata.
func (r *Resource) WithNames(outputs value.Object) value.Object {
	outputs = outputs.Clone()
	outputs[nameOutput], outputs[namespaceOutput] = r.Inputs.Get("metadata", "name"), value.String("")
	if r.Namespaced {
		outputs[namespaceOutput] = r.Inputs.Get("metadata", "namespace")
	}
	return outputs
}

// Outputs returns a live object as state keeps it.
func (r *Resource) Outputs(live value.Value) value.Object { return r.WithNames(r.Contents(live)) }

// Unchanged returns the live object with the given metadata if that is the very version that the
// stored outputs were made from, and otherwise null. It suits only a kind that the server shows
// as it stored it: a custom resource gains defaults, and is converted, with no new version.
func (r *Resource) Unchanged(storedOutputs value.Object, metadata value.Value) value.Value {
	// Outputs that another tool stored may not be the server's own words.
	if !r.Baseline.Known || r.Inherited || storedOutputs.Value().HasSecret() {
		return value.Value{}
	}
	for _, key := range []string{"uid", "resourceVersion", "generation"} {
		if now := metadata.Get(key); now.IsZero() || !value.Equal(now, storedOutputs.Get("metadata", key)) {
			return value.Value{}
		}
	}
	live := storedOutputs.Clone()
	delete(live, nameOutput)
	delete(live, namespaceOutput)
	live["metadata"] = metadata
	return live.Value()
}

// Contents returns a live object without its bookkeeping, and with its secrets marked.
func (r *Resource) Contents(live value.Value) value.Object {
	contents := meta.WithoutAnnotations(live.With(meta.Path("managedFields"), value.Value{}), meta.CreationAnnotation)
	return r.Conceal(r.Quirks.WithPlainText(contents, r.Inputs)).Fields()
}

// Conceal marks whatever in a live object the schema, this resource or one of its peers calls secret.
func (r *Resource) Conceal(live value.Value) value.Value {
	live = r.Shape.MarkSecrets(live).SecretLike(r.Inputs.Value())
	for _, inputs := range r.Peers().SecretInputs() {
		live = live.SecretLike(inputs.Value())
	}
	holdsSecrets := r.Quirks.Encoded != ""
	if holdsSecrets && r.Shape.API == nil { // the schema, which would have marked them, is gone
		encoded := value.Keys(r.Quirks.Encoded)
		live = live.With(encoded, live.At(encoded).Secret())
	}
	if holdsSecrets || live.HasSecret() {
		lastApplied := meta.AnnotationPath(meta.LastAppliedAnnotation)
		live = live.With(lastApplied, live.At(lastApplied).Secret())
	}
	return live
}

// FreeOfSecrets reports whether it is certain that the resource sends no secret.
// A patch may, since it sends back the values that it took.
func (r *Resource) FreeOfSecrets() bool {
	if r.Patch || r.Shape.API == nil || r.Shape.HasSecretField() {
		return false
	}
	return !r.Inputs.Value().HasSecret() && len(r.Peers().SecretInputs()) == 0
}
