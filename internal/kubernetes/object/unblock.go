package object

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/leftover"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/value"
)

// clearing is the way past the leftovers that block an update.
type clearing struct {
	fields []leftover.Field // none if leftovers are not the cause
	result value.Value      // what the server makes of the update without them
}

// mayBeBlocked reports whether leftovers could be why an apply was refused.
func mayBeBlocked(err error) bool {
	status := kubeapi.Status(err)
	return status.Code == http.StatusUnprocessableEntity && len(status.Immutable()) == 0
}

// unblocker asks the server, by dry runs, which leftovers stand in the way of a body.
// No list of exclusive fields is needed, so it serves custom kinds too.
type unblocker struct {
	api      applier.Applier
	res      *resource.Resource
	merge    leftover.Merge
	previous value.Value // the body of the last write
}

func (o Object) unblocker(previous value.Object, live, body value.Value) unblocker {
	return unblocker{o.api(), o.res, leftover.Merge{Shape: o.res.Shape, Live: live, Body: body}, o.res.Body(previous)}
}

// find returns the leftovers without which the server accepts the body, and spares each one that it can.
// Its error is the refusal if there are none.
func (u unblocker) find(ctx context.Context, refusal error) (clearing, error) {
	causes := kubeapi.Status(refusal).Details.Causes
	suspects, absent := u.candidates(causes)
	if len(suspects) == 0 {
		return clearing{}, refusal
	}
	result, accepted, err := u.try(ctx, absent)
	if err != nil {
		return clearing{}, err
	}
	if !accepted {
		return clearing{}, refusal
	}
	found := clearing{result: result}
	for _, suspect := range suspects {
		// A dropped field may be valid whole, and not once the apply has left only the parts that others own.
		if u.dropped(suspect) && slices.ContainsFunc(causes, func(c kubeapi.Cause) bool { return suspect.Contains(c.Field) }) {
			found.fields = append(found.fields, suspect)
			continue
		}
		fewer := slices.DeleteFunc(slices.Clone(absent), suspect.Is)
		result, accepted, err := u.try(ctx, fewer)
		switch {
		case err != nil:
			return clearing{}, err
		case !accepted:
			found.fields = append(found.fields, suspect)
		case !u.dropped(suspect):
			absent, found.result = fewer, result
		}
	}
	if len(found.fields) == 0 {
		return clearing{}, refusal
	}
	return found, nil
}

// candidates returns the leftovers near the causes of a refusal; and as absent, those with the
// ones that the program has dropped, which the apply may remove anyway. What a patch set is neither.
func (u unblocker) candidates(causes []kubeapi.Cause) (suspects, absent []leftover.Field) {
	holders := managed.HoldersOf(u.merge.Live)
	for _, field := range u.merge.Fields() {
		if slices.ContainsFunc(holders.At(u.merge.Live, field.Path).Managers, u.res.Peers().IsPatch) {
			continue
		}
		near := slices.ContainsFunc(causes, func(c kubeapi.Cause) bool { return field.Near(c.Field) })
		if near {
			suspects = append(suspects, field)
		}
		if near || u.dropped(field) {
			absent = append(absent, field)
		}
	}
	return suspects, absent
}

func (u unblocker) dropped(field leftover.Field) bool { return managed.In(field.Name, u.previous) }

// try makes a dry run of the update without some leftovers. An apply could not, since it removes only what its manager owns.
func (u unblocker) try(ctx context.Context, absent []leftover.Field) (result value.Value, accepted bool, err error) {
	live, merged, edits := u.merge.Live, u.merge.Without(absent), value.Object{}
	for _, key := range slices.Concat(live.Fields().Keys(), merged.Fields().Keys()) {
		if !value.Equal(live.Get(key), merged.Get(key)) {
			edits[applier.Pointer(key)] = merged.Get(key)
		}
	}
	result, err = u.api.Overwrite(ctx, live, edits, true)
	if status := kubeapi.Status(err); status.Invalid() || status.Forbidden() {
		return value.Value{}, false, nil
	}
	return result, err == nil, err
}

// warnings words the leftovers for a plan. One that the program dropped shows as a change already, unless another manager set it.
func (u unblocker) warnings(found clearing) (warnings []string) {
	live, holders := u.res.Conceal(u.merge.Live), managed.HoldersOf(u.merge.Live)
	for _, field := range found.fields {
		name := strings.TrimPrefix(field.Name.String(), ".")
		if live.At(field.Path[:len(field.Path)-1]).IsSecret() {
			name = "a part of " + field.Path.Top()
		}
		origin := "a default"
		if other := holders.At(live, field.Path).Other(u.res.Manager); other != "" {
			origin = "held by " + u.res.Peers().Describe(other)
		} else if u.dropped(field) {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("%s, %s, is cleared: the API server refuses the change beside it", name, origin))
	}
	return warnings
}

// propose is the dry run of an update, with any leftovers that block it out of the way.
func (o Object) propose(ctx context.Context, previous value.Object, live value.Value) (applier.Proposal, error) {
	body := o.res.Body(previous)
	inherited := func(claim managed.Claim) bool { return takesOver(o.res, claim, body) }
	proposal, err := o.conn.Proposer(o.res, previous).Inheriting(inherited).Propose(ctx, live)
	if !mayBeBlocked(err) {
		return proposal, err
	}
	u := o.unblocker(previous, live, proposal.Body)
	found, err := u.find(ctx, err)
	proposal.Result, proposal.Warnings = found.result, append(proposal.Warnings, u.warnings(found)...)
	return proposal, err
}

// proposeForWrite is propose, and makes those leftovers ours, so that the apply removes them in the same write.
func (o Object) proposeForWrite(ctx context.Context, previous value.Object, live value.Value) (applier.Proposal, error) {
	proposer := o.conn.Proposer(o.res, previous)
	proposal, err := proposer.ProposeForWrite(ctx, live)
	if !mayBeBlocked(err) {
		return proposal, err
	}
	found, err := o.unblocker(previous, live, proposal.Body).find(ctx, err)
	if err != nil {
		return proposal, err
	}
	live, err = o.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, field := range found.fields {
			ledger.Seize(o.res.Owner(), field.Name)
		}
	})
	if err != nil {
		return proposal, err
	}
	return proposer.Propose(ctx, live)
}
