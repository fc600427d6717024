package rest

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// cannotList reports whether a list failed in a way that it always will.
func cannotList(err error) bool { return errors.Is(err, model.ErrNoList) || transport.Refused(err) }

// findOurs looks for the object of a create whose answer we lack, and reports whether
// ours exists. The error is an ExistsError if another's has the name.
func (c *creation) findOurs(ctx context.Context) (found bool, err error) {
	if c.kind.Names.IDPath == nil {
		return c.search(ctx)
	}
	live, err := c.write.getConfirmed(ctx)
	taken := &provider.ExistsError{ID: c.kind.Names.ID(c.write.compare.At, live)}
	switch {
	case c.write.Unsure && c.write.progress.Hidden && transport.Code(err) == http.StatusForbidden:
		return false, nil
	case err != nil && c.write.Unsure:
		return false, &unsettled{err}
	case transport.Code(err) == http.StatusForbidden:
		return false, taken
	case errors.Is(err, ErrContradicted): // its holder is still coming or going
		return false, nil
	case live == nil, model.IsAssumed(live):
		return false, err
	case !c.write.Unsure:
		return false, taken
	}
	ours, logged := c.loggedAsOurs(ctx, live)
	if logged && !ours || !logged && c.write.compare.Contradicts(c.write.Mutation.New.Inputs, live) {
		return false, taken
	}
	return true, nil
}

// loggedAsOurs asks the service's log of operations which request made an object.
func (c *creation) loggedAsOurs(ctx context.Context, live value.Object) (ours, logged bool) {
	id := live["id"].Text()
	if !c.kind.Rules.OperationLog || id == "" || !c.kind.Requests.TakesRequestID(c.kind.API.Methods[c.kind.REST.Create]) {
		return false, false
	}
	req := transport.Request{
		Verb: http.MethodGet, URL: c.kind.Names.Root + model.ScopeOf(c.kind.Names.Relative(c.write.compare.At)) + "/operations",
		Query: url.Values{"filter": {"targetId = " + id}},
	}
	operations, _ := c.listAll(ctx, req, "items") // a log that cannot be read is no evidence
	for _, operation := range operations {
		if operation.Get("targetId").Text() == id && strings.HasSuffix(operation.Get("operationType").Text(), "insert") {
			return operation.Get("clientOperationId").Text() == c.write.requestID(), true
		}
	}
	return false, false
}

// search finds an object whose name the server picked, by its stamp. Without one
// it never guesses: any new look-alike makes the outcome ambiguous.
func (c *creation) search(ctx context.Context) (found bool, err error) {
	// The lost request may still be on its way.
	for pace := c.write.cloud.polling(readLag); !pace.Spent(); {
		names, err := c.lookAlikes(ctx)
		if transport.Code(err) == http.StatusNotFound { // without the parent there is none; the next round confirms it
			err = nil
		}
		if cannotList(err) {
			return false, &unsettled{&provider.AmbiguousError{}}
		} else if err != nil {
			return false, &unsettled{err}
		}
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(c.write.progress.Known, name) })
		if len(names) == 1 && c.kind.Stamped() {
			c.write.compare.At, _ = c.kind.Names.Parse(names[0])
			return true, c.saveName(ctx)
		}
		if len(names) > 0 {
			return false, &unsettled{&provider.AmbiguousError{Candidates: names}}
		}
		pace.First = readLag / 4
		if err := pace.Pause(ctx); err != nil {
			return false, &unsettled{err}
		}
	}
	return false, nil
}

// lookAlikes lists by name the objects that this create could have made.
func (c *creation) lookAlikes(ctx context.Context) ([]string, error) {
	req, holder, err := c.kind.Requests.ListRequest(c.write.compare.At, c.write.Mutation.New.Inputs)
	if err != nil {
		return nil, err
	}
	items, err := c.listAll(ctx, req, holder)
	var names []string
	for _, item := range items {
		alike := item.At(model.StampPath()).Text() == c.write.Mutation.RequestID
		if !c.kind.Stamped() {
			alike = !c.write.compare.Contradicts(c.write.Mutation.New.Inputs, item.Fields())
		}
		if at, ok := c.kind.Names.AddressInReply(item, c.write.compare.At); ok && alike {
			names = append(names, c.kind.Names.Relative(at))
		}
	}
	return names, err
}

// listAll returns the items that the pages of a list hold in a field.
func (c *creation) listAll(ctx context.Context, req transport.Request, field string) (items []value.Value, err error) {
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	pages, err := c.write.cloud.client.Pages(ctx, req, func() *transport.Backoff { return c.write.cloud.retrying(c.write.Status) })
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		items = append(items, page.Get(field).Items()...)
	}
	return items, nil
}
