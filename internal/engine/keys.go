package engine

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/plan"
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

// storesSecrets reports whether carrying p out is known to need the stack's key.
func storesSecrets(p *plan.Plan) bool {
	inStep := func(step *plan.Step) bool {
		return step.Object.Inputs.Value().HasSecret() || len(step.SecretOutputs) > 0
	}
	return slices.ContainsFunc(p.Steps, inStep) || slices.ContainsFunc(p.OutputChanges, func(c value.Change) bool { return c.New.HasSecret() })
}
