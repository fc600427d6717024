package google

import (
	"errors"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
)

// Scrub hides a mutation's secret inputs in a message, which a service may have quoted.
func Scrub(m provider.Mutation, text string) string {
	var scrubber secrets.Scrubber
	for _, object := range []*provider.Object{m.Old, m.New} {
		if object != nil {
			scrubber.Learn(object.Inputs.Value())
		}
	}
	return scrubber.Scrub(text)
}

func (w *write) scrub(text string) string { return Scrub(w.mutation, text) }

// Explain returns a mutation's error as users see it: with a next step, and with no secret.
func Explain(m provider.Mutation, err error) error {
	err = Advise(err)
	if scrubbed := Scrub(m, err.Error()); scrubbed != err.Error() {
		return errors.New(scrubbed)
	}
	return err
}
