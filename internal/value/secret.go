package value

// IsSecret reports whether v itself is marked secret.
func (v Value) IsSecret() bool { return v.secret }

// HasSecret reports whether any part of v is secret.
func (v Value) HasSecret() bool { return v.Contains(Value.IsSecret) }

// Secret returns v marked secret.
func (v Value) Secret() Value { return v.SecretIf(true) }

// SecretIf returns v, marked secret if it is already or if secret is true.
// Absence is never secret.
func (v Value) SecretIf(secret bool) Value {
	v.secret = (v.secret || secret) && v.kind != KindNull
	return v
}

// Reveal returns v with no secret marks at any depth. Sealed values stay sealed.
func (v Value) Reveal() Value {
	if !v.HasSecret() {
		return v
	}
	return v.Transform(func(_ Path, node Value) (Value, bool) {
		if !node.secret || node.kind == KindSealed {
			return node, false
		}
		node.secret = false
		return node.Reveal(), true
	})
}

// SecretLike returns v marked secret wherever model is. A list is marked whole,
// since a service may reorder it.
func (v Value) SecretLike(model Value) Value {
	if !model.HasSecret() {
		return v
	}
	if model.secret || v.kind != KindObject || model.kind != KindObject {
		return v.Secret()
	}
	fields := v.Fields().Clone()
	for key, field := range model.Fields() {
		if own, ok := fields[key]; ok {
			fields[key] = own.SecretLike(field)
		}
	}
	v.nested = fields
	return v
}
