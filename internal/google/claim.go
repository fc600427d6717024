package google

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

var errNoList = errors.New("the API cannot list resources of this type")

// cannotList reports whether a list failed in a way that it always will.
func cannotList(err error) bool { return errors.Is(err, errNoList) || transport.Refused(err) }

// stampPath is the label that marks an object whose name the server picks.
func stampPath() value.Path { return value.Keys("labels", "purlin-create") }

func (k *kind) stamped() bool {
	labels := k.args.Find("labels")
	return k.idPath == nil && labels != nil && labels.Type.Kind == schema.Map && k.readable(value.Keys("labels")) && k.rest.List != ""
}

// whose looks for the object of a create whose answer we lack, and reports whether
// ours exists. The error is an ExistsError if another's has the name.
func (w *write) whose(ctx context.Context) (found bool, err error) {
	if w.idPath == nil {
		return w.search(ctx)
	}
	live, err := w.getConfirmed(ctx)
	taken := &provider.ExistsError{ID: w.id(w.at, live)}
	switch {
	case w.unsure && w.progress.Hidden && transport.Code(err) == http.StatusForbidden:
		return false, nil
	case err != nil && w.unsure:
		return false, &unsettled{err}
	case transport.Code(err) == http.StatusForbidden:
		return false, taken
	case errors.Is(err, ErrContradicted): // its holder is still coming or going
		return false, nil
	case live == nil:
		return false, err
	case !w.unsure:
		return false, taken
	}
	ours, logged := w.loggedAsOurs(ctx, live)
	if logged && !ours || !logged && w.contradicts(live) {
		return false, taken
	}
	return true, nil
}

// loggedAsOurs asks the service's log of operations which request made an object.
func (w *write) loggedAsOurs(ctx context.Context, live value.Object) (ours, logged bool) {
	id := live["id"].Text()
	if !w.rules.OperationLog || id == "" || !w.takesRequestID(w.api.Methods[w.rest.Create]) {
		return false, false
	}
	req := transport.Request{
		Verb: http.MethodGet, URL: w.root + scopeOf(w.relative(w.at)) + "/operations",
		Query: url.Values{"filter": {"targetId = " + id}},
	}
	operations, _ := w.listAll(ctx, req, "items") // a log that cannot be read is no evidence
	for _, operation := range operations {
		if operation.Get("targetId").Text() == id && strings.HasSuffix(operation.Get("operationType").Text(), "insert") {
			return operation.Get("clientOperationId").Text() == w.requestID(), true
		}
	}
	return false, false
}

// contradicts reports whether an object differs from our inputs where the service echoes them.
func (w *write) contradicts(live value.Object) bool {
	inputs := w.mutation.New.Inputs
	if w.staged(inputs) {
		return live[w.rules.Staging.Field].IsNull() && w.problemIn(live) == nil
	}
	for _, pattern := range w.rules.Echoed {
		for _, path := range inputs.Value().Expand(pattern) {
			// What a second call has yet to set is missing from our own object too.
			unset := live.At(path).IsZero() && w.route(value.Change{Path: path}).way == bySetter || w.rules.Late.Overlap(path)
			if w.readable(path) && !unset && !w.holds(path, inputs.At(path), live.At(path)) {
				return true
			}
		}
	}
	return false
}

// search finds an object whose name the server picked, by its stamp. Without one
// it never guesses: any new look-alike makes the outcome ambiguous.
func (w *write) search(ctx context.Context) (found bool, err error) {
	// The lost request may still be on its way.
	for pace := w.cloud.polling(readLag); !pace.Spent(); {
		names, err := w.lookAlikes(ctx)
		if transport.Code(err) == http.StatusNotFound { // without the parent there is none; the next round confirms it
			err = nil
		}
		if cannotList(err) {
			return false, &unsettled{&provider.AmbiguousError{}}
		} else if err != nil {
			return false, &unsettled{err}
		}
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(w.progress.Known, name) })
		if len(names) == 1 && w.stamped() {
			w.at, _ = w.parse(names[0])
			return true, w.saveName(ctx)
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
func (w *write) lookAlikes(ctx context.Context) ([]string, error) {
	req, holder, err := w.listRequest(w.at, w.mutation.New.Inputs)
	if err != nil {
		return nil, err
	}
	items, err := w.listAll(ctx, req, holder)
	var names []string
	for _, item := range items {
		alike := item.At(stampPath()).Text() == w.mutation.RequestID
		if !w.stamped() {
			alike = !w.contradicts(item.Fields())
		}
		if at, ok := w.addressInReply(item, w.at); ok && alike {
			names = append(names, w.relative(at))
		}
	}
	return names, err
}

// listAll returns the items that the pages of a list hold in a field.
func (w *write) listAll(ctx context.Context, req transport.Request, field string) (items []value.Value, err error) {
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	pages, err := w.cloud.client.Pages(ctx, req, func() *transport.Backoff { return w.cloud.retrying(w.status) })
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		items = append(items, page.Get(field).Items()...)
	}
	return items, nil
}
