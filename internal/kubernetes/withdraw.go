package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// withdraw deletes a patch. It sends no DELETE, and every write names the target's
// uid or version, so none can create it.
func (s *subject) withdraw(ctx context.Context, tracker provider.Tracker) error {
	defer s.exclusively()()
	err := s.withLive(ctx, func(live value.Value) error {
		s.addr.apiVersion = live.Get("apiVersion").Text()
		return s.leave(ctx, live)
	})
	// What can never change again is left as it is, or the patch could never be deleted.
	if frozen := kubeapi.Status(err).Immutable(); len(frozen) > 0 {
		tracker.Status("leaving the values of immutable fields: " + strings.Join(frozen, ", "))
		err = s.leaveAllBut(ctx, slices.Concat(frozen, s.quirks.sealed))
	}
	if s.madeTarget && s.onDelete() != onDeleteRelease && kubeapi.Status(err).Invalid() {
		tracker.Status("leaving the values, which the object that the patch made cannot do without")
		err = s.leaveAllBut(ctx, nil)
	}
	switch {
	case errors.Is(err, errGone):
		return nil
	case kubeapi.Status(err).Invalid():
		return &diag.Error{
			Cause: fmt.Errorf("%s would be invalid without the patch: %w", s.addr, err),
			Next:  "to leave the values in place, apply the patch with kube.OnDelete(kube.Keep) (the annotation " + onDeleteDirective + "), then delete it",
		}
	}
	return err
}

// leaveAllBut is leave, except that the fields under the given paths, or all, stay as they are.
func (s *subject) leaveAllBut(ctx context.Context, under []string) error {
	for _, text := range s.removed.Keys() {
		if path, err := value.ParsePath(text); err == nil && within(under, path) {
			s.removed = s.removed.With(value.Keys(text), value.Value{})
		}
	}
	return s.withLive(ctx, func(live value.Value) error {
		live, err := s.disown(ctx, live, under)
		if err != nil {
			return err
		}
		return s.leave(ctx, live)
	})
}

// within reports whether path is under one of the given paths. Nil stands for all.
func within(under []string, path value.Path) bool {
	return under == nil || slices.ContainsFunc(under, func(text string) bool {
		parent, err := value.ParsePath(text)
		return err == nil && parent.Covers(path)
	})
}

func (s *subject) leave(ctx context.Context, live value.Value) (err error) {
	restores := false
	switch s.onDelete() {
	case onDeleteKeep:
		live, err = s.disown(ctx, live, nil)
	case onDeleteRelease:
	default:
		restores = true
		live, err = s.giveBack(ctx, live, value.Value{})
	}
	if err == nil && s.holdsFields(live) {
		live, err = s.reassign(ctx, live, func(l *managed.Ledger) { claimPatchedAccount(s, l, s.body(s.inputs), value.Value{}) })
	}
	if err == nil && s.holdsFields(live) {
		var reply kubeapi.Reply
		reply, err = s.apply(ctx, unchangedSince(s.addr.skeleton(), live), applyOptions{})
		live = reply.Object
	}
	if err == nil && restores {
		live, err = s.putBack(ctx, live, nil, value.Value{})
	}
	if err == nil { // removing a key from a map that has one owner made the patch that owner
		live, err = s.disown(ctx, live, nil)
	}
	if err == nil {
		_, err = s.reassign(ctx, live, func(l *managed.Ledger) { s.noteWithdrawals(l, s.body(s.inputs), value.Value{}) })
	}
	return err
}

func (s *subject) holdsFields(live value.Value) bool {
	return slices.ContainsFunc(live.Get("metadata", "managedFields").Items(), func(entry value.Value) bool {
		return managed.OwnerOf(entry).Manager == s.manager
	})
}

// disown gives up the fields under the given paths, or all, and leaves their values.
func (s *subject) disown(ctx context.Context, live value.Value, under []string) (value.Value, error) {
	return s.reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, claim := range ledger.Claims() {
			if path, _ := managed.Locate(claim.Field, live); claim.Manager == s.manager && within(under, path) {
				ledger.Revoke(claim)
			}
		}
	})
}

// debt is a field that a patch holds and must return.
type debt struct {
	claim managed.Claim
	to    layer
}

// debts lists the fields to give back: those that are not kept, had a value before,
// and are still the patch's alone. One that someone has changed since is theirs.
func (s *subject) debts(ledger *managed.Ledger, kept value.Value) []debt {
	var debts []debt
	for _, claim := range ledger.Claims() {
		if claim.Manager != s.manager || managed.In(claim.Field, kept) || len(s.others(ledger.Owners(claim.Field))) > 0 {
			continue
		}
		if to, ok := surviving(s.earlier[claim.Field.String()], claim.Field, ledger); ok {
			debts = append(debts, debt{claim, to})
		}
	}
	return debts
}

func (s *subject) givesBack(live value.Value) bool {
	ledger, err := managed.Read(live)
	return err == nil && len(s.debts(ledger, s.body(s.inputs))) > 0
}

// giveBack restores the values, then their owners. The server credits a changed
// value to whoever writes it, so one write cannot do both. Between the two the
// fields are still the patch's, so a repeat finishes the job.
func (s *subject) giveBack(ctx context.Context, live, kept value.Value) (value.Value, error) {
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	restored, changed := live, value.Object{}
	for _, d := range s.debts(ledger, kept) {
		if path, now := managed.Locate(d.claim.Field, restored); !now.IsNull() && !value.Equal(now, d.to.value) {
			restored = restored.With(path, d.to.value)
			changed[pointer(path.Top())] = restored.Get(path.Top())
		}
	}
	if len(changed) > 0 {
		if live, err = s.overwrite(ctx, live, changed, false); err != nil {
			return live, err
		}
	}
	return s.reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, d := range s.debts(ledger, kept) {
			ledger.Revoke(d.claim)
			for _, owner := range d.to.owners {
				ledger.Grant(owner, d.claim.Field)
			}
		}
	})
}
