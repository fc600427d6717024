package engine

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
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

// conceal marks as secret whatever in an object repeats a secret of its own inputs
// or of the given ones, whether or not its provider remembered to.
func (s *session) conceal(object provider.Object, inputs ...value.Object) *provider.Object {
	for _, model := range append(inputs, object.Inputs) {
		if model.Value().HasSecret() {
			object.Inputs = object.Inputs.Value().SecretLike(model.Value()).Fields()
			object.Outputs = secrets.Spread(object.Outputs, model)
			object.Private = secrets.Spread(object.Private, model)
		}
	}
	for _, tree := range []value.Object{object.Inputs, object.Outputs, object.Private} {
		s.scrubber.Learn(tree.Value())
	}
	return &object
}

func (s *session) scrub(err error) error {
	clean := s.scrubber.Scrub
	if clean(err.Error()) == err.Error() {
		return err
	}
	var e *diag.Error
	if errors.As(err, &e) && e.Error() == err.Error() {
		return &diag.Error{Resource: e.Resource, Source: e.Source, Field: clean(e.Field), Cause: errors.New(clean(e.Cause.Error())), Next: clean(e.Next)}
	}
	return errors.New(clean(err.Error()))
}

// storesSecrets reports whether carrying p out is known to need the stack's key.
func storesSecrets(p *plan.Plan) bool {
	inStep := func(step *plan.Step) bool {
		return step.Object.Inputs.Value().HasSecret() || len(step.SecretOutputs) > 0
	}
	return slices.ContainsFunc(p.Steps, inStep) || slices.ContainsFunc(p.OutputChanges, func(c value.Change) bool { return c.New.HasSecret() })
}
