package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// putPatch applies a patch. The values that it overwrites or removes are on disk
// first, and each write holds only if the object is still as they were read.
func (s *subject) putPatch(ctx context.Context, m provider.Mutation, previous value.Object) (value.Value, error) {
	s.resume(m.Progress)
	defer s.exclusively()()
	live, err := s.setFields(ctx, m.Tracker, previous)
	if errors.Is(err, errGone) && s.createsTarget() {
		if live, err = s.createTarget(ctx, m.Tracker); kubeapi.Status(err).Stale() { // someone else was quicker
			live, err = s.setFields(ctx, m.Tracker, previous)
		}
	}
	if err != nil {
		return live, err
	}
	if s.uid = uidOf(live); len(s.removed)+len(s.unwanted(live)) > 0 {
		err = s.withLive(ctx, func(now value.Value) (err error) {
			if now, err = s.putBack(ctx, now, s.removals(), s.body(s.inputs)); err == nil {
				now, err = s.removeUnwanted(ctx, now, m.Tracker)
			}
			if err == nil {
				live = now
			}
			return err
		})
	}
	if _, open := errors.AsType[unsettled](err); err != nil && !open { // the fields are set, and state must know
		left := s.written(live)
		left.Problem = "a key could not be removed or put back"
		return live, provider.Failed(s.explain(err), &left)
	}
	s.deleteWarning = s.foreseeDeletion(ctx)
	return live, err
}

func (s *subject) setFields(ctx context.Context, tracker provider.Tracker, previous value.Object) (result value.Value, err error) {
	kept := s.body(s.inputs)
	err = s.withLive(ctx, func(live value.Value) error {
		live, err := s.giveBack(ctx, live, kept)
		if err != nil {
			return err
		}
		if live, err = s.reassign(ctx, live, func(l *managed.Ledger) {
			s.noteWithdrawals(l, s.body(previous), kept)
			claimPatchedAccount(s, l, s.body(previous), kept)
		}); err != nil {
			return err
		}
		p, err := proposeInVersion(ctx, s, live, previous)
		if err != nil {
			return err
		}
		next := s.record
		if next.earlier, err = s.remember(live, p.result); err != nil {
			return err
		}
		if err := tracker.Save(ctx, next.progress(uidOf(live))); err != nil {
			return err
		}
		reply, err := s.apply(ctx, p.body, applyOptions{force: true})
		if err == nil {
			result, s.earlier = reply.Object, next.earlier
			s.introduce()
		}
		return err
	})
	return result, err
}

// createsTarget reports whether a missing target is to be made. One that vanishes
// under a patch which has seen it is not: the plan did not show that.
func (s *subject) createsTarget() bool {
	return s.patch && s.uid == "" && (s.makesTarget || enabled(directive(s.inputs, createDirective)))
}

func (s *subject) createTarget(ctx context.Context, tracker provider.Tracker) (value.Value, error) {
	if err := tracker.Save(ctx, record{madeTarget: true}.progress("")); err != nil {
		return value.Value{}, err
	}
	reply, err := s.apply(ctx, s.body(s.inputs).With(metaPath("resourceVersion"), value.String(impossibleVersion)), applyOptions{})
	s.madeTarget = err == nil
	return reply.Object, err
}

// foreseeDeletion returns what a plan that deletes the patch must say.
func (s *subject) foreseeDeletion(ctx context.Context) string {
	if s.onDelete() == onDeleteRelease {
		_, err := s.apply(ctx, withUID(s.addr.skeleton(), s.uid), applyOptions{dryRun: true})
		if status := kubeapi.Status(err); status.Invalid() && len(status.Immutable()) == 0 {
			return fmt.Sprintf("%s would be invalid without the fields that the patch releases, so the delete will fail; "+
				"first apply the patch with kube.OnDelete(kube.Restore) or kube.OnDelete(kube.Keep)", s.addr)
		}
	}
	if s.madeTarget {
		return fmt.Sprintf("%s, which the patch made, stays in the cluster", s.addr)
	}
	return ""
}

func (s *subject) onDelete() string {
	return strings.ToLower(directive(s.inputs, onDeleteDirective).Text())
}
