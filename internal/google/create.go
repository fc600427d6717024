package google

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Create implements provider.Provider.
func (c *cloud) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	defer end()
	if err := w.survey(ctx); err != nil {
		return provider.Object{}, w.conclude(err, nil)
	}
	object, err := w.create(ctx)
	if err != nil {
		return provider.Object{}, w.conclude(err, object)
	}
	return *object, nil
}

// survey saves what tells our object from others': that its name is free, or which look-alikes exist.
func (w *write) survey(ctx context.Context) error {
	switch {
	case w.idPath != nil:
		live, err := w.getTwice(ctx)
		// Some services forbid the read of what does not exist. The create itself then tells.
		if w.progress.Hidden = transport.Code(err) == http.StatusForbidden; err != nil && !w.progress.Hidden {
			return err
		}
		if live != nil {
			return &provider.ExistsError{ID: w.id(w.at, live)}
		}
	case !w.stamped():
		// Without the right to list, every look-alike will be a candidate.
		var err error
		if w.progress.Known, err = w.lookAlikes(ctx); err != nil && transport.Code(err) == 0 && !cannotList(err) {
			return err
		}
	}
	return w.save(ctx)
}

// create drives a create to its end from wherever its progress stands, and returns
// the object of ours that then exists, even with an error.
func (w *write) create(ctx context.Context) (*provider.Object, error) {
	err := w.sendCreate(ctx)
	if w.onlyReadsTell(err) {
		if found, _ := w.whose(ctx); found {
			err = nil
		}
	}
	if _, taken := errors.AsType[*provider.ExistsError](err); taken || isUnsettled(err) {
		return nil, err
	}
	if err != nil {
		return w.remains(ctx, err)
	}
	firstRead := len(w.reads)
	live, err := w.appeared(ctx)
	if transport.Refused(err) {
		return w.unreadCreation(), fmt.Errorf("it was created, but cannot be read back: %w", err)
	} else if err != nil {
		return nil, &unsettled{fmt.Errorf("it was created, but cannot be read back: %w", err)}
	}
	if live == nil {
		return nil, w.vanished()
	}
	object := w.created(live, firstRead)
	if err := w.problemIn(live); err != nil {
		object.Problem = w.scrub(err.Error())
		return &object, err
	}
	return w.complete(ctx, object, live)
}

// vanished is the error of a create that succeeded and left nothing to read.
func (w *write) vanished() error {
	err := fmt.Errorf("the service reported success, but %s does not exist", w.relative(w.at))
	if w.recovering() {
		return err // it has been deleted since
	}
	if w.requestID() == w.mutation.New.Inputs[requestID].Text() {
		return &diag.Error{Field: requestID, Cause: err, Next: "the service took the call for a repeat of an earlier one: remove requestId"}
	}
	return &unsettled{err}
}

// sendCreate returns nil once the object is made and w.at says where it is.
func (w *write) sendCreate(ctx context.Context) error {
	if at, ok := w.parse(w.progress.Name); ok {
		w.at = w.qualified(at, w.mutation.New.Inputs)
		return nil
	}
	m := w.api.Methods[w.rest.Create]
	retry, nameWait := w.cloud.retrying(w.status), w.cloud.retrying(w.status)
	nameWait.Budget = nameLag
	for {
		reply, err := w.tryCreate(ctx, m)
		if w.idPath == nil && !reply.IsNull() && (err == nil || isOperationFailure(err)) {
			if unnamed := w.learnName(ctx, m, reply, err != nil); unnamed != nil {
				return unnamed
			}
		}
		backoff := retry
		switch {
		case err == nil || isUnsettled(err):
			return err
		case w.mayBeTaken(err):
			if found, err := w.whose(ctx); found || err != nil {
				return err
			}
			if isOperationFailure(err) && !strings.Contains(err.Error(), w.relative(w.at)) {
				return err // what exists is something that the create would have made on the side
			}
			backoff = nameWait // taken, yet not there: its holder is still coming or going
		case busy(err) && w.at[ownID] != "":
			if live, unread := w.getTwice(ctx); live != nil || unread != nil {
				return err // it got far enough to need repair
			}
		case !again(err) && !busy(err) && !aborted(err):
			return err
		}
		if stop := backoff.After(ctx, err); stop != nil {
			return w.gaveUp(ctx, stop)
		}
		if isOperationFailure(err) && w.idPath != nil || busy(err) && w.at[ownID] == "" {
			if err := w.renew(ctx); err != nil {
				return err
			}
		}
	}
}

// mayBeTaken reports whether a failure may mean that the object's own name is taken. An
// object that shows its operation exists once that starts, so the name was free.
func (w *write) mayBeTaken(err error) bool {
	return transport.Exists(err) && w.idPath != nil && (w.rules.LastOperation == "" || !isOperationFailure(err))
}

// tryCreate sends the create, unless an earlier one turns out to have worked.
func (w *write) tryCreate(ctx context.Context, m *schema.Method) (value.Value, error) {
	if w.progress.Operation != "" {
		return w.resume(ctx, m)
	}
	remembered := w.takesRequestID(m) && w.cloud.Now().Sub(w.progress.Sent) < requestMemory
	if w.unsure && !remembered {
		if found, err := w.whose(ctx); found || err != nil {
			return value.Value{}, err
		}
	}
	req, err := w.createRequest(m)
	if err != nil {
		return value.Value{}, err
	}
	return w.send(ctx, m, req)
}

func (w *write) createRequest(m *schema.Method) (transport.Request, error) {
	inputs := w.withoutLate(w.mutation.New.Inputs)
	segments, ok := w.createPath().Fill(w.at)
	if !ok {
		return transport.Request{}, fmt.Errorf("the inputs do not fill the path %s", w.createPath())
	}
	req := w.newRequest(m, segments, inputs)
	// Some APIs want a part of the path again, as projectId.
	for variable, text := range w.at {
		twin := variable + "Id"
		if param := m.Query.Find(twin); param != nil && !req.Query.Has(twin) && w.args.Find(twin) == nil {
			req.Query.Set(twin, text)
		}
		if w.inBody(twin) && inputs[twin].IsNull() && m.PathParams.Find(twin) != nil {
			inputs = inputs.With(value.Keys(twin), value.String(text))
		}
	}
	if w.rest.IDStyle == schema.IDInFullName || w.rest.IDStyle == schema.IDInPath && w.inBody(w.idPath.Top()) {
		name, _ := w.nameAt(w.at)
		inputs = inputs.With(w.idPath, value.String(strings.Join(name.Segments, "/")))
	}
	if w.stamped() {
		inputs = inputs.With(stampPath(), value.String(w.mutation.RequestID))
	}
	resource, request := value.Object{}, value.Object{}
	for name, v := range inputs {
		if w.inBody(name) {
			resource[name] = v
		}
		// A wrapper's field, or a part of the path that the body must repeat.
		f := w.fields(m.Request).Find(w.wireName(name))
		if f != nil && name != requestID && !f.Flags.Has(schema.OutputOnly) &&
			(w.rest.Wrapper != "" || !w.inBody(name) && (f.Flags.Has(schema.Required) || !w.self.Has(name))) {
			request[f.Name] = v
		}
	}
	if w.rest.Wrapper != "" {
		request[w.rest.Wrapper] = resource.Value()
	} else {
		for name, v := range resource {
			request[name] = v
		}
	}
	if m.Request != "" {
		req.Body = request.Value()
	}
	return req, nil
}

// remains returns what a failed create left behind.
func (w *write) remains(ctx context.Context, failure error) (*provider.Object, error) {
	if !isOperationFailure(failure) && !w.unsure {
		return nil, failure
	}
	if w.at[ownID] == "" && isOperationFailure(failure) && !w.stamped() {
		return nil, failure
	}
	w.unsure = true
	// An operation that failed in an earlier run has left time for another to take the name.
	resumed := w.recovering() && w.idPath != nil && w.rules.LastOperation == ""
	if w.at[ownID] == "" || !isOperationFailure(failure) || resumed {
		found, err := w.whose(ctx)
		if isUnsettled(err) {
			return nil, errors.Join(&unsettled{failure}, err)
		} else if !found {
			return nil, failure
		}
	}
	live, err := w.settled(ctx)
	switch {
	case w.progress.Hidden && transport.Code(err) == http.StatusForbidden: // as it was for the free name
		return nil, failure
	case err != nil:
		return nil, &unsettled{errors.Join(failure, err)}
	case live == nil:
		return nil, failure
	}
	object := w.created(live, len(w.reads)-1)
	if !isOperationFailure(failure) { // an earlier try worked after all
		if failure = w.problemIn(live); failure == nil {
			return w.complete(ctx, object, live)
		}
	}
	object.Problem = w.scrub(failure.Error())
	return &object, failure
}
