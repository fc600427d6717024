package patch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// Delete withdraws the patch. It sends no DELETE, and every write names the target's
// uid or version, so none can create it.
func (p Patch) Delete(ctx context.Context) error {
	defer p.res.Peers().Lock()()
	err := p.api().WithLive(ctx, func(live value.Value) error {
		p.res.Addr.APIVersion = live.Get("apiVersion").Text()
		return p.withdraw(ctx, live)
	})
	// What can never change again is left as it is, or the patch could never be deleted.
	if frozen := kubeapi.Status(err).Immutable(); len(frozen) > 0 {
		p.conn.Status("leaving the values of immutable fields: " + strings.Join(frozen, ", "))
		err = p.withdrawExcept(ctx, slices.Concat(quirks.ParsePaths(frozen), p.res.Quirks.Sealed).Cover)
	}
	releases := meta.OnDelete(p.res.Inputs) == meta.OnDeleteRelease
	if p.res.MadeTarget && !releases && kubeapi.Status(err).Invalid() {
		p.conn.Status("leaving the values, which the object that the patch made cannot do without")
		err = p.withdrawExcept(ctx, everyField)
	}
	switch {
	case errors.Is(err, applier.ErrGone):
		return nil
	case kubeapi.Status(err).Invalid():
		return &diag.Error{
			Cause: fmt.Errorf("%s would be invalid without the patch: %w", p.res.Addr, err),
			Next: "to leave the values in place, apply the patch with kube.OnDelete(kube.Keep) " +
				"(the annotation " + meta.OnDeleteDirective + "), then delete it",
		}
	}
	return err
}

func everyField(value.Path) bool { return true }

// withdrawExcept is withdraw, except that the fields for which stays is true keep their values.
func (p Patch) withdrawExcept(ctx context.Context, stays func(value.Path) bool) error {
	for _, text := range p.res.Removed.Keys() {
		if path, err := value.ParsePath(text); err == nil && stays(path) {
			p.res.Removed = p.res.Removed.With(value.Keys(text), value.Value{})
		}
	}
	return p.api().WithLive(ctx, func(live value.Value) error {
		live, err := p.disown(ctx, live, stays)
		if err != nil {
			return err
		}
		return p.withdraw(ctx, live)
	})
}

// withdraw takes the patch out of live, in the way that its onDelete directive asks for.
func (p Patch) withdraw(ctx context.Context, live value.Value) (err error) {
	var none value.Value // no field is kept
	onDelete := meta.OnDelete(p.res.Inputs)
	restores := onDelete != meta.OnDeleteKeep && onDelete != meta.OnDeleteRelease
	switch {
	case restores:
		live, err = p.giveBack(ctx, live, none)
	case onDelete == meta.OnDeleteKeep:
		live, err = p.disown(ctx, live, everyField)
	}
	if err != nil {
		return err
	}
	if live, err = p.release(ctx, live); err != nil {
		return err
	}
	if restores {
		if live, err = p.remover().putBack(ctx, live, nil, none); err != nil {
			return err
		}
	}
	// The patch may still own something: removing a key from a map that has one owner made it that owner.
	if live, err = p.disown(ctx, live, everyField); err != nil {
		return err
	}
	_, err = p.api().Reassign(ctx, live, func(ledger *managed.Ledger) { p.layers().noteWithdrawals(ledger, p.body(), none) })
	return err
}

// release applies an empty body, which removes each field that only the patch owns.
func (p Patch) release(ctx context.Context, live value.Value) (value.Value, error) {
	if !p.holdsFields(live) {
		return live, nil
	}
	live, err := p.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
		account.Of(p.res.Quirks.PodSpec).ClaimForPatch(ledger, p.res.Owner(), p.body(), value.Value{})
	})
	if err != nil || !p.holdsFields(live) {
		return live, err
	}
	reply, err := p.api().Apply(ctx, applier.UnchangedSince(p.res.Addr.Skeleton(), live), applier.Options{})
	return reply.Object, err
}

// disown gives up the chosen fields, and leaves their values.
func (p Patch) disown(ctx context.Context, live value.Value, chosen func(value.Path) bool) (value.Value, error) {
	return p.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, claim := range ledger.Claims() {
			if path, _ := managed.Locate(claim.Field, live); claim.Manager == p.res.Manager && chosen(path) {
				ledger.Revoke(claim)
			}
		}
	})
}

// giveBack restores the values of the fields that are not kept, then their owners.
// The server credits a changed
// value to whoever writes it, so one write cannot do both. Between the two the
// fields are still the patch's, so a repeat finishes the job.
func (p Patch) giveBack(ctx context.Context, live, kept value.Value) (value.Value, error) {
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	restored, changed := live, value.Object{}
	for _, d := range p.layers().debts(ledger, kept) {
		if path, now := managed.Locate(d.claim.Field, restored); !now.IsNull() && !value.Equal(now, d.to.Value) {
			restored = restored.With(path, d.to.Value)
			changed[applier.Pointer(path.Top())] = restored.Get(path.Top())
		}
	}
	if len(changed) > 0 {
		if live, err = p.api().Overwrite(ctx, live, changed, false); err != nil {
			return live, err
		}
	}
	return p.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, d := range p.layers().debts(ledger, kept) {
			ledger.Revoke(d.claim)
			for _, owner := range d.to.Owners {
				ledger.Grant(owner, d.claim.Field)
			}
		}
	})
}
