package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	readLag       = 3 * time.Second  // how long a read may trail a write
	nameLag       = 2 * time.Minute  // how long a name may take to appear, or to come free
	requestMemory = 50 * time.Minute // how long a service is trusted to know a request id
)

// progress is what a mutation keeps on disk for recovery.
type progress struct {
	// Sent is when the first call was about to go out. For a create it also says
	// that the name was free then.
	Sent      time.Time `json:"sent,omitzero"`
	Hidden    bool      `json:"hidden,omitempty"`  // a read of the name was forbidden, as some services answer for a free one
	Step      string    `json:"step,omitempty"`    // of an update: those before it are done
	Attempt   int       `json:"attempt,omitempty"` // how many request ids the step has used up
	Operation string    `json:"operation,omitempty"`
	Name      string    `json:"name,omitempty"`  // what the server called the new object
	Known     []string  `json:"known,omitempty"` // the look-alikes that were there before a create
}

// write is one mutation under way.
type write struct {
	kind    *model.Kind
	compare model.Comparer
	*Attempt
	progress progress
	// answer is the object as the reply to the latest write showed it, if it did.
	answer value.Object
	reads  []value.Object // of the object at rest, in order
}

// begin starts a mutation, once the limits on its API, type and parent allow.
func (c *Plain) begin(ctx context.Context, m provider.Mutation) (w *write, end func(), err error) {
	var k *model.Kind
	var at model.Address
	if m.Old != nil {
		k, at, err = c.locate(m.URN.Type(), *m.Old)
	} else if k, err = c.kind(m.URN.Type()); err == nil {
		at = k.Names.AddressIn(m.New.Inputs)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case c.client.ReadOnly:
		return nil, nil, transport.ErrReadOnly
	case m.New != nil && k.Retired:
		return nil, nil, fmt.Errorf("%s has left the catalog, so it can only be read and deleted", m.URN.Type())
	case m.New != nil && m.New.Inputs.Value().Contains(func(v value.Value) bool { return v.IsUnknown() || v.Kind() == value.KindSealed }):
		return nil, nil, errors.New("an input is still unknown or encrypted")
	}
	w = &write{kind: k, compare: c.comparer(ctx, k, at), Attempt: Host{c}.Begin(m)}
	if err := json.Unmarshal(m.Progress.Value().JSON(), &w.progress); err != nil {
		return nil, nil, fmt.Errorf("the saved progress of the interrupted step cannot be read: %w", err)
	}
	end, err = w.admit(ctx)
	return w, end, err
}

// admit takes the narrowest limit first, so that waiting for it holds up no other work.
func (w *write) admit(ctx context.Context) (end func(), err error) {
	if ctx.Value(admittedKey{}) != nil {
		return func() {}, nil
	}
	parent, _ := w.kind.Names.Self[:max(0, len(w.kind.Names.Self)-2)].Fill(w.compare.At)
	holder := w.holder()
	var held []func()
	end = func() {
		for _, release := range held {
			release()
		}
	}
	for _, limit := range []struct {
		level, scope string
		size         int
	}{
		{"within", w.kind.Names.Service + " " + holder, min(len(holder), 1)},
		{"parent", w.kind.Names.Service + " " + strings.Join(parent, "/"), w.kind.Rules.Limits.Parent},
		{"type", w.kind.Names.Service + " " + w.kind.Name, w.kind.Rules.Limits.Type},
		{"api", w.kind.Names.Service, w.kind.Rules.Limits.API},
	} {
		waiting := func() { w.Status("waiting for other changes to " + limit.scope) }
		release, err := w.cloud.limits.Acquire(ctx, fmt.Sprint(limit), limit.size, waiting)
		if err != nil {
			end()
			return nil, err
		}
		held = append(held, release)
	}
	return end, nil
}

// holder returns the name of the object, or its ancestor, that takes one change at a time, if any does.
func (w *write) holder() string {
	for i, part := range w.kind.Names.Self[:len(w.kind.Names.Self)-1] {
		if part.Var == "" && part.Literal == w.kind.Rules.Limits.Within {
			segments, _ := w.kind.Names.Self[:i+2].Fill(w.compare.At)
			return strings.Join(segments, "/")
		}
	}
	return ""
}

func (w *write) get(ctx context.Context) (value.Object, error) {
	return w.cloud.get(ctx, w.kind, w.compare.At, w.Status)
}

// save puts the progress on disk. No write may follow its failure.
func (w *write) save(ctx context.Context) error {
	return w.Save(ctx, w.encodeProgress())
}

func (w *write) encodeProgress() value.Object {
	if w.progress.Sent.IsZero() {
		w.progress.Sent = w.cloud.Now().UTC()
	}
	data, _ := json.Marshal(w.progress) // its fields always encode
	saved, _ := value.ParseJSON(data)
	return saved.Fields()
}

// requestID returns the id of the current attempt of the current step. A repeat
// of the same call gets the same one, in this run or a later one.
func (w *write) requestID() string {
	m := w.Mutation
	if w.progress.Step != "" || w.progress.Attempt > 0 {
		return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "%s %s %d", m.RequestID, w.progress.Step, w.progress.Attempt)).String()
	}
	if m.Old == nil && !m.Replacement && !w.kind.Shape.InBody(model.RequestID) && !m.New.Inputs[model.RequestID].IsZero() {
		return m.New.Inputs[model.RequestID].Text()
	}
	return m.RequestID
}

// renew moves on to a new request id, as the service would replay its answer to the old one.
func (w *write) renew(ctx context.Context) error {
	w.progress.Attempt++
	w.progress.Operation = ""
	return w.save(ctx)
}

// send makes one call and follows its operation to the end.
func (w *write) send(ctx context.Context, m *schema.Method, req transport.Request) (value.Value, error) {
	if w.kind.REST.Part != nil {
		return sendPart(ctx, w, m, req)
	}
	return w.call(ctx, m, req)
}

// call is send for a method that the API really has.
func (w *write) call(ctx context.Context, m *schema.Method, req transport.Request) (value.Value, error) {
	reply, err := w.Send(ctx, w.kind.Requests.WithRequestID(req, m, w.requestID()))
	if err == nil && model.Finished(w.kind.Rules.Conventions, m.Operation, reply) {
		w.answer = w.kind.Shape.ResourceIn(m, reply)
		return reply, w.kind.Classify(model.Outcome(w.kind.Rules.Conventions, m.Operation, reply))
	}
	if err == nil {
		w.progress.Operation, err = w.kind.Requests.OperationName(m, req, reply)
	}
	if err != nil {
		w.Unsure = w.Unsure || transport.Unsure(err) // an operation without a name is such a failure too
		return reply, w.kind.Classify(err)
	}
	w.Mutation.Tracker.Note(w.encodeProgress())
	return w.resume(ctx, m)
}

// resume waits for the saved operation.
func (w *write) resume(ctx context.Context, m *schema.Method) (value.Value, error) {
	operation, err := w.Await(ctx, w.operation(m, w.progress.Operation))
	w.progress.Operation, w.answer = "", w.kind.Shape.ResourceIn(m, operation)

	return operation, w.kind.Classify(err)
}

// settled reads the object once no operation that it shows is running. Its absence is confirmed.
func (w *write) settled(ctx context.Context) (value.Object, error) {
	return w.atRest(ctx, w.getConfirmed)
}

func (w *write) atRest(ctx context.Context, read func(context.Context) (value.Object, error)) (value.Object, error) {
	for pace := w.cloud.polling(0); ; {
		live, err := read(ctx)
		last := live[w.kind.Rules.LastOperation]
		if err != nil || w.kind.Rules.LastOperation == "" || last.IsZero() || model.Finished(w.kind.Rules.Conventions, schema.Compute, last) {
			if live != nil {
				w.reads = append(w.reads, live)
			}
			return live, err
		}
		w.Status("waiting for operation " + last.Get("name").Text())
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
	}
}
