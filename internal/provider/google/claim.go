package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

var errNoList = errors.New("the API cannot list resources of this type")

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
	live, err := w.get(ctx)
	taken := &provider.ExistsError{ID: w.id(w.at, live)}
	switch {
	case w.unsure && w.progress.Hidden && transport.Code(err) == http.StatusForbidden:
		return false, nil
	case err != nil && w.unsure:
		return false, &unsettled{err}
	case transport.Code(err) == http.StatusForbidden:
		return false, taken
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
	operations, _ := w.pages(ctx, req, "items") // a log that cannot be read is no evidence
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
		if errors.Is(err, errNoList) {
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
	items, err := w.pages(ctx, req, holder)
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

func (w *write) pages(ctx context.Context, req transport.Request, field string) ([]value.Value, error) {
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	var items []value.Value
	for seen := map[string]bool{"": true}; ; {
		page, err := w.cloud.client.Retry(ctx, req, w.cloud.retrying(w.status))
		if err != nil {
			return nil, err
		}
		items = append(items, page.Get(field).Items()...)
		token := page.Get("nextPageToken").Text()
		if seen[token] {
			return items, nil
		}
		seen[token] = true
		req.Query.Set("pageToken", token)
	}
}

// learnName takes the server's name for a new object from its reply, and saves it before any further call.
func (w *write) learnName(ctx context.Context, m *schema.Method, reply value.Value, failed bool) error {
	resource := reply
	for _, f := range w.fields(m.Response) {
		if f.Type.Ref == w.object && m.Response != w.object { // the reply wraps it
			resource = reply.Get(f.Name)
		}
	}
	at, ok := w.addressInReply(resource, w.at)
	if m.Operation != "" && m.Response != w.object {
		at, ok = w.addressInOperation(reply)
	}
	if ok {
		w.at = at
	}
	switch {
	case failed: // the saved operation leads back here, and tells of the failure too
		return nil
	case ok:
		return w.saveName(ctx)
	}
	if found, err := w.search(ctx); found || err != nil {
		return err
	}
	return &unsettled{fmt.Errorf("the reply to the create does not name the new %s", w.name)}
}

func (w *write) saveName(ctx context.Context) error {
	w.progress.Name = w.relative(w.at)
	return w.save(ctx)
}

func (w *write) addressInOperation(operation value.Value) (address, bool) {
	if at, ok := w.addressInReply(operation.Get("response"), w.at); ok {
		return at, true
	}
	metadata := operation.Get("metadata")
	for _, link := range []value.Value{operation.Get("targetLink"), metadata.Get("target"), metadata.Get("name"), operation.Get("targetId")} {
		if at, ok := w.addressNamed(link.Text(), w.at); ok {
			return at, true
		}
	}
	return nil, false
}

func (k *kind) addressInReply(resource value.Value, near address) (address, bool) {
	for _, path := range []string{cmp.Or(k.rest.IDField, "name"), "selfLink", "self"} {
		if at, ok := k.addressNamed(resource.At(dotted(path)).Text(), near); ok {
			return at, true
		}
	}
	return nil, false
}

// addressNamed reads a full name or a bare id. Parents keep our spelling, where
// the service may use a project's number.
func (k *kind) addressNamed(text string, near address) (address, bool) {
	at, ok := k.parse(text)
	if !ok {
		if text == "" || strings.Contains(text, "/") {
			return nil, false
		}
		at = address{ownID: text}
	}
	ours := maps.Clone(near)
	maps.DeleteFunc(ours, func(variable, text string) bool { return variable == ownID || text == "" || text == "-" })
	maps.Copy(at, ours)
	_, ok = k.nameAt(at)
	return at, ok
}
