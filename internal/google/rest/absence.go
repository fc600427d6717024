package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// ErrContradicted is the cause when a read misses an object that other answers show to exist.
var ErrContradicted = errors.New("the service answers that it does not exist, but also shows it")

// Contradicted returns the error of a read that missed what a name stands for, against other evidence.
func Contradicted(name, evidence string) error {
	return &diag.Error{
		Cause: fmt.Errorf("%s: %w: %s", name, ErrContradicted, evidence),
		Next:  "try again later; if it lasts, check any proxy between this machine and Google",
	}
}

// getConfirmed reads an object that is thought to exist. It is nil only if a second read misses
// it too, and its collection, where that can be listed, does not show it.
func (c *Plain) getConfirmed(ctx context.Context, k *model.Kind, at model.Address, inputs value.Object,
	status func(string)) (value.Object, error) {
	live, miss := c.fetch(ctx, k, at, status)
	if !k.SaysMissing(miss) {
		return live, Advise(askParent(ctx, c, k, at, miss))
	}
	listed, err := c.isListed(ctx, k, at, inputs, status)
	switch {
	case transport.Code(err) == http.StatusForbidden && transport.Code(miss) == http.StatusForbidden:
		return nil, Advise(askParent(ctx, c, k, at, miss)) // with a parent, it is the right that is missing
	case err != nil && (transport.Transient(err) || ctx.Err() != nil):
		return nil, Advise(fmt.Errorf("a read did not find it, and that cannot be confirmed: %w", err))
	}
	// A list may trail a delete, as a read may trail a create.
	for pace := c.polling(readLag); ; {
		pace.First = readLag / 20
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
		if live, err := c.get(ctx, k, at, status); live != nil || err != nil || !listed {
			return live, err
		}
		if pace.Spent() {
			break
		}
	}
	listed, err = c.isListed(ctx, k, at, inputs, status)
	if listed || err != nil && !k.SaysMissing(err) {
		return nil, Contradicted(k.Names.Relative(at), "a list of its collection has it")
	}
	return nil, nil
}

// isListed reports whether the list of an object's collection shows it. Reads that miss at the same time share one list.
func (c *Plain) isListed(ctx context.Context, k *model.Kind, at model.Address, inputs value.Object, status func(string)) (bool, error) {
	req, holder, err := k.Requests.ListRequest(at, inputs)
	if err != nil {
		return false, err
	}
	shared, err, _ := c.client.Lists.Do(req.URL+"?"+req.Query.Encode(), func() (any, error) {
		quiet := httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
		pages, err := c.client.Pages(quiet, req, func() *transport.Backoff { return c.retrying(status) })
		names := map[string]bool{}
		for _, page := range pages {
			for _, item := range page.Get(holder).Items() {
				if own, ok := k.Names.ListedAs(item, at); ok && !model.IsGone(k.Rules, item) {
					names[k.Names.Identity(own)] = true
				}
			}
		}
		return names, err
	})
	names, _ := shared.(map[string]bool)
	if names[k.Names.Identity(at)] {
		return true, nil
	}
	return false, err
}

// ShowsDeleted reports whether a read from an API is of an object that has been deleted.
func (h Host) ShowsDeleted(api *schema.API, read value.Value) bool {
	rules, err := h.cloud.quirks.For(api.Name, api.Version, "")
	return err == nil && model.IsGone(rules, read)
}

// getTwice is get for a name that is thought to be free, where a list would cost too much.
func (w *write) getTwice(ctx context.Context) (value.Object, error) {
	if live, err := w.get(ctx); live != nil || err != nil {
		return live, err
	}
	return w.get(ctx)
}

func (w *write) getConfirmed(ctx context.Context) (value.Object, error) {
	object := w.Mutation.Old
	if object == nil {
		object = w.Mutation.New
	}
	return w.cloud.getConfirmed(ctx, w.kind, w.compare.At, object.Inputs, w.Status)
}
