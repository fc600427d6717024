package plugin

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// lookupTimeout is how long to look for the object of a create that has run out of time.
const lookupTimeout = 10 * time.Second

// mutation is a write and its own tracker. Pulumi has no place for progress, so
// that lasts only as long as the call.
type mutation struct {
	provider.Mutation
	request *request
	mu      sync.Mutex
	saved   value.Object
}

func (r *request) mutation(old, next *provider.Object, planned provider.Plan) *mutation {
	m := &mutation{request: r}
	m.Mutation = provider.Mutation{
		URN: r.urn, Old: old, New: next, Changes: planned.Changes, Planned: planned.Planned(),
		RequestID: uuid.NewString(), Tracker: m,
	}
	return m
}

// Save implements provider.Tracker.
func (m *mutation) Save(_ context.Context, progress value.Object) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.saved = progress
	return nil
}

// Note implements provider.Tracker.
func (m *mutation) Note(progress value.Object) { _ = m.Save(context.Background(), progress) }

// Status implements provider.Tracker.
func (m *mutation) Status(text string) {
	m.request.log(&rpc.LogRequest{Severity: rpc.LogSeverity_INFO, Message: text, Ephemeral: true})
}

// failed returns the error of a create or an update. If that left an object, the
// error carries it, so that the engine records it and tries an update next time.
func (r *request) failed(m *mutation, want desired, cause error) error {
	left, cause := r.leftBehind(m, cause)
	if left == nil {
		return cause
	}
	inputs, outputs, err := r.save(*left, want.given, m.New.Inputs)
	if err != nil {
		return errors.Join(cause, err)
	}
	partial := &rpc.ErrorResourceInitFailed{Id: left.ID, Inputs: encode(inputs), Properties: encode(outputs), Reasons: []string{cause.Error()}}
	detailed, err := status.New(codes.Unknown, cause.Error()).WithDetails(partial)
	if err != nil {
		return errors.Join(cause, err)
	}
	return detailed.Err()
}

// leftBehind finds out what a failed write has left, and adds the next step to its error.
func (r *request) leftBehind(m *mutation, cause error) (*provider.Object, error) {
	if taken, ok := errors.AsType[*provider.ExistsError](cause); ok {
		return nil, &diag.Error{Cause: taken, Next: "give it another name, or take the object over with `pulumi import` and that id"}
	}
	if failure, known := errors.AsType[*provider.Failure](cause); known {
		return failure.Left, cause
	}
	m.mu.Lock()
	m.Progress, m.Changes = m.saved, nil
	m.mu.Unlock()
	if r.ctx.Err() == nil {
		if left, err := r.provider.Recover(r.ctx, m.Mutation); err == nil {
			return left, cause
		}
	}
	if m.Old != nil {
		return nil, &diag.Error{Cause: cause, Next: "the update may yet take effect: run `pulumi refresh`"}
	}
	return r.unfinishedCreate(m, cause)
}

// unfinishedCreate looks for the object of a create that is not over. Progress shows that its name was free.
func (r *request) unfinishedCreate(m *mutation, cause error) (*provider.Object, error) {
	if len(m.Progress) == 0 {
		return nil, cause
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), lookupTimeout)
	defer cancel()
	if id := cmp.Or(m.New.ID, m.New.Identity); id != "" {
		if left, _ := r.provider.Lookup(ctx, provider.LookupRequest{URN: r.urn, ID: id, Like: m.New}); left != nil {
			left.Inputs = m.New.Inputs
			return left, cause
		}
	}
	return nil, &diag.Error{Cause: cause, Next: "the create may yet take effect: if the object appears, take it over with `pulumi import`"}
}
