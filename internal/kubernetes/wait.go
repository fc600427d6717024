package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const defaultWait = 10 * time.Minute

// readiness returns the rule that a create or an update waits on.
func (s *subject) readiness() readiness.Rule {
	opts := s.provider.opts
	custom, err := readiness.Parse(directive(s.inputs, waitForDirective).Text())
	switch {
	case s.quirks.essential && !s.patch:
		return s.quirks.ready
	case opts.SkipAwait || opts.Sandbox != nil || enabled(s.provider.config.Settings["skipAwait"]) || enabled(directive(s.inputs, skipAwaitDirective)):
		return readiness.Always
	case err == nil:
		return custom
	case s.patch: // the target's health is its owner's concern
		return readiness.Always
	}
	return Readiness(s.addr.apiVersion, s.addr.kind)
}

// Readiness returns the rule for an object of a kind, unless it asks for another.
func Readiness(apiVersion, kind string) readiness.Rule {
	rule := quirksOf(address{apiVersion: apiVersion, kind: kind}).ready
	if rule == nil {
		rule = readiness.Conventional
	}
	return readiness.All(readiness.Staying, rule)
}

// follow watches an object until judge is content or fails it, or time runs out. It
// returns the last that it saw of the object, and the last verdict.
func (s *subject) follow(ctx context.Context, live value.Value, tracker provider.Tracker, judge readiness.Rule) (value.Value, readiness.Verdict, error) {
	verdict := judge(live)
	if verdict.Ready() {
		return live, verdict, nil
	}
	seconds, stated := directive(s.inputs, timeoutDirective).Int()
	stated = stated && !s.deadlineWins
	if _, bounded := ctx.Deadline(); stated || !bounded {
		limit := defaultWait
		if stated {
			limit = time.Duration(seconds) * time.Second
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	for told := ""; !verdict.Ready() && !verdict.Failed; {
		if verdict.Reason != told {
			told = verdict.Reason
			tracker.Status("waiting: " + told)
		}
		s.client.AwaitChange(ctx, s.addr.collection(), s.addr.name, live.Get("metadata", "resourceVersion").Text())
		next, err := s.getOurs(ctx)
		if err != nil {
			return live, verdict, err
		}
		if verdict = judge(next); !next.IsNull() {
			live = next
		}
	}
	return live, verdict, nil
}

// awaitReady returns the object as last seen and, with any error, why it is not ready.
func (s *subject) awaitReady(ctx context.Context, live value.Value, tracker provider.Tracker) (value.Value, string, error) {
	s.uid = uidOf(live)
	rule := s.readiness()
	live, verdict, err := s.follow(ctx, live, tracker, func(object value.Value) readiness.Verdict {
		if object.IsNull() {
			return readiness.Verdict{Reason: "it was deleted meanwhile", Failed: true}
		}
		return rule(object)
	})
	if verdict.Ready() {
		return live, "", nil
	}
	return live, verdict.Reason, &diag.Error{
		Cause: fmt.Errorf("%s is not ready: %s%s%s", s.addr, verdict.Reason, whyStopped(err), s.events(ctx)),
		Next:  fmt.Sprintf("mend the cause and run again, allow more time with the Timeout option, or skip the wait with kube.SkipWait() or the annotation %s", skipAwaitDirective),
	}
}

func (s *subject) awaitGone(ctx context.Context, live value.Value, tracker provider.Tracker) error {
	_, verdict, err := s.follow(ctx, live, tracker, func(object value.Value) readiness.Verdict {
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
		Cause: fmt.Errorf("%s is not gone yet: %s%s", s.addr, verdict.Reason, whyStopped(err)),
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
func (s *subject) events(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	events := address{apiVersion: "v1", plural: "events", namespaced: s.namespaced, namespace: s.addr.namespace}
	list, _ := s.client.Get(ctx, events.collection(), url.Values{"fieldSelector": {"type=Warning"}, "limit": {"500"}}) // they are only a help
	var lines []string
	for _, event := range list.Get("items").Items() {
		about := event.Get("involvedObject")
		if name := about.Get("name").Text(); about.Get("uid").Text() == s.uid || strings.HasPrefix(name, s.addr.name+"-") {
			lines = append(lines, fmt.Sprintf("\n  %s %s: %s: %s", about.Get("kind").Text(), name, event.Get("reason").Text(), event.Get("message").Text()))
		}
	}
	return strings.Join(lines[max(0, len(lines)-5):], "")
}
