package engine

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// openSecrets decrypts the state. It comes before any other use of the session.
func (s *session) openSecrets() error {
	if !s.base.HasSecret() {
		return nil
	}
	vault := s.Keyring.Vault(s.base.Envelope)
	opened, err := s.base.Convert(func(tree value.Object) (value.Object, error) {
		opened, err := vault.Open(tree)
		s.scrubber.Learn(opened.Value())
		return opened, err
	})
	if err == nil {
		s.base, s.journal.snapshot = opened, opened.Clone()
	}
	return err
}

// openOrHoldSecrets is openSecrets for a run. Without the key, it holds back what has a secret.
func (s *session) openOrHoldSecrets() error {
	err := s.openSecrets()
	if !s.lacksKey(err) {
		return err
	}
	s.mayHold()
	for _, r := range s.base.Sorted() {
		through := s.base.Records[r.Provider]
		if hasSecret(r.Object) || through != nil && hasSecret(through.Object) {
			s.holdRecord(r, s.needsKey())
		}
	}
	for _, intent := range s.base.OpenIntents() {
		if subject := s.base.Subject(intent); hasSecret(subject.Object) || intent.HasSecret() {
			s.holdRecord(subject, s.needsKey())
		}
	}
	return nil
}

// lacksKey reports whether err is for want of the stack's key, and if so notes that.
func (s *session) lacksKey(err error) bool {
	noKey, lacks := errors.AsType[*secrets.NoKeyError](err)
	if lacks {
		s.noKey.Store(noKey)
	}
	return lacks
}

// needsKey is the error for whatever has a secret, in a run without the key.
func (s *session) needsKey() *diag.Error {
	noKey := s.noKey.Load()
	return &diag.Error{
		Cause: plan.Refuse(plan.HeldBack, "it has a secret, so it was left out: %s", noKey.Cause),
		Next:  noKey.Next + "; if the key is lost for good, `purlin state rm` gives a resource up, and `purlin stack rekey` then makes a new key",
	}
}

// openConfig returns the stack's settings. Secrets that cannot be opened are unknown.
func (s *session) openConfig() (value.Object, error) {
	if s.Config == nil {
		return nil, nil
	}
	config, err := s.Config()
	if config != nil && s.lacksKey(err) {
		return unsealed(config), nil
	}
	s.scrubber.Learn(config.Value())
	return config, err
}

// unsealed returns a tree in which each secret that is still encrypted is unknown.
func unsealed(tree value.Object) value.Object {
	isSealed := func(v value.Value) bool { return v.Kind() == value.KindSealed }
	if !tree.Value().Contains(isSealed) {
		return tree
	}
	return tree.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		return value.Unknown().Secret(), isSealed(v)
	}).Fields()
}

// skippedResult answers a goal that the run leaves out.
func skippedResult(r *state.Record) goal.Result {
	result := storedResult(r)
	result.Outputs = unsealed(result.Outputs)
	return result
}

// cannotStore reports whether any of the trees has a secret, in a run without the key.
func (s *session) cannotStore(trees ...value.Object) bool {
	return s.noKey.Load() != nil && slices.ContainsFunc(trees, func(tree value.Object) bool { return tree.Value().HasSecret() })
}

// goalNeedsKey reports whether a run without the key must leave a goal out.
func (s *session) goalNeedsKey(g goal.Goal) bool {
	if s.noKey.Load() == nil {
		return false
	}
	inputs := g.Inputs
	if g.Kind == goal.Provider && !inputs.Value().HasUnknown() {
		inputs, _ = s.storable(g) // a credential that is at hand needs no key
	}
	return inputs.Value().HasSecret() || g.ID.IsSecret() || len(g.SecretOutputs) > 0
}

// storableOutputs returns the program's exports. In a run without the key, those with a
// secret stay as they are stored.
func (s *session) storableOutputs(exports value.Object) value.Object {
	outputs := exports.Clone()
	for name, output := range exports {
		if !s.cannotStore(value.Object{name: output}) {
			continue
		}
		if outputs[name] = s.base.Outputs[name]; outputs[name].IsNull() {
			delete(outputs, name)
		}
	}
	return outputs
}

func hasSecret(object provider.Object) bool {
	return object.Inputs.Value().HasSecret() || object.Outputs.Value().HasSecret() || object.Private.Value().HasSecret()
}

// storesSecrets reports whether carrying p out is known to need the stack's key.
func storesSecrets(p *plan.Plan) bool {
	inStep := func(step *plan.Step) bool {
		return !step.Skipped && (step.Object.Inputs.Value().HasSecret() || len(step.SecretOutputs) > 0)
	}
	return slices.ContainsFunc(p.Steps, inStep) || slices.ContainsFunc(p.OutputChanges, func(c value.Change) bool { return c.New.HasSecret() })
}

// withoutLostOutputs drops the stack's outputs that are encrypted, if they are all that the
// missing key would open. The next apply exports them again.
func withoutLostOutputs(snapshot *state.Snapshot) (rest *state.Snapshot, ok bool) {
	rest = snapshot.Clone()
	rest.Outputs = snapshot.Outputs.Clone()
	for name, output := range snapshot.Outputs {
		if output.HasSecret() {
			delete(rest.Outputs, name)
		}
	}
	return rest, !rest.HasSecret()
}
