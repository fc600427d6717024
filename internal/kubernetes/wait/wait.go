// Package wait watches an object until it is ready or gone. Package readiness judges each sight of it.
package wait

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/value"
)

const defaultWait = 10 * time.Minute

// RuleFor returns the rule that a create or an update waits on. skip says that the run waits for nothing that it need not.
func RuleFor(kind *quirks.Kind, inputs value.Object, patch, skip bool) readiness.Rule {
	if kind.Essential && !patch {
		return kind.Readiness()
	}
	if skip || meta.Enabled(meta.Annotation(inputs, meta.SkipAwaitDirective)) {
		return readiness.Always
	}
	if custom, err := readiness.Parse(meta.Annotation(inputs, meta.WaitForDirective).Text()); err == nil {
		return custom
	}
	if patch { // the target's health is its owner's concern
		return readiness.Always
	}
	return DefaultRule(kind)
}

// DefaultRule returns the rule for an object of a kind, unless it asks for another.
func DefaultRule(kind *quirks.Kind) readiness.Rule {
	own, staying := kind.Readiness(), readiness.All(readiness.Staying, kind.Readiness())
	if !kind.RunsOnce {
		return staying
	}
	return func(object value.Value) readiness.Verdict {
		if verdict := own(object); verdict.Ready() || verdict.Failed { // its end counts, whatever becomes of it next
			return verdict
		}
		return staying(object)
	}
}

// Waiter watches one object.
type Waiter struct {
	// Expires is set if the cluster may delete the object as soon as it is done. Its last state is then judged.
	Expires bool

	api     applier.Applier
	status  func(string)
	timeout value.Value // in seconds; null leaves it to the context's deadline
}

// New returns a waiter that tells status what it waits for. The timeout
// directive in inputs bounds the wait, unless deadlineWins is set.
func New(api applier.Applier, status func(string), inputs value.Object, deadlineWins bool) Waiter {
	w := Waiter{api: api, status: status}
	if !deadlineWins {
		w.timeout = meta.Annotation(inputs, meta.TimeoutDirective)
	}
	return w
}

func (w Waiter) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if seconds, stated := w.timeout.Int(); stated {
		return context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	}
	if _, hasDeadline := ctx.Deadline(); hasDeadline {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultWait)
}

// follow watches an object until judge is content or fails it, or time runs out. It
// returns the last that it saw of the object, and the last verdict.
func (w Waiter) follow(ctx context.Context, live value.Value, judge readiness.Rule) (value.Value, readiness.Verdict, error) {
	verdict := judge(live)
	if verdict.Ready() {
		return live, verdict, nil
	}
	ctx, cancel := w.bounded(ctx)
	defer cancel()
	for told := ""; !verdict.Ready() && !verdict.Failed; {
		if verdict.Reason != told {
			told = verdict.Reason
			w.status("waiting: " + told)
		}
		w.api.Client.AwaitChange(ctx, w.api.Addr.Collection(), w.api.Addr.Name, live.Get("metadata", "resourceVersion").Text())
		next, err := w.api.GetOurs(ctx)
		if err != nil {
			return live, verdict, err
		}
		if next.IsNull() && w.Expires {
			last := w.api.Client.LastState(ctx, w.api.Addr.Collection(), live)
			if verdict = judge(last); !last.IsNull() && (verdict.Ready() || verdict.Failed) {
				return last, verdict, nil
			}
		}
		verdict = judge(next)
		if !next.IsNull() {
			live = next
		}
	}
	return live, verdict, nil
}

// Ready returns the object as last seen and, with any error, why it is not ready.
func (w Waiter) Ready(ctx context.Context, live value.Value, rule readiness.Rule) (value.Value, string, error) {
	w.api.UID = meta.UID(live)
	live, verdict, err := w.follow(ctx, live, func(object value.Value) readiness.Verdict {
		if object.IsNull() {
			return readiness.Verdict{Reason: "it was deleted meanwhile", Failed: true}
		}
		return rule(object)
	})
	if verdict.Ready() {
		return live, "", nil
	}
	return live, verdict.Reason, &diag.Error{
		Cause: fmt.Errorf("%s is not ready: %s%s%s", w.api.Addr, verdict.Reason, whyStopped(err), w.events(ctx)),
		Next: "mend the cause and run again, allow more time with the Timeout option, " +
			"or skip the wait with kube.SkipWait() or the annotation " + meta.SkipAwaitDirective,
	}
}

// Gone waits until an object that is being deleted has disappeared.
func (w Waiter) Gone(ctx context.Context, live value.Value) error {
	_, verdict, err := w.follow(ctx, live, func(object value.Value) readiness.Verdict {
		if object.IsNull() {
			return readiness.Verdict{}
		}
		if finalizers := object.Get("metadata", "finalizers"); !finalizers.IsZero() {
			return readiness.Verdict{Reason: "it is held by the finalizers " + finalizers.String()}
		}
		return readiness.Verdict{Reason: "it is terminating"}
	})
	if verdict.Ready() {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s is not gone yet: %s%s", w.api.Addr, verdict.Reason, whyStopped(err)),
		Next:  "see that the controllers responsible are running, and run again",
	}
}

func whyStopped(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return " (the wait timed out)"
	}
	return fmt.Sprintf(" (the wait ended: %v)", err)
}

// events returns the latest warnings about the object and about those named after
// it, as a workload's Pods are, one a line.
func (w Waiter) events(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	events := address.Address{APIVersion: "v1", Plural: "events", Namespaced: w.api.Addr.Namespaced, Namespace: w.api.Addr.Namespace}
	query := url.Values{"fieldSelector": {"type=Warning"}, "limit": {"500"}}
	list, _ := w.api.Client.Get(ctx, events.Collection(), query) // they are only a help
	var lines []string
	for _, event := range list.Get("items").Items() {
		about := event.Get("involvedObject")
		if name := about.Get("name").Text(); about.Get("uid").Text() == w.api.UID || strings.HasPrefix(name, w.api.Addr.Name+"-") {
			reason, message := event.Get("reason").Text(), event.Get("message").Text()
			lines = append(lines, fmt.Sprintf("\n  %s %s: %s: %s", about.Get("kind").Text(), name, reason, message))
		}
	}
	return strings.Join(lines[max(0, len(lines)-5):], "")
}
