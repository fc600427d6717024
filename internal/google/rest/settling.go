package rest

import (
	"context"
	"net/http"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
)

// RulesOf returns the rules of a type of any lifecycle. They are empty if a file is at fault, which the plan reports.
func RulesOf(h Host, api *schema.API, resource *schema.Resource) *quirks.Rules {
	rules, err := h.cloud.quirks.For(api.Name, api.Version, resource.Name)
	if err != nil {
		return &quirks.Rules{}
	}
	return rules
}

type admittedKey struct{}

// Admit is as in provider.Admitter. Any failure is left for the mutation to meet again and report.
func Admit(ctx context.Context, h Host, m provider.Mutation) (admitted context.Context, leave func()) {
	_, leave, err := h.cloud.begin(ctx, m)
	if err != nil {
		return ctx, func() {}
	}
	return context.WithValue(ctx, admittedKey{}, true), leave
}

// mayBeUnseen reports whether a read of a new object may have failed because not every server knows it yet.
func (w *write) mayBeUnseen(err error) bool {
	if w.progress.Hidden && transport.Code(err) == http.StatusForbidden {
		return true
	}
	settles := w.kind.Rules.Settles
	return settles != nil && model.IsAmong(settles.Refusals, err)
}

// showsDeleted reports whether a name is that of a deleted object which the service still holds.
func showsDeleted(ctx context.Context, c *Plain, k *model.Kind, at model.Address) bool {
	if !model.HoldsName(k) {
		return false
	}
	live, err := c.fetch(ctx, k, at, nil)
	return live == nil && err == nil
}

// outwait repairs an object whose create failed for want of a recent grant, until that has taken effect.
func (c *creation) outwait(ctx context.Context, left *provider.Object, failure error) (*provider.Object, error) {
	if left == nil || !transport.Lagging(failure) {
		return left, failure
	}
	edits := c.write.compare.Differ().WithRepairs(nil, c.write.Mutation.New.Inputs)
	if len(edits) == 0 || c.write.cloud.retrying(c.write.Status).After(ctx, failure) != nil {
		return left, failure
	}
	return c.amend(ctx, *left, edits)
}

// asRepair adds the parameters without which a service would pass over values that it has already.
func (u *updating) asRepair(req transport.Request, m *schema.Method) transport.Request {
	if u.plan.Old.Problem == "" && u.write.progress.Attempt == 0 {
		return req
	}
	for name, text := range u.kind.Rules.RepairWith {
		if m.Query.Find(name) != nil {
			req.Query.Set(name, text)
		}
	}
	return req
}
