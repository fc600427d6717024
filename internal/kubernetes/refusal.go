package kubernetes

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// refusal is an internal error that the API server gave twice for one write. Nothing is still on its way,
// but the server may have failed after it stored the object, so a read must tell what is in force.
type refusal struct{ *kubeapi.StatusError }

func refused(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// carryOut makes the writes of any mutation. After an internal error of the server's it makes
// them once more, to tell a passing fault from a refusal.
func carryOut(ctx context.Context, s *subject, m provider.Mutation) (value.Value, error) {
	tracker, fresh := &recallingTracker{m.Tracker, m.Progress}, *s
	attempt := func() (value.Value, error) {
		*s, m.Tracker, m.Progress = fresh, tracker, tracker.saved
		if m.New == nil {
			return value.Value{}, s.remove(ctx, m.Tracker)
		}
		return s.put(ctx, m)
	}
	live, first := attempt()
	if _, open := errors.AsType[unsettled](first); !open || !kubeapi.Status(first).Final() {
		return live, first
	}
	live, second := attempt()
	if second == nil {
		return live, nil
	}
	if status := kubeapi.Status(second); status.Final() {
		return live, refusal{status}
	}
	return live, first
}

// afterRefusal returns the outcome of a refused mutation, which is known if the object can be read.
func afterRefusal(ctx context.Context, s *subject, m provider.Mutation, refusal error) error {
	left, err := s.survey(ctx, m)
	if err != nil {
		return fmt.Errorf("the outcome of writing %s is unknown: %w; then %w", s.addr, refusal, err)
	}
	switch {
	case left == nil && m.New == nil:
		return nil
	case left == nil, m.Old != nil && value.Equal(versionOf(*left), versionOf(*m.Old)):
		left = nil
	case m.New != nil:
		left.Problem = "the API server failed during its last write"
	}
	return provider.Failed(&diag.Error{
		Cause: fmt.Errorf("the API server fails each time that it is asked to write %s: %w", s.addr, refusal),
		Next:  "undo the change or mend the cause, which the API server's log may name, and run again",
	}, left)
}

func versionOf(object provider.Object) value.Value {
	return object.Outputs.Get("metadata", "resourceVersion")
}

// recallingTracker keeps the progress that was saved last, for a second attempt to go on from.
type recallingTracker struct {
	provider.Tracker
	saved value.Object
}

func (t *recallingTracker) Save(ctx context.Context, progress value.Object) error {
	t.saved = progress
	return t.Tracker.Save(ctx, progress)
}
