package engine

import (
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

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
	object.Problem = s.scrubber.Scrub(object.Problem)
	return &object
}

func (s *session) scrub(err error) error {
	clean := s.scrubber.Scrub
	if clean(err.Error()) == err.Error() {
		return err
	}
	var e *diag.Error
	if errors.As(err, &e) && e.Error() == err.Error() {
		cause := scrubbedError{clean(e.Cause.Error()), e.Cause}
		return &diag.Error{Resource: e.Resource, Source: e.Source, Field: clean(e.Field), Cause: cause, Next: clean(e.Next)}
	}
	return scrubbedError{clean(err.Error()), err}
}

// scrubbedError is still of its original's kind for errors.Is, but does not unwrap to its words.
type scrubbedError struct {
	text     string
	original error
}

func (e scrubbedError) Error() string        { return e.text }
func (e scrubbedError) Is(target error) bool { return errors.Is(e.original, target) }
