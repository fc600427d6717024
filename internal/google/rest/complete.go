package rest

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// appeared reads a new object, once it is in a state that its rules wait for.
func (w *write) appeared(ctx context.Context) (value.Object, error) {
	return awaitState(ctx, w, w.firstSight)
}

// firstSight reads an object that should exist. For a while a read may still miss
// it, be forbidden as it was for the free name, or find it only now and then.
func (w *write) firstSight(ctx context.Context) (value.Object, error) {
	for pace, found := w.cloud.polling(nameLag), 0; ; {
		read := w.get
		if pace.Spent() {
			read = w.getConfirmed
		}
		live, err := w.atRest(ctx, read)
		found++
		if live == nil {
			found = 0
		}
		if found >= max(1, w.kind.Rules.ConfirmReads) || err != nil && !w.mayBeUnseen(err) || pace.Spent() {
			return live, err
		}
		w.Status("waiting for it to become readable")
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
	}
}

// created returns what state keeps of a new object, whose first read is the one at that index.
func (c *creation) created(live value.Object, firstRead int) provider.Object {
	wanted := c.write.Mutation.New
	object := c.kind.ObjectFrom(c.write.compare.At, *wanted, wanted.Inputs, live)
	c.write.compare.Observer().FirstBaseline(wanted.Inputs, c.write.answer, c.write.reads[firstRead]).StoreIn(&object)
	return object
}

// unreadCreation returns what state keeps of a new object that the service refuses to show.
func (c *creation) unreadCreation() *provider.Object {
	object := c.kind.ObjectFrom(c.write.compare.At, *c.write.Mutation.New, c.kind.Requests.WithoutLate(c.write.Mutation.New.Inputs),
		c.write.answer)
	return &object
}

// complete checks a new object against the inputs that the service is known to
// echo. Some, like labels, only take with a second call.
func (c *creation) complete(ctx context.Context, object provider.Object, live value.Object) (*provider.Object, error) {
	wanted := object.Inputs
	if c.kind.Routes.Staged(wanted) {
		return &object, nil
	}
	object.Inputs = c.write.compare.Observer().Taken(wanted, live)
	edits := c.write.compare.Differ().Edits(object, wanted)
	if len(edits) == 0 {
		object.Inputs = wanted
		return &object, nil
	}
	if slices.ContainsFunc(edits, func(e model.Edit) bool { return !e.Route.Calls() }) {
		return &object, c.write.compare.Differ().Ignored(edits, wanted, live)
	}
	return c.amend(ctx, object, edits)
}

// amend updates a new object within its create.
func (c *creation) amend(ctx context.Context, object provider.Object, edits []model.Edit) (*provider.Object, error) {
	if c.write.progress.Name == "" {
		c.write.progress = progress{Sent: c.write.progress.Sent, Name: c.kind.Names.Relative(c.write.compare.At)}
	}
	c.write.progress.Operation, c.write.Unsure = "", false
	u := c.write.beginUpdate(object, edits)
	left, err := u.run(ctx, len(u.plan.Steps))
	if left == nil && !IsUnsettled(err) { // it is ours, whatever became of the second call
		left = &object
	}
	return left, err
}
