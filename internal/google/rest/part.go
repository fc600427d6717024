package rest

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// fetchAmongOthers is fetch for a type whose get is virtual. It reads the parent or the list, and picks the object out.
func (c *Plain) fetchAmongOthers(ctx context.Context, k *model.Kind, at model.Address, status func(string)) (value.Object, error) {
	if k.REST.Part == nil {
		req, holder, err := k.Requests.ListRequest(at, nil)
		if err != nil {
			return nil, err
		}
		pages, err := c.sharedPages(ctx, req, status)
		if err != nil {
			return nil, err
		}
		return k.Names.InList(pages, holder, at), nil
	}
	part := c.comparer(ctx, k, at).Part()
	req, err := part.Request(part.Read, nil)
	if err != nil {
		return nil, err
	}
	pages, err := c.sharedPages(ctx, req, status)
	if err != nil {
		return nil, err
	}
	return part.Find(pages)
}

// sharedPages lets the neighbors that a plan reads at one time share a call. A write, which has
// a status to report to, makes its own: a shared call may have begun before the write.
func (c *Plain) sharedPages(ctx context.Context, req transport.Request, status func(string)) ([]value.Value, error) {
	read := func() ([]value.Value, error) {
		quiet := httplog.Show(ctx, httplog.Nothing) // the neighbors may hold secrets
		return c.client.Pages(quiet, req, func() *transport.Backoff { return c.retrying(status) })
	}
	if status != nil {
		return read()
	}
	shared, err, _ := c.client.Lists.Do("pages "+req.URL+"?"+req.Query.Encode(), func() (any, error) { return read() })
	pages, _ := shared.([]value.Value)
	return pages, err
}

// sendPart makes the real call that a part's create, update or delete stands for. The parts of one parent take turns.
func sendPart(ctx context.Context, w *write, m *schema.Method, virtual transport.Request) (value.Value, error) {
	part, methods := w.compare.Part(), w.kind.API.Methods
	read, err := part.Request(part.Read, nil)
	if err != nil {
		return value.Value{}, err
	}
	release, err := w.cloud.limits.Acquire(ctx, "parts of "+read.URL, 1, func() { w.Status("waiting for other changes to its parent") })
	if err != nil {
		return value.Value{}, w.InDoubt(err)
	}
	defer release()

	ctx = httplog.Show(ctx, httplog.Nothing) // the parent may hold secrets
	defer func() { w.answer = nil }()        // it shows the parent
	call, fields := part.Change, virtual.Body.Fields()
	adding, removing := m == methods[w.kind.REST.Create], m == methods[w.kind.REST.Delete]
	switch old := w.Mutation.Old; {
	case adding:
		call, fields = part.Add, w.kind.Requests.WithoutLate(w.Mutation.New.Inputs)
	case removing && part.Rewrites:
		fields = nil
	case removing:
		call, fields = part.Remove, old.Inputs
	case old != nil && !part.Rewrites:
		fields = part.WithClears(fields, old.Inputs)
	}
	if part.Rewrites {
		return rewriteParent(ctx, w, read, fields, adding)
	}
	req, err := part.Request(call, fields)
	if err != nil {
		return value.Value{}, err
	}
	return w.call(ctx, methods[call.Method], req)
}

// rewriteParent writes the parent's list with one element changed, and starts again whenever another writer came between.
func rewriteParent(ctx context.Context, w *write, read transport.Request, fields value.Object, adding bool) (value.Value, error) {
	part := w.compare.Part()
	for try := 1; ; try++ {
		parent, err := w.cloud.client.Retry(ctx, read, w.cloud.retrying(w.Status))
		if err != nil {
			return value.Value{}, err
		}
		req, err := part.Rewrite(parent, fields, adding)
		if err != nil {
			return value.Value{}, err
		}
		reply, err := w.call(ctx, w.kind.API.Methods[part.Add.Method], req)
		if !transport.Stale(err) || model.IsOperationFailure(err) || try == staleTries {
			return reply, err
		}
	}
}

// InputsLike returns the given inputs of a stored object, with the value of a read wherever that means something else.
func (h Host) InputsLike(ctx context.Context, stored provider.Stored, read value.Object) (value.Object, error) {
	k, at, err := h.cloud.locate(stored.URN.Type(), stored.Object)
	if err != nil {
		return nil, err
	}
	return h.cloud.comparer(ctx, k, at).Observer().Imported(read, &stored.Object, h.Default("project")).Inputs, nil
}

// Restores reports whether the deletion of a stored singleton puts back what its create found.
func (h Host) Restores(stored provider.Stored) bool {
	k, err := h.cloud.kind(stored.URN.Type())
	return err == nil && k.Restores(stored.Object.Private)
}
