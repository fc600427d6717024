package rest

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
)

// List returns the objects of a type in one collection, by the type's list method.
func (c *Plain) List(ctx context.Context, req provider.ListRequest) ([]provider.Listed, error) {
	k, err := c.kind(req.Token)
	if err != nil {
		return nil, err
	}
	at, within, err := k.Names.ListAddress(req.Within, c.settings)
	if err != nil {
		return nil, err
	}
	call, holder, err := k.Requests.ListRequest(at, within)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", req.Token, err, errors.ErrUnsupported)
	}
	pages, err := Host{c}.Pages(httplog.Show(ctx, httplog.Nothing), call) // the objects may hold secrets
	if err != nil {
		return nil, Advise(err)
	}
	var found []provider.Listed
	for _, page := range pages {
		for _, item := range page.Get(holder).Items() {
			if own, ok := k.Names.ListedAs(item, at); ok && !model.IsGone(k.Rules, item) {
				found = append(found, provider.Listed{ID: k.Names.ID(own, item.Fields()), Identity: k.Names.Identity(own)})
			}
		}
	}
	return found, nil
}
