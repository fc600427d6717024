package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	kubeobject "github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/kubernetes/wait"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// cleanupTime is allowed for deleting hooks after one has failed.
const cleanupTime = time.Minute

// progress is how far a run of hooks has come. It is on disk before the run goes further, so that
// the next one neither skips a hook nor repeats it.
type progress struct {
	// done counts the hooks that have succeeded.
	done int
	// since is set before a Job that expires is made. It is a version of the cluster from which that Job's end can be watched.
	since string
	// made holds the name, uid and version of the next hook's object, once that has been made.
	made value.Value
	// failure says why the next hook failed. Only the cleaning up is then left.
	failure string
}

func readProgress(saved value.Object) progress {
	done, _ := saved["done"].Int()
	return progress{done: int(done), since: saved["since"].Text(), made: saved["made"], failure: saved["failure"].Text()}
}

func (p progress) stored() value.Object {
	return value.Object{"done": value.Int(int64(p.done)), "since": value.String(p.since), "made": p.made, "failure": value.String(p.failure)}
}

// run is the hooks of one event, on their way.
type run struct {
	provider *Provider
	mutation provider.Mutation
	conn     applier.Connection
	event    string
	hooks    []object
	progress progress
}

// hookError says that a hook has failed for certain. After any other error the next run picks the hooks up.
type hookError struct{ error }

func (p *Provider) newRun(ctx context.Context, m provider.Mutation) (*run, error) {
	client, err := p.Access().Cluster().Client(ctx)
	if err == nil {
		err = cluster.Confirm(record.Read(cmp.Or(m.New, m.Old).Private), client)
	}
	if err != nil {
		return nil, err
	}
	r := &run{provider: p, mutation: m, conn: applier.Connection{Client: client, Status: m.Tracker.Status}, progress: readProgress(m.Progress)}
	r.event, r.hooks = due(m.Old, m.New)
	return r, nil
}

func (r *run) save(ctx context.Context, next progress) error {
	r.progress = next
	return r.mutation.Tracker.Save(ctx, next.stored())
}

// all runs the hooks one by one, and then deletes those that ask for it.
func (r *run) all(ctx context.Context) error {
	for r.progress.failure == "" && r.progress.done < len(r.hooks) {
		next := progress{done: r.progress.done + 1}
		err := r.one(ctx, r.progress.done)
		if failure, certain := errors.AsType[hookError](err); certain {
			cause := diag.Parts(failure.error)
			cause.Next = ""
			next = progress{done: r.progress.done, failure: cause.Error()}
			// The hook may have used the time up.
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
			defer cancel()
		} else if err != nil {
			return fmt.Errorf("the %s hook %s: %w", r.event, r.hooks[r.progress.done].label(), err)
		}
		if err := r.save(ctx, next); err != nil {
			return err
		}
	}
	if err := r.cleanUp(ctx); err != nil || r.progress.failure == "" {
		return err
	}
	next := "mend the cause and run again, which starts these hooks afresh; the Timeout option allows more time"
	if r.mutation.New == nil {
		next += "; to go without them, run `purlin state rm " + diag.ShellWord(string(r.mutation.URN)) + "`"
	}
	cause := fmt.Errorf("the %s hook %s failed: %s", r.event, r.hooks[r.progress.done].label(), r.progress.failure)
	return provider.Failed(&diag.Error{Cause: cause, Next: next}, nil)
}

func (r *run) cleanUp(ctx context.Context) error {
	for i, hook := range slices.Backward(r.hooks) {
		succeeded := i < r.progress.done && hook.isDeleted(onSuccess)
		failed := i == r.progress.done && hook.isDeleted(onFailure)
		if !succeeded && !failed {
			continue
		}
		addr, live, err := r.provider.peek(ctx, hook, "")
		if err == nil && r.made(i, live) {
			err = r.remove(ctx, &resource.Resource{Addr: addr, Inputs: value.Object(hook), Registry: new(peers.Registry)}, live)
		}
		if err != nil {
			return fmt.Errorf("deleting the %s hook %s: %w", r.event, hook.label(), err)
		}
	}
	return nil
}

// requestID marks the object of one hook of one run.
func (r *run) requestID(i int) string { return r.mutation.RequestID + "-" + strconv.Itoa(i) }

func (r *run) made(i int, live value.Value) bool {
	return meta.Annotation(live.Fields(), meta.CreationAnnotation).Text() == r.requestID(i)
}

func (r *run) remove(ctx context.Context, res *resource.Resource, live value.Value) error {
	res.UID = meta.UID(live)
	return kubeobject.New(res, r.conn).Delete(ctx)
}

// one makes a hook's object, unless an earlier attempt did, and waits for its end.
func (r *run) one(ctx context.Context, i int) error {
	hook := r.hooks[i]
	r.mutation.Tracker.Status(fmt.Sprintf("%s hook %s", r.event, hook.label()))
	if r.progress.made.IsNull() {
		live, err := r.create(ctx, i)
		if err != nil {
			return err
		}
		made := value.Object{}
		for _, key := range []string{"name", "uid", "resourceVersion"} {
			made[key] = live.Get("metadata", key)
		}
		if err := r.save(ctx, progress{done: i, made: value.Object{"metadata": made.Value()}.Value()}); err != nil {
			return err
		}
	}
	skipped := meta.Enabled(meta.Annotation(value.Object(hook), meta.SkipAwaitDirective))
	if !hook.runsToEnd() || skipped || r.provider.Access().Cluster().Sandboxed() {
		return nil
	}
	return r.await(ctx, hook)
}

func (r *run) create(ctx context.Context, i int) (value.Value, error) {
	hook, objects := r.hooks[i], r.provider.Provider
	name := urn.New(r.mutation.URN.Stack(), r.mutation.URN.Project(), "", hook.token(), hook.name())
	unawaited := value.Object(hook).With(meta.AnnotationPath(meta.SkipAwaitDirective), value.String("true"))
	checked, err := objects.Check(ctx, provider.CheckRequest{URN: name, Inputs: unawaited})
	if err != nil {
		return value.Value{}, certain(ctx, err)
	}
	res := resource.From(name, checked.Object, new(peers.Registry))
	live, err := r.conn.For(res).Get(ctx)
	switch {
	case err != nil, r.made(i, live):
		return live, err
	case live.IsNull():
	case res.Quirks.Defines:
		return live, nil
	case !hook.isDeleted(beforeCreation):
		return live, hookError{fmt.Errorf("it exists already, and its delete policy lacks %s", beforeCreation)}
	default:
		if err := r.remove(ctx, res, live); err != nil {
			return live, err
		}
	}
	if hook.expires() {
		if last, err := r.findExpired(ctx, i, res); err != nil || !last.IsNull() {
			return last, err
		}
	}
	request := provider.Mutation{URN: name, New: &checked.Object, RequestID: r.requestID(i), Tracker: statusOnly{r.mutation.Tracker}}
	created, err := objects.Create(ctx, request)
	if failure, known := errors.AsType[*provider.Failure](err); known {
		err = certain(ctx, failure.Err)
	}
	return created.Outputs.Value(), err
}

// findExpired returns the last state of a Job that an earlier attempt made without hearing so, and that has come and gone.
// If there is none, it notes where a later attempt must start to look.
func (r *run) findExpired(ctx context.Context, i int, res *resource.Resource) (value.Value, error) {
	collection := res.Addr.Collection()
	if r.progress.since != "" {
		start := res.Addr.Skeleton().With(meta.Path("resourceVersion"), value.String(r.progress.since))
		if last := r.conn.Client.LastState(ctx, collection, start); r.made(i, last) {
			return last.With(meta.Path("resourceVersion"), value.String(r.progress.since)), nil
		}
	}
	list, err := r.conn.Client.Get(ctx, collection, url.Values{"fieldSelector": {"metadata.name=" + res.Addr.Name}})
	if err != nil {
		return value.Value{}, err
	}
	return value.Value{}, r.save(ctx, progress{done: i, since: list.Get("metadata", "resourceVersion").Text()})
}

// await returns once a Job or a Pod has come to its end.
func (r *run) await(ctx context.Context, hook object) error {
	addr, live, err := r.provider.peek(ctx, hook, "")
	if err != nil {
		return err
	}
	rule := readiness.Rule(readiness.Job)
	if hook.kind() == "Pod" {
		rule = podEnded
	}
	if !meta.Is(live, meta.UID(r.progress.made)) {
		return judgeVanished(r.conn.Client.LastState(ctx, addr.Collection(), r.progress.made), rule, hook.expires())
	}
	waiter := wait.New(applier.Applier{Client: r.conn.Client, Addr: addr}, r.conn.Status, value.Object(hook), false)
	waiter.Expires = true
	last, _, err := waiter.Ready(ctx, live, rule)
	if err == nil {
		return nil
	}
	if rule(last).Failed || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return hookError{err}
	}
	// The wait may have ended with the connection, and the hook must then be left to run.
	if _, _, readErr := r.provider.peek(ctx, hook, ""); readErr != nil {
		return readErr
	}
	return certain(ctx, err)
}

// judgeVanished judges a hook that went while nobody watched, by its last state if the cluster still knows that.
func judgeVanished(last value.Value, rule readiness.Rule, expires bool) error {
	if last.IsNull() && expires { // it ran to its end, and to run it again could do harm
		return nil
	}
	switch verdict := rule(last); {
	case verdict.Ready():
		return nil
	case verdict.Failed:
		return hookError{errors.New(verdict.Reason)}
	}
	return hookError{errors.New("it was deleted before its end")}
}

func podEnded(pod value.Value) readiness.Verdict {
	switch pod.Get("status", "phase").Text() {
	case "Succeeded":
		return readiness.Verdict{}
	case "Failed":
		return readiness.Verdict{Reason: "the Pod has failed", Failed: true}
	}
	return readiness.Verdict{Reason: "the Pod has not ended"}
}

// certain makes a hook's failure of an error, unless the run was interrupted.
func certain(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return hookError{err}
}

// statusOnly keeps the create of a hook's object from overwriting the run's progress. That create can be repeated without any.
type statusOnly struct{ provider.Tracker }

func (statusOnly) Save(context.Context, value.Object) error { return nil }
func (statusOnly) Note(value.Object)                        {}
