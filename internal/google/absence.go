package google

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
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

// saysMissing reports whether the failure of a read stands for an object that does not exist.
func (k *kind) saysMissing(err error) bool {
	code := transport.Code(err)
	return code == http.StatusNotFound || slices.Contains(k.rules.Missing, code) && !transport.Barred(err)
}

// getConfirmed reads an object that is thought to exist. It is nil only if a second read misses
// it too, and its collection, where that can be listed, does not show it.
func (c *cloud) getConfirmed(ctx context.Context, k *kind, at address, inputs value.Object, status func(string)) (value.Object, error) {
	live, miss := c.fetch(ctx, k, at, status)
	if !k.saysMissing(miss) {
		return live, Advise(miss)
	}
	listed, err := c.isListed(ctx, k, at, inputs, status)
	switch {
	case transport.Code(err) == http.StatusForbidden && transport.Code(miss) == http.StatusForbidden:
		return nil, Advise(miss) // it is the right that is missing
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
	if listed, err = c.isListed(ctx, k, at, inputs, status); listed || err != nil && !k.saysMissing(err) {
		return nil, Contradicted(k.relative(at), "a list of its collection has it")
	}
	return nil, nil
}

// isListed reports whether the list of an object's collection shows it. Reads that miss at the same time share one list.
func (c *cloud) isListed(ctx context.Context, k *kind, at address, inputs value.Object, status func(string)) (bool, error) {
	req, holder, err := k.listRequest(at, inputs)
	if err != nil {
		return false, err
	}
	shared, err, _ := c.client.Lists.Do(req.URL+"?"+req.Query.Encode(), func() (any, error) {
		quiet := httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
		pages, err := c.client.Pages(quiet, req, func() *transport.Backoff { return c.retrying(status) })
		names := map[string]bool{}
		for _, page := range pages {
			for _, item := range page.Get(holder).Items() {
				if name := k.listedAs(item, at); name != "" && !k.gone(item) {
					names[name] = true
				}
			}
		}
		return names, err
	})
	names, _ := shared.(map[string]bool)
	if names[k.identity(at)] {
		return true, nil
	}
	return false, err
}

// listedAs returns the identity of an item in the list of the collection of near, or "".
func (k *kind) listedAs(item value.Value, near address) string {
	parents := address{}
	for _, part := range k.self {
		// What follows the collection in a name is the item's own, as a record set's type is.
		if own := item.Get(part.Var).Text(); own != "" && part.Var != ownID && !k.createPath().Has(part.Var) {
			parents[part.Var] = own
		} else if part.Var != "" {
			parents[part.Var] = near[part.Var]
		}
	}
	at, ok := k.addressInReply(item, parents)
	if !ok {
		return ""
	}
	return k.identity(k.qualified(at, item.Fields()))
}

// ShowsDeleted reports whether a read from an API is of an object that has been deleted.
func (h Host) ShowsDeleted(api *schema.API, read value.Value) bool {
	rules, err := h.cloud.quirks.For(api.Name, api.Version, "")
	return err == nil && (&kind{rules: rules}).gone(read)
}

// getTwice is get for a name that is thought to be free, where a list would cost too much.
func (w *write) getTwice(ctx context.Context) (value.Object, error) {
	if live, err := w.get(ctx); live != nil || err != nil {
		return live, err
	}
	return w.get(ctx)
}

func (w *write) getConfirmed(ctx context.Context) (value.Object, error) {
	object := w.mutation.Old
	if object == nil {
		object = w.mutation.New
	}
	return w.cloud.getConfirmed(ctx, w.kind, w.at, object.Inputs, w.status)
}
