package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// errForgotten is the cause when the service no longer knows an operation.
var errForgotten = errors.New("the service no longer knows the operation")

// errUnwatchable is the cause when the service refuses to show an operation.
var errUnwatchable = errors.New("the operation cannot be read")

// Operation is a running operation, and the way to poll it.
type Operation struct {
	Name        string
	Style       schema.OperationStyle
	Poll        transport.Request
	Conventions quirks.Conventions
	// Pace knows how long such operations have taken.
	Pace *transport.Pace
}

func (w *write) operation(m *schema.Method, name string) Operation {
	pace, _ := w.cloud.paces.LoadOrStore(m, new(transport.Pace))
	return Operation{Name: name, Style: m.Operation, Poll: w.kind.Requests.PollRequest(m, name), Conventions: w.kind.Rules.Conventions,
		Pace: pace.(*transport.Pace)}
}

// Await polls an operation to its end, and returns its last state and its error.
func (a *Attempt) Await(ctx context.Context, op Operation) (value.Value, error) {
	a.Status("waiting for operation " + op.Name[strings.LastIndexByte(op.Name, '/')+1:])
	// A new operation may take a moment to become visible.
	pace, unseen := a.cloud.polling(0), a.cloud.polling(readLag)
	var state value.Value
	err := op.Pace.Lead(ctx, pace)
	for err == nil {
		state, err = a.cloud.client.Retry(ctx, op.Poll, a.cloud.retrying(a.Status))
		switch {
		case transport.Code(err) == http.StatusNotFound && unseen.Spent():
			a.Unsure = true
			return state, fmt.Errorf("%w %s", errForgotten, op.Name)
		case transport.Code(err) == http.StatusNotFound:
			err = unseen.Pause(ctx)
		case transport.Refused(err):
			err = fmt.Errorf("%w: %w", errUnwatchable, err)
		case err == nil && model.Finished(op.Conventions, op.Style, state):
			op.Pace.Learn(pace)
			return state, model.Outcome(op.Conventions, op.Style, state)
		case err == nil:
			err = pace.Pause(ctx)
		}
	}
	return state, &unsettled{fmt.Errorf("the end of operation %s was not seen: %w", op.Name, err)}
}
