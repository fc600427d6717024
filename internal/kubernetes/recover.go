package kubernetes

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// refusal is an internal error that the API server gave twice for one write. Nothing is still on its way,
// but the server may have failed after it stored the object, so a read must tell what is in force.
type refusal struct{ *kubeapi.StatusError }

// outcome returns the error of write as the engine needs it. That of a refusal is known if the object can be read.
func (m *mutation) outcome(ctx context.Context, writeErr error) error {
	if _, refused := errors.AsType[refusal](writeErr); !refused {
		return m.conn.For(m.res).Outcome(writeErr)
	}
	left, err := m.survey(ctx)
	if err != nil {
		return fmt.Errorf("the outcome of writing %s is unknown: %w; then %w", m.res.Addr, writeErr, err)
	}
	deleting := m.request.New == nil
	switch {
	case left == nil && deleting:
		return nil
	case left == nil:
	case m.request.Old != nil && value.Equal(versionOf(*left), versionOf(*m.request.Old)):
		left = nil // nothing changed
	case !deleting:
		left.Problem = "the API server failed during its last write"
	}
	return provider.Failed(&diag.Error{
		Cause: fmt.Errorf("the API server fails each time that it is asked to write %s: %w", m.res.Addr, writeErr),
		Next:  "undo the change or mend the cause, which the API server's log may name, and run again",
	}, left)
}

func versionOf(object provider.Object) value.Value {
	return object.Outputs.Get("metadata", "resourceVersion")
}

// recover settles a mutation that was cut short. The lost request may still arrive, so
// it repeats the writes, which every mutation allows, and reports what is there.
func (m *mutation) recover(ctx context.Context) (*provider.Object, error) {
	live, err := m.write(ctx)
	switch {
	case applier.Unsettled(err), err != nil && ctx.Err() != nil:
		return nil, err
	case err != nil: // the repeat was refused, which says nothing of the first attempt
		return m.survey(ctx)
	case m.request.New == nil:
		return nil, nil
	}
	return m.recovered(ctx, live), nil
}

func (m *mutation) recovered(ctx context.Context, live value.Value) *provider.Object {
	_ = m.verify(ctx, live) // what it drops from the inputs shows in the next plan
	written := m.res.Written(live)
	written.Problem = m.ready(live).Reason
	return &written
}

// survey reports what is in force, by reading alone.
func (m *mutation) survey(ctx context.Context) (*provider.Object, error) {
	live, err := m.conn.For(m.res).GetOurs(ctx)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", m.res.Addr, err)
	case live.IsNull():
		return nil, nil
	case m.old != nil:
		return m.oldRefreshed(live), nil
	case writerFor(m.res, m.conn).Wrote(live):
		return m.recovered(ctx, live), nil
	}
	return nil, nil
}

// oldRefreshed returns the old object as it is after an update or a delete that did not finish.
func (m *mutation) oldRefreshed(live value.Value) *provider.Object {
	m.old.Earlier, m.old.Removed = m.res.Earlier, m.res.Removed
	left := m.old.Refreshed(m.request.Old.Outputs, live)
	switch {
	case m.request.New != nil: // fields that only the new inputs set may have been written
		left.Problem = "its last update was interrupted"
	case m.request.Old.Problem != "":
		left.Problem = m.ready(live).Reason
	}
	return &left
}
