// Package patch changes some fields of an object that someone else manages. A patch owns just the
// fields that it declares, creates its target only if asked, never deletes it, and gives back what it took.
package patch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Patch makes the writes for a resource that is a patch. It keeps the resource's record up to date.
type Patch struct {
	res  *resource.Resource
	conn applier.Connection
}

// New returns the patch for a resource.
func New(res *resource.Resource, conn applier.Connection) Patch { return Patch{res, conn} }

func (p Patch) api() applier.Applier { return p.conn.For(p.res) }

func (p Patch) body() value.Value { return p.res.Body(p.res.Inputs) }

// Write applies the patch, and returns the live object. The values that it overwrites or removes are
// on disk first, and each write holds only if the object is still as they were read. Repeating it is harmless.
func (p Patch) Write(ctx context.Context, m provider.Mutation) (value.Value, error) {
	p.res.Resume(m.Progress)
	defer p.res.Peers().Lock()()
	previous := inputsOf(m.Old)
	live, err := p.setFields(ctx, m.Tracker, previous)
	if errors.Is(err, applier.ErrGone) && p.createsTarget() {
		live, err = p.createTarget(ctx, m.Tracker)
		if kubeapi.Status(err).Stale() { // someone else was quicker
			live, err = p.setFields(ctx, m.Tracker, previous)
		}
	}
	if err != nil {
		return live, err
	}
	p.res.UID = meta.UID(live)
	live, err = p.remover().reconcile(ctx, live, m.Tracker)
	if err != nil && !applier.Unsettled(err) { // the fields are set, and state must know
		left := p.res.Written(live)
		left.Problem = "a key could not be removed or put back"
		return live, provider.Failed(p.api().Explain(err), &left)
	}
	p.res.DeleteWarning = p.deleteWarning(ctx)
	return live, err
}

func inputsOf(old *provider.Object) value.Object {
	if old == nil {
		return nil
	}
	return old.Inputs
}

// Wrote reports whether any of the patch is in force in live.
func (p Patch) Wrote(live value.Value) bool { return p.holdsFields(live) || len(p.res.Removed) > 0 }

func (p Patch) holdsFields(live value.Value) bool {
	return slices.ContainsFunc(live.Get("metadata", "managedFields").Items(), func(entry value.Value) bool {
		return managed.OwnerOf(entry).Manager == p.res.Manager
	})
}

func (p Patch) setFields(ctx context.Context, tracker provider.Tracker, previous value.Object) (result value.Value, err error) {
	before, kept := p.res.Body(previous), p.body()
	err = p.api().WithLive(ctx, func(live value.Value) error {
		live, err := p.giveBack(ctx, live, kept)
		if err != nil {
			return err
		}
		live, err = p.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
			p.layers().noteWithdrawals(ledger, before, kept)
			account.Of(p.res.Quirks.PodSpec).ClaimForPatch(ledger, p.res.Owner(), before, kept)
		})
		if err != nil {
			return err
		}
		proposal, err := p.conn.Proposer(p.res, previous).ProposeForWrite(ctx, live)
		if err != nil {
			return err
		}
		next := p.res.Record
		if next.Earlier, err = p.layers().after(live, p.res.Conceal(live), proposal.Result); err != nil {
			return err
		}
		if err := tracker.Save(ctx, next.Progress(meta.UID(live))); err != nil {
			return err
		}
		reply, err := p.api().Apply(ctx, proposal.Body, applier.Options{Force: true})
		if err != nil {
			return err
		}
		result, p.res.Earlier = reply.Object, next.Earlier
		p.res.NoteAnswer(result)
		p.res.Introduce()
		return nil
	})
	return result, err
}

// createsTarget reports whether a missing target is to be made. One that vanishes
// under a patch which has seen it is not: the plan did not show that.
func (p Patch) createsTarget() bool {
	asked := p.res.MakesTarget || meta.Enabled(meta.Annotation(p.res.Inputs, meta.CreateDirective))
	return asked && p.res.UID == ""
}

func (p Patch) createTarget(ctx context.Context, tracker provider.Tracker) (value.Value, error) {
	if err := tracker.Save(ctx, record.Record{MadeTarget: true}.Progress("")); err != nil {
		return value.Value{}, err
	}
	reply, err := p.api().Apply(ctx, applier.IfAbsent(p.body()), applier.Options{})
	p.res.MadeTarget = err == nil
	if err == nil {
		p.res.NoteAnswer(reply.Object)
	}
	return reply.Object, err
}

// deleteWarning returns what a plan that deletes the patch must say.
func (p Patch) deleteWarning(ctx context.Context) string {
	addr := p.res.Addr
	if meta.OnDelete(p.res.Inputs) == meta.OnDeleteRelease {
		_, err := p.api().Apply(ctx, applier.WithUID(addr.Skeleton(), p.res.UID), applier.Options{DryRun: true})
		if invalidValue(err) {
			return fmt.Sprintf("%s would be invalid without the fields that the patch releases, so the delete will fail; "+
				"first apply the patch with kube.OnDelete(kube.Restore) or kube.OnDelete(kube.Keep)", addr)
		}
	}
	if p.res.MadeTarget {
		return fmt.Sprintf("%s, which the patch made, stays in the cluster", addr)
	}
	return ""
}

// invalidValue reports whether the server refused the resulting object, and not because a field is immutable.
func invalidValue(err error) bool {
	status := kubeapi.Status(err)
	return status.Invalid() && len(status.Immutable()) == 0
}

// Try makes the dry run of a create or an update.
func (p Patch) Try(ctx context.Context, request provider.PlanRequest) (trial applier.Proposal, err error) {
	if p.res.Peers().Replaced() {
		return unvalidated("its target is made anew first"), nil
	}
	err = p.api().WithLive(ctx, func(live value.Value) (err error) {
		if !p.res.Inputs.Value().HasUnknown() {
			trial, err = p.tryOn(ctx, live, inputsOf(request.Old))
		}
		return err
	})
	if !errors.Is(err, applier.ErrGone) || !p.createsTarget() {
		return trial, err
	}
	if p.res.Peers().Declared() {
		return unvalidated("its target does not exist yet"), nil
	}
	trial, err = p.api().TryCreate(ctx, p.res.TrialBody(), false)
	warning := fmt.Sprintf("%s does not exist, so the patch makes it; deleting the patch will not delete it", p.res.Addr)
	trial.Warnings = append(trial.Warnings, warning)
	return trial, err
}

func (p Patch) tryOn(ctx context.Context, live value.Value, previous value.Object) (applier.Proposal, error) {
	trial, err := p.conn.Proposer(p.res, previous).Propose(ctx, live)
	if err == nil {
		var removals []string
		removals, err = p.remover().try(ctx, live, trial.Result)
		trial.Warnings = append(trial.Warnings, removals...)
	}
	// The dry run removes a dropped field, where the real apply would first restore its earlier value.
	if invalidValue(err) && p.layers().owesAny(live, p.body()) {
		return unvalidated("a field goes back to its earlier owner first"), nil
	}
	return trial, err
}

func unvalidated(why string) applier.Proposal {
	return applier.Proposal{Warnings: []string{applier.Unvalidated + why}}
}
