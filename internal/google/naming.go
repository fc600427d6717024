package google

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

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
