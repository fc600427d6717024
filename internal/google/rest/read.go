package rest

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Read is as in provider.Provider.
func (c *Plain) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	old := stored.Object
	if c.offline {
		return &old, nil
	}
	k, at, err := c.locate(stored.URN.Type(), old)
	if err != nil {
		return nil, err
	}
	live, err := c.getConfirmed(c.logging(ctx, stored.URN, &old), k, at, old.Inputs, nil)
	if c.stopped().keepsUnread(stored, err) {
		return &old, nil
	}
	if live == nil {
		return nil, err
	}
	if k.Retired { // with the schema went the knowledge of what is secret or has drifted
		return &old, nil
	}
	return c.comparer(ctx, k, at).Observer().Refreshed(old, live), nil
}

// get reads an object. It is nil if this one answer says that there is none.
func (c *Plain) get(ctx context.Context, k *model.Kind, at model.Address, status func(string)) (value.Object, error) {
	live, err := c.fetch(ctx, k, at, status)
	if k.SaysMissing(err) {
		return nil, nil
	}
	return live, Advise(err)
}

// fetch is get with the service's error as it came. It is nil without one for an object that shows as deleted.
func (c *Plain) fetch(ctx context.Context, k *model.Kind, at model.Address, status func(string)) (value.Object, error) {
	if k.API.Methods[k.REST.Get].Virtual {
		return c.fetchAmongOthers(ctx, k, at, status)
	}
	req, err := k.Requests.GetRequest(at)
	if err != nil {
		return nil, err
	}
	reply, err := c.client.Retry(ctx, req, c.retrying(status))
	if err != nil || model.IsGone(k.Rules, reply) {
		return nil, err
	}
	return reply.Fields(), nil
}

// Lookup is as in provider.Provider.
func (c *Plain) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return nil, err
	}
	var declared value.Object
	if req.Like != nil {
		declared = req.Like.Inputs
	}
	at, err := k.Names.AddressFrom(req.ID, declared, c.settings)
	if err != nil {
		return nil, err
	}
	comparer := c.comparer(ctx, k, at)
	if project := declared["project"].Text(); comparer.SameProject(project, at["project"]) && project != "" {
		at["project"] = project
	}
	live, err := c.get(ctx, k, at, nil)
	if live == nil {
		return nil, err
	}
	return comparer.Observer().Imported(live, req.Like, c.settings["project"]), nil
}
