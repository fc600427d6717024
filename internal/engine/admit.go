package engine

import (
	"context"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
)

// admit waits for a mutation's turn, if its provider keeps a queue.
func admit(ctx context.Context, p provider.Provider, m provider.Mutation) (admitted context.Context, leave func()) {
	if admitter, ok := p.(provider.Admitter); ok {
		return admitter.Admit(ctx, m)
	}
	return ctx, func() {}
}

// dependenciesOf returns the identities of the objects that a record depends on.
func dependenciesOf(j *journal, r *state.Record) (identities []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, key := range r.Dependencies {
		if other := j.snapshot.Records[key]; other != nil && other.Object.Identity != "" {
			identities = append(identities, other.Object.Identity)
		}
	}
	return identities
}
