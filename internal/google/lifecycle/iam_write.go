package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// accountLag is how long a new service account may stay unknown to other services.
const accountLag = 90 * time.Second

// progressRevoke is the key in a mutation's progress of the bindings that it revokes.
const progressRevoke = "revoke"

// policyEdit is one mutation of a policy.
type policyEdit struct {
	attempt *rest.Attempt
	iam     iam
	target  resname.Name
	claim   claim
	// saved is the progress as it was last put on disk.
	saved value.Object
	// revoked is what its write takes away.
	revoked  grants
	failures int // of its writes
}

// edit runs a mutation. Those that have a grant in common take turns, since each must know what the other has left.
func (p iam) edit(ctx context.Context, m provider.Mutation, object *provider.Object, run func(*policyEdit) error) error {
	e := &policyEdit{attempt: p.kind.host.Begin(m), iam: p, saved: m.Progress}
	var err error
	e.target, err = p.kind.storedPlace(p.kind.self, object)
	if err != nil {
		return provider.Failed(err, nil)
	}
	e.claim = p.claimOf(e.target, object)
	if p.form() == schema.IAMPolicy || p.ledger.overlaps(e.claim) {
		release, err := p.kind.host.Client().Limits.Acquire(ctx, "shared grants "+e.claim.target, 1, nil)
		if err != nil {
			return e.attempt.Conclude(e.attempt.InDoubt(err), nil)
		}
		defer release()
	}
	return e.attempt.Conclude(run(e), nil)
}

// writeFailed notes the failure of a write that held the edit.
func (e *policyEdit) writeFailed(err error) {
	e.failures++
	e.attempt.Unsure = e.attempt.Unsure || transport.Unsure(err)
	if !e.attempt.Unsure { // the write did not happen, so it gave us nothing
		e.saved = nil
	}
}

// rewrite reads the policy and writes what change makes of it, from the start again whenever another writer came between.
func (e *policyEdit) rewrite(ctx context.Context, change policyChange) error {
	a, shared := e.attempt, e.iam.policies.of(e.iam.kind, e.target)
	lag := e.iam.kind.host.Retrying(a.Status)
	lag.Budget = accountLag
	missed := false
	var last *policyTry
	var etags []string // that each failed write was sent with
	return a.Run(ctx, rest.Call{
		Try: func() error {
			last = shared.try(ctx, e, change)
			return last.err
		},
		Judge: func(failure error) rest.Verdict {
			if !last.writeFailed {
				return rest.Verdict{Known: true, Err: failure}
			}
			etags = append(etags, last.etag)
			switch code := transport.Code(failure); {
			case code == http.StatusPreconditionFailed && endsUnchanged(etags):
				if !a.Unsure {
					return rest.Verdict{Known: true, Err: forbiddenByPolicy(failure)}
				}
				return rest.Verdict{}
			case isUnknownAccount(failure):
				return rest.Verdict{Retry: true, Backoff: lag}
			case code == http.StatusNotFound && !missed:
				missed = true // the next read tells whether the target is gone
				return rest.Verdict{Retry: true}
			case code == http.StatusConflict || transport.Stale(failure):
				return rest.Verdict{Retry: true}
			}
			return rest.Usual(failure)
		},
		Settle: func(failure error) error {
			policy, err := e.iam.kind.readPolicy(ctx, e.target)
			if err != nil {
				return a.InDoubt(err)
			}
			if next, err := change(policy); next == nil || err != nil {
				return err
			}
			return failure
		},
	})
}

// endsUnchanged reports whether the last three writes had one etag, so that no other writer is the cause
// of their refusal. Two are too few, since a read may trail the other's write.
func endsUnchanged(etags []string) bool {
	last := etags[max(0, len(etags)-3):]
	return len(last) == 3 && last[0] == last[1] && last[1] == last[2]
}

// forbiddenByPolicy is the error of a failed precondition that no other writer explains.
func forbiddenByPolicy(refusal error) error {
	return &diag.Error{
		Cause: refusal,
		Next:  "a policy, such as public access prevention or one of the organization's, forbids this: change the resource, or that policy",
	}
}

func isUnknownAccount(err error) bool {
	e, ok := errors.AsType[*transport.Error](err)
	return ok && e.Code == http.StatusBadRequest && strings.Contains(e.Message, "gserviceaccount.com") &&
		strings.Contains(e.Message, "does not exist")
}

// verify fails if the service accepted a write and left out part of it.
func verify(read, sent, stored value.Object) error {
	before, after, got := grantsIn(read["bindings"].Items()...), grantsIn(sent["bindings"].Items()...), grantsIn(stored["bindings"].Items()...)
	ignored := after.minus(before).minus(got)
	maps.Copy(ignored, before.minus(after).where(got.has))
	switch {
	case len(ignored) > 0:
		return &diag.Error{
			Cause: fmt.Errorf("the service accepted the policy, but did not change %s", ignored),
			Next:  "name each member by its primary address, not by an alias",
		}
	case !sameAudit(read["auditConfigs"], sent["auditConfigs"]) && !sameAudit(sent["auditConfigs"], stored["auditConfigs"]):
		return fieldError("auditConfigs", "remove it, as this service may not keep it", "the service accepted the policy, but did not change it")
	}
	return nil
}

func (p iam) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.Update(ctx, m)
}

func (p iam) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	err := p.edit(ctx, m, &object, func(e *policyEdit) error {
		if err := e.rewrite(ctx, e.grant); err != nil {
			return err
		}
		object.Outputs, object.Private = object.Inputs, over(placed(e.target), without(e.saved, progressRevoke))
		p.ledger.store(p.claimOf(e.target, &object))
		p.warnOfDelete(e.target, &object)
		return nil
	})
	return object, err
}

// warnOfDelete leaves word, for the plan that deletes the object, of the grants that will stay.
func (p iam) warnOfDelete(target resname.Name, object *provider.Object) {
	c := p.claimOf(target, object)
	if kept := c.wants.minus(c.owns); len(kept) > 0 {
		object.Private[model.DeleteWarningKey] = value.String("these grants were there before it, and stay: " + kept.String())
	} else if c.form == schema.IAMPolicy && !object.Private[privateFoundEmpty].Bool() {
		object.Private[model.DeleteWarningKey] = value.String("the policy would be left empty, so these grants stay: " + c.wants.String())
	}
}

// grant makes the policy what the program wants, and notes which grants are then ours.
func (e *policyEdit) grant(policy value.Object) (value.Object, error) {
	m, c := e.attempt.Mutation, e.claim
	if policy == nil {
		return nil, fieldError(e.iam.kind.rest.IDArg, "create it first, or correct the name", "%s does not exist",
			resname.Join(e.target.Segments))
	}
	live, before := grantsIn(policy["bindings"].Items()...), e.saved
	if m.Old != nil {
		before = over(e.saved, m.Old.Private)
	}
	c.owns = grantsIn(before[privateOwns].Items()...)
	if c.form == schema.IAMMember && m.Old == nil {
		if err := e.iam.checkFree(c, live, m.New.ID); err != nil {
			return nil, err
		}
	}
	add, remove := c.wants.minus(live), c.unwanted(live)
	if err := e.checkShown(remove); err != nil {
		return nil, err
	}
	_, shared, _ := e.iam.ledger.others(c)
	e.saved = over(value.Object{
		privateOwns:       c.wants.where(func(g grant) bool { return add.has(g) || c.owns.has(g) || shared.has(g) }).bindings(),
		privateFoundEmpty: before[privateFoundEmpty],
		progressRevoke:    remove.bindings(),
	}, value.Object{privateFoundEmpty: value.Bool(m.Old == nil && len(live.minus(shared)) == 0)})
	next := policy.With(value.Keys("bindings"), edited(policy["bindings"], add, remove))
	if audit := m.New.Inputs["auditConfigs"]; !audit.IsNull() || m.Old != nil && !m.Old.Inputs["auditConfigs"].IsNull() {
		next = next.With(value.Keys("auditConfigs"), audit)
	}
	if len(add)+len(remove) == 0 && sameAudit(policy["auditConfigs"], next["auditConfigs"]) {
		return nil, nil
	}
	return next, nil
}

// checkShown fails if a write would revoke a grant that the plan did not list.
func (e *policyEdit) checkShown(remove grants) error {
	shown, known := e.iam.ledger.shown(e.claim)
	if old := e.attempt.Mutation.Old; old != nil {
		shown, known = grantsIn(e.iam.bindings(old.Inputs)...), true
	} else if revoke := e.attempt.Mutation.Progress[progressRevoke]; !revoke.IsNull() {
		shown, known = grantsIn(revoke.Items()...), true
	}
	if unseen := remove.minus(shown); known && len(unseen) > 0 {
		return &diag.Error{
			Cause: fmt.Errorf("the policy has changed since the plan, and applying it would also remove %s", unseen),
			Next:  "run the command again to see the new plan",
		}
	}
	return nil
}

// Delete revokes the grants that the resource made and that no other one holds.
func (p iam) Delete(ctx context.Context, m provider.Mutation) error {
	return p.edit(ctx, m, m.Old, func(e *policyEdit) error {
		_, _, held := p.ledger.others(e.claim)
		revoke := e.claim.owns.minus(held)
		if len(m.Progress) > 0 { // recovery comes before the program, so it knows of no other claim
			revoke = grantsIn(m.Progress[progressRevoke].Items()...)
		}
		err := e.rewrite(ctx, func(policy value.Object) (value.Object, error) {
			e.saved, e.revoked = value.Object{progressRevoke: revoke.bindings()}, revoke
			return e.revoke(policy, revoke), nil
		})
		if err == nil {
			p.ledger.forget(e.claim)
		}
		return err
	})
}

func (e *policyEdit) revoke(policy value.Object, revoke grants) value.Object {
	bindings := edited(policy["bindings"], nil, revoke)
	switch {
	case policy == nil || value.Equal(bindings, edited(policy["bindings"], nil, nil)):
		return nil
	case e.claim.form == schema.IAMPolicy && len(grantsIn(bindings.Items()...)) == 0 &&
		!e.attempt.Mutation.Old.Private[privateFoundEmpty].Bool():
		e.attempt.Mutation.Tracker.Status("the policy stays as it is, since revoking its grants would leave it empty")
		return nil
	}
	return policy.With(value.Keys("bindings"), bindings)
}

func (p iam) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	return redo(ctx, p, m)
}
