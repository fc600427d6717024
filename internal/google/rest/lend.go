package rest

import (
	"context"
	"net/http"

	"github.com/purlin-iac/purlin/internal/provider"
)

// LendIdentity lets the run's other providers reach a server of ours as the identity that calls Google.
func LendIdentity(h Host, access string) {
	authorize := h.cloud.client.Authorize
	if access == "" || authorize == nil || h.cloud.offline {
		return
	}
	provider.Lend(h.cloud.run, access, func(ctx context.Context) (string, error) {
		header := http.Header{}
		err := authorize(ctx, header)
		return header.Get("Authorization"), err
	})
}
