package tofu

import (
	"context"

	"github.com/purlin-iac/purlin/internal/provider"
)

// Recover implements provider.Provider. The protocol has no request id, so an interrupted create is left for the user to resolve.
func (h *hosted) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if m.Old == nil {
		return nil, &provider.AmbiguousError{}
	}
	return h.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
}
