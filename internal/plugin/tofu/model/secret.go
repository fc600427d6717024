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
	return outputs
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

// Conceal marks what repeats a secret in a record that has just been made. Private data cannot be
// searched, so it is secret if anything about the object is, or was.
func (r Record) Conceal(earlier Record, inputs ...value.Object) Record {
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
