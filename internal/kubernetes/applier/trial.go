package applier

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Unvalidated starts the warning for a step that no dry run has checked.
const Unvalidated = "planned locally, and not validated by the cluster: "

// TryCreate finds out, without writing, whether a create would succeed. The body may be unknown.
// vacating says that an object which holds the name now will be gone by then.
func (a Applier) TryCreate(ctx context.Context, body value.Value, vacating bool) (Proposal, error) {
	var refusal error
	if !body.IsUnknown() {
		reply, err := a.DryCreate(ctx, body, true)
		status := kubeapi.Status(err)
		if err == nil || status.NotFound() {
			return Proposal{Result: reply.Object, Warnings: reply.Warnings}, err
		}
		if vacating && (status.Code == http.StatusConflict || onlyAllocated(status)) {
			return Proposal{}, nil
		}
		refusal = err
	}
	if !vacating {
		if live, _ := Fetch(ctx, a.Client, a.Addr); !live.IsNull() { // if the read fails, the create still refuses
			return Proposal{}, &provider.ExistsError{ID: a.Addr.ID()}
		}
	}
	return Proposal{}, refusal
}

// onlyAllocated reports whether all that is wrong is an address or port in use.
func onlyAllocated(status *kubeapi.StatusError) bool {
	return len(status.Details.Causes) > 0 &&
		!slices.ContainsFunc(status.Details.Causes, func(c kubeapi.Cause) bool { return !strings.HasSuffix(c.Message, "already allocated") })
}
