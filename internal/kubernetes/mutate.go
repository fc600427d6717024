package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/balancer"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/kubernetes/wait"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Create implements provider.Provider.
func (p *Provider) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.Update(ctx, m) // both are an apply, and the writers tell them apart by m.Old
}

// Update implements provider.Provider.
func (p *Provider) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	started, err := p.start(ctx, m)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	return started.put(ctx)
}

// Delete implements provider.Provider.
func (p *Provider) Delete(ctx context.Context, m provider.Mutation) error {
	started, err := p.start(ctx, m)
	if err != nil {
		return provider.Failed(err, nil)
	}
	_, err = started.write(ctx)
	return started.outcome(ctx, err)
}

// Recover implements provider.Provider.
func (p *Provider) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	started, err := p.start(ctx, m)
	if err != nil {
		return nil, err
	}
	return started.recover(ctx)
}

// mutation is one create, update or delete under way.
type mutation struct {
	request provider.Mutation
	res     *resource.Resource
	old     *resource.Resource // nil for a create
	conn    applier.Connection
	ready   readiness.Rule
	// sandboxed says that no controller of the cluster gives out addresses.
	sandboxed bool
}

func (p *Provider) start(ctx context.Context, request provider.Mutation) (*mutation, error) {
	r, conn, err := p.loader.open(ctx, request.URN, *cmp.Or(request.New, request.Old))
	if err != nil {
		return nil, err
	}
	conn.Status = request.Tracker.Status
	m := &mutation{request: request, res: r, conn: conn, ready: p.readiness(r), sandboxed: p.loader.cluster.Sandboxed()}
	if request.Old == nil {
		r.Continue(record.Record{})
		return m, nil
	}
	m.old = p.loader.describe(request.URN, *request.Old)
	r.Continue(m.old.Record)
	return m, nil
}

// put carries out a create or an update, and waits until the object is ready.
func (m *mutation) put(ctx context.Context) (provider.Object, error) {
	live, err := m.write(ctx)
	if err != nil {
		return provider.Object{}, m.outcome(ctx, err)
	}
	if err := m.verify(ctx, live); err != nil {
		left := m.res.Written(live)
		left.Problem = "the API server did not store what was sent"
		return provider.Object{}, provider.Failed(err, &left)
	}
	m.res.UID = meta.UID(live)
	if m.sandboxed {
		if live, err = balancer.Assign(ctx, m.conn.Client, m.conn.For(m.res).Addr.Path(), live); err != nil {
			left := m.res.Written(live)
			left.Problem = "it has no address"
			return provider.Object{}, provider.Failed(err, &left)
		}
	}
	waiter := wait.New(m.conn.For(m.res), m.conn.Status, m.res.Inputs, m.res.DeadlineWins)
	waiter.Expires = m.res.Quirks.Expires(live)
	live, problem, err := waiter.Ready(ctx, live, m.ready)
	written := m.res.Written(live)
	written.Problem = problem
	if err != nil {
		return provider.Object{}, provider.Failed(err, &written)
	}
	return written, nil
}

// write makes the mutation's writes. After an internal error of the server's it makes
// them once more, to tell a passing fault from a refusal.
func (m *mutation) write(ctx context.Context) (value.Value, error) {
	tracker, atStart := &recallingTracker{m.request.Tracker, m.request.Progress}, *m.res
	once := func() (value.Value, error) {
		*m.res = atStart
		request := m.request
		request.Tracker, request.Progress = tracker, tracker.saved
		if request.New == nil {
			return value.Value{}, writerFor(m.res, m.conn).Delete(ctx)
		}
		return writerFor(m.res, m.conn).Write(ctx, request)
	}
	attempt := func() (value.Value, error) { return m.untilAdmitted(ctx, once) }
	live, first := attempt()
	if !applier.Unsettled(first) || !kubeapi.Status(first).Final() {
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

// admissionPatience is how long a write is repeated for a webhook that is starting, or waits for its certificate.
const admissionPatience = 2 * time.Minute

// untilAdmitted repeats a write for as long as admission fails for a reason that passes.
func (m *mutation) untilAdmitted(ctx context.Context, write func() (value.Value, error)) (value.Value, error) {
	giveUp := time.Now().Add(admissionPatience)
	if deadline, has := ctx.Deadline(); has && deadline.Before(giveUp) {
		giveUp = deadline.Add(-time.Second) // a write that the deadline cuts short has no known outcome
	}
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 3*time.Second) {
		live, err := write()
		status := kubeapi.Status(err)
		if !status.AdmissionPending() || time.Until(giveUp) < pause {
			return live, err
		}
		if m.sandboxed && strings.Contains(status.Message, "no endpoints available") { // no Pod will ever serve it
			return live, err
		}
		m.conn.Status("waiting: " + status.Message)
		if kubeapi.Pause(ctx, pause) != nil {
			return live, err
		}
	}
}

// verify fails if the server accepted a change and did not make it. It takes such
// changes out of the inputs, so that the next plan shows them again.
func (m *mutation) verify(ctx context.Context, live value.Value) error {
	r := m.res
	paths := shape.Unstored(r.Shape, r.Body(r.Inputs), live)
	slices.SortFunc(paths, func(a, b value.Path) int { return strings.Compare(b.String(), a.String()) })
	var problems []error
	if m.old != nil && !r.Patch {
		problems = append(problems, object.New(r, m.conn).CheckDrops(ctx, m.old.Inputs, live))
	}
	for _, path := range paths {
		r.Inputs = r.Inputs.With(path, value.Value{})
		problems = append(problems, &diag.Error{
			Field: path.String(),
			Cause: errors.New("the API server accepted the field but did not store it"),
			Next:  "remove it, or turn on the feature that it needs in the cluster",
		})
	}
	return errors.Join(problems...)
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
