package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// creation is the write that makes an object, and tells it from those of others.
type creation struct {
	kind  *model.Kind
	write *write
}

func (w *write) creation() *creation { return &creation{kind: w.kind, write: w} }

// Create is as in provider.Provider.
func (c *Plain) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	defer end()
	if err := w.creation().survey(ctx); err != nil {
		return provider.Object{}, w.Conclude(err, nil)
	}
	object, err := w.creation().create(ctx)
	if err != nil {
		return provider.Object{}, w.Conclude(err, object)
	}
	return *object, nil
}

// survey saves what tells our object from others': that its name is free, or which look-alikes exist.
func (c *creation) survey(ctx context.Context) error {
	switch {
	case c.kind.Names.IDPath != nil:
		live, err := c.write.getTwice(ctx)
		// Some services forbid the read of what does not exist. The create itself then tells.
		c.write.progress.Hidden = transport.Code(err) == http.StatusForbidden
		if err != nil && !c.write.progress.Hidden {
			return err
		}
		if live != nil && !model.IsAssumed(live) {
			return &provider.ExistsError{ID: c.kind.Names.ID(c.write.compare.At, live)}
		}
	case !c.kind.Stamped():
		// Without the right to list, every look-alike will be a candidate.
		var err error
		c.write.progress.Known, err = c.lookAlikes(ctx)
		if err != nil && transport.Code(err) == 0 && !cannotList(err) {
			return err
		}
	}
	return c.write.save(ctx)
}

// create drives a create to its end from wherever its progress stands, and returns
// the object of ours that then exists, even with an error.
func (c *creation) create(ctx context.Context) (*provider.Object, error) {
	err := c.sendCreate(ctx)
	if c.write.onlyReadsTell(err) {
		if found, _ := c.findOurs(ctx); found {
			err = nil
		}
	}
	if _, taken := errors.AsType[*provider.ExistsError](err); taken || IsUnsettled(err) {
		return nil, err
	}
	if err != nil {
		left, err := c.remains(ctx, err)
		return c.outwait(ctx, left, err)
	}
	firstRead := len(c.write.reads)
	live, err := c.write.appeared(ctx)
	if transport.Refused(err) {
		return c.unreadCreation(), fmt.Errorf("it was created, but cannot be read back: %w", err)
	} else if err != nil {
		return nil, &unsettled{fmt.Errorf("it was created, but cannot be read back: %w", err)}
	}
	if live == nil {
		return nil, c.vanished()
	}
	object := c.created(live, firstRead)
	if err := c.kind.ProblemIn(live); err != nil {
		object.Problem = c.write.scrubber.Scrub(err.Error())
		return &object, err
	}
	return c.complete(ctx, object, live)
}

// vanished is the error of a create that succeeded and left nothing to read.
func (c *creation) vanished() error {
	err := fmt.Errorf("the service reported success, but %s does not exist", c.kind.Names.Relative(c.write.compare.At))
	if c.write.recovering() {
		return err // it has been deleted since
	}
	if c.write.requestID() == c.write.Mutation.New.Inputs[model.RequestID].Text() {
		return &diag.Error{Field: model.RequestID, Cause: err, Next: "the service took the call for a repeat of an earlier one: remove requestId"}
	}
	return &unsettled{err}
}

// sendCreate returns nil once the object is made and w.at says where it is.
func (c *creation) sendCreate(ctx context.Context) error {
	if at, ok := c.kind.Names.Parse(c.write.progress.Name); ok {
		c.write.compare.At = c.kind.Names.Qualified(at, c.write.Mutation.New.Inputs)
		return nil
	}
	m := c.kind.API.Methods[c.kind.REST.Create]
	nameWait := c.write.cloud.retrying(c.write.Status)
	nameWait.Budget = nameLag
	return c.write.Run(ctx, Call{
		Try:   func() error { return c.tryAndName(ctx, m) },
		Judge: func(failure error) Verdict { return c.judgeCreate(ctx, failure, nameWait) },
		Renew: func() error { return c.write.renew(ctx) },
	})
}

// tryAndName is tryCreate, followed by learning the name if the server picks it.
func (c *creation) tryAndName(ctx context.Context, m *schema.Method) error {
	reply, err := c.tryCreate(ctx, m)
	if c.kind.Names.IDPath != nil || reply.IsNull() {
		return err
	}
	if err != nil && !model.IsOperationFailure(err) {
		return err
	}
	return cmp.Or(c.learnName(ctx, m, reply, err != nil), err)
}

// judgeCreate says what follows a failed try. NameWait paces the wait for a name to come free.
func (c *creation) judgeCreate(ctx context.Context, failure error, nameWait *transport.Backoff) Verdict {
	named := c.write.compare.At[model.OwnID] != ""
	verdict := Usual(failure)
	switch {
	case c.mayBeTaken(failure):
		if found, err := c.findOurs(ctx); found || err != nil {
			return Verdict{Known: true, Err: err}
		}
		if showsDeleted(ctx, c.write.cloud, c.kind, c.write.compare.At) {
			return Verdict{Known: true, Err: model.NameHeld(c.kind, c.write.compare.At)}
		}
		if model.IsOperationFailure(failure) && !strings.Contains(failure.Error(), c.kind.Names.Relative(c.write.compare.At)) {
			return Verdict{} // what exists is something that the create would have made on the side
		}
		verdict = Verdict{Retry: true, Backoff: nameWait} // taken, yet not there: its holder is still coming or going
	case busy(failure) && named:
		if live, err := c.write.getTwice(ctx); live != nil || err != nil {
			return Verdict{} // it got far enough to need repair
		}
	}
	// A new request id may make a second object, unless the name is ours or the first try made none.
	verdict.Renew = model.IsOperationFailure(failure) && c.kind.Names.IDPath != nil
	if busy(failure) && !named {
		verdict.Renew = true
	}
	return verdict
}

// mayBeTaken reports whether a failure may mean that the object's own name is taken. An
// object that shows its operation exists once that starts, so the name was free.
func (c *creation) mayBeTaken(err error) bool {
	return transport.Exists(err) && c.kind.Names.IDPath != nil && (c.kind.Rules.LastOperation == "" || !model.IsOperationFailure(err))
}

// tryCreate sends the create, unless an earlier one turns out to have worked.
func (c *creation) tryCreate(ctx context.Context, m *schema.Method) (value.Value, error) {
	if c.write.progress.Operation != "" {
		return c.write.resume(ctx, m)
	}
	remembered := c.kind.Requests.TakesRequestID(m) && c.write.cloud.Now().Sub(c.write.progress.Sent) < requestMemory
	if c.write.Unsure && !remembered {
		if found, err := c.findOurs(ctx); found || err != nil {
			return value.Value{}, err
		}
	}
	stamp := ""
	if c.kind.Stamped() {
		stamp = c.write.Mutation.RequestID
	}
	req, err := c.kind.Requests.CreateRequest(c.write.compare.At, c.write.Mutation.New.Inputs, stamp)
	if err != nil {
		return value.Value{}, err
	}
	return c.write.send(ctx, m, req)
}

// remains returns what a failed create left behind.
func (c *creation) remains(ctx context.Context, failure error) (*provider.Object, error) {
	if !model.IsOperationFailure(failure) && !c.write.Unsure {
		return nil, failure
	}
	if c.write.compare.At[model.OwnID] == "" && model.IsOperationFailure(failure) && !c.kind.Stamped() {
		return nil, failure
	}
	c.write.Unsure = true
	// An operation that failed in an earlier run has left time for another to take the name.
	resumed := c.write.recovering() && c.kind.Names.IDPath != nil && c.kind.Rules.LastOperation == ""
	if c.write.compare.At[model.OwnID] == "" || !model.IsOperationFailure(failure) || resumed {
		found, err := c.findOurs(ctx)
		if IsUnsettled(err) {
			return nil, errors.Join(&unsettled{failure}, err)
		} else if !found {
			return nil, failure
		}
	}
	live, err := c.write.settled(ctx)
	switch {
	case c.write.progress.Hidden && transport.Code(err) == http.StatusForbidden: // as it was for the free name
		return nil, failure
	case err != nil:
		return nil, &unsettled{errors.Join(failure, err)}
	case live == nil:
		return nil, failure
	}
	object := c.created(live, len(c.write.reads)-1)
	if !model.IsOperationFailure(failure) { // an earlier try worked after all
		failure = c.kind.ProblemIn(live)
		if failure == nil {
			return c.complete(ctx, object, live)
		}
	}
	object.Problem = c.write.scrubber.Scrub(failure.Error())
	return &object, failure
}
