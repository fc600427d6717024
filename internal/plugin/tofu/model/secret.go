package model

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// Conceal returns outputs marked wherever they repeat a secret, since values come back from a plugin unmarked. The
// secrets are those of the given inputs, and of the earlier outputs that have not changed.
func Conceal(outputs, earlier value.Object, inputs ...value.Object) value.Object {
	outputs = outputs.Clone()
	for name, before := range earlier {
		if before.HasSecret() && value.Equal(before, outputs[name]) {
			outputs[name] = outputs[name].SecretLike(before)
		}
	}
	for _, model := range inputs {
		outputs = secrets.Spread(outputs, model)
	}
	// An id is often made of other fields, which may be sensitive or too short for Spread.
	id := outputs["id"]
	for _, model := range append(inputs, outputs) {
		if id.Text() != "" && repeatsSecret(id.Text(), model.Value(), false) {
			outputs["id"] = id.Secret()
		}
	}
	return outermostMarks(outputs.Value())
}

// MarkLike returns inputs with the secret marks of those that they were made from.
// As the engine has it, a list that holds a secret is one as a whole.
func MarkLike(inputs, given value.Object) value.Object {
	return outermostMarks(inputs.Value().SecretLike(inputs.Value()).SecretLike(given.Value()))
}

// outermostMarks drops the marks inside a secret. State does too, and a tree that kept them would always seem to differ from it.
func outermostMarks(tree value.Value) value.Object {
	if !tree.HasSecret() {
		return tree.Fields()
	}
	return tree.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if !node.IsSecret() {
			return node, false
		}
		return node.Reveal().Secret(), true
	}).Fields()
}

// shortestPart is the length below which a secret is in many a text by chance.
const shortestPart = 4

func repeatsSecret(text string, tree value.Value, secret bool) bool {
	secret = secret || tree.IsSecret()
	if part := tree.Text(); secret && part != "" {
		return text == part || len(part) >= shortestPart && strings.Contains(text, part)
	}
	for _, item := range tree.Items() {
		if repeatsSecret(text, item, secret) {
			return true
		}
	}
	for _, field := range tree.Fields() {
		if repeatsSecret(text, field, secret) {
			return true
		}
	}
	return false
}

// WithSecretOutputs returns a record with a note of the outputs that the program wants secret, for Conceal.
func (r Record) WithSecretOutputs(names []string) Record {
	if len(names) == 0 {
		return r
	}
	texts := make([]value.Value, len(names))
	for i, name := range names {
		texts[i] = value.String(name)
	}
	r.Private = r.Private.With(value.Keys(secretOutputsKey), value.List(texts...))
	return r
}

// HasSecretOutputs reports whether WithSecretOutputs has noted any.
func (r Record) HasSecretOutputs() bool { return !r.Private[secretOutputsKey].IsNull() }

// Conceal marks what repeats a secret, in a record that follows an earlier one. Private data cannot be
// searched, so it is secret if anything about the object is, or was.
func (r Record) Conceal(earlier Record, inputs ...value.Object) Record {
	r.Outputs, r.Private = r.Outputs.Clone(), r.Private.Clone()
	if names := earlier.Private[secretOutputsKey]; !names.IsNull() {
		r.Private[secretOutputsKey] = names
		for _, name := range names.Items() {
			if output := r.Outputs[name.Text()]; !output.IsNull() {
				r.Outputs[name.Text()] = output.Secret()
			}
		}
	}
	r.Outputs = Conceal(r.Outputs, earlier.Outputs, inputs...)
	secret := r.Outputs.Value().HasSecret() || earlier.Private.Value().HasSecret()
	for _, model := range inputs {
		secret = secret || model.Value().HasSecret()
	}
	for _, key := range []string{dataKey, identityKey, exactKey} {
		if held := r.Private[key]; !held.IsNull() {
			r.Private[key] = held.SecretIf(secret)
		}
	}
	return r
}

// ID returns what users see as the id of a concealed record, or the fallback if it has none.
func (r Record) ID(fallback string) string {
	name, isID := r.name()
	switch {
	case name.IsSecret() && isID:
		return provider.SecretID
	case name.IsSecret(), name.Text() == "":
		return fallback
	}
	return name.Text()
}
