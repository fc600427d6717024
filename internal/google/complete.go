package google

import (
	"context"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// appeared reads an object that should exist. For a while a read may still miss
// it, be forbidden as it was for the free name, or find it only now and then.
func (w *write) appeared(ctx context.Context) (value.Object, error) {
	for pace, found := w.cloud.polling(nameLag), 0; ; {
		read := w.get
		if pace.Spent() {
			read = w.getConfirmed
		}
		live, err := w.atRest(ctx, read)
		if found++; live == nil {
			found = 0
		}
		hidden := w.progress.Hidden && transport.Code(err) == http.StatusForbidden
		if found >= max(1, w.rules.ConfirmReads) || err != nil && !hidden || pace.Spent() {
			return live, err
		}
		w.status("waiting for it to become readable")
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
	}
}

// created returns what state keeps of a new object, whose first read is the one at that index.
func (w *write) created(live value.Object, firstRead int) provider.Object {
	wanted := w.mutation.New
	object := w.objectFrom(w.at, *wanted, wanted.Inputs, live)
	w.firstBaseline(wanted.Inputs, w.answer, w.reads[firstRead]).storeIn(&object)
	return object
}

// unreadCreation returns what state keeps of a new object that the service refuses to show.
func (w *write) unreadCreation() *provider.Object {
	object := w.objectFrom(w.at, *w.mutation.New, w.withoutLate(w.mutation.New.Inputs), w.answer)
	return &object
}

// withoutLate returns the inputs that the create itself sends.
func (k *kind) withoutLate(inputs value.Object) value.Object {
	for _, pattern := range k.rules.Late {
		for _, path := range slices.Backward(inputs.Value().Expand(pattern)) {
			inputs = inputs.With(path, value.Value{})
		}
	}
	return inputs
}

// complete checks a new object against the inputs that the service is known to
// echo. Some, like labels, only take with a second call.
func (w *write) complete(ctx context.Context, object provider.Object, live value.Object) (*provider.Object, error) {
	wanted := object.Inputs
	if w.staged(wanted) {
		return &object, nil
	}
	object.Inputs = w.taken(wanted, live)
	edits := w.edits(object, wanted)
	if len(edits) == 0 {
		object.Inputs = wanted
		return &object, nil
	}
	if slices.ContainsFunc(edits, func(e edit) bool { return !e.route.calls() }) {
		return &object, w.ignored(edits, wanted, live)
	}
	if w.progress.Name == "" {
		w.progress = progress{Sent: w.progress.Sent, Name: w.relative(w.at)}
	}
	w.progress.Operation, w.unsure = "", false
	u := update{write: w, old: object, new: *w.mutation.New}
	u.plan(edits)
	left, err := u.run(ctx, len(u.steps))
	if left == nil && !isUnsettled(err) { // it is ours, whatever became of the second call
		left = &object
	}
	return left, err
}

// taken returns the inputs that a create has put in force, as far as a read can prove otherwise.
func (c comparer) taken(wanted, live value.Object) value.Object {
	inputs, checked := wanted, slices.Concat(c.rules.Echoed, c.rules.Late)
	for _, setter := range c.rules.Setters {
		if setter.Methods != nil && c.offers(setter) {
			checked = append(checked, setter.Sets[0].Path)
		}
	}
	for _, pattern := range checked {
		for _, path := range wanted.Value().Expand(pattern) {
			seen := c.observed(path, wanted.At(path), live.At(path))
			if c.rules.Late.Cover(path) && !c.readable(path) {
				seen = value.Value{}
			}
			inputs = inputs.With(path, seen)
		}
	}
	for _, rule := range c.rules.Lists {
		if list, ok := c.membersAt(rule.Path); ok && c.readable(rule.Path) && !wanted.At(rule.Path).IsZero() {
			inputs = inputs.With(rule.Path, list.taken(wanted.At(rule.Path), live.At(rule.Path)))
		}
	}
	return inputs
}

// taken returns the elements that a create has made. The service may have
// reworded them, so only one of its own, or a missing one, needs another call.
func (m members) taken(wanted, live value.Value) value.Value {
	var items []value.Value
	for _, element := range elements(wanted) {
		_, key := m.key(element)
		switch twin := m.twin(element, live); {
		case twin.IsNull() && !key.IsNull():
		case m.kept(element) && !m.holds(m.elementPath(), element, twin):
			items = append(items, m.asInput(m.elementPath(), twin))
		default:
			items = append(items, element)
		}
	}
	return value.List(items...).SecretLike(wanted)
}
