// Package object creates, updates and deletes whole objects. An object is created only if
// its name is free, and is never confused with another of the same name.
package object

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Object makes the writes for a resource that is a whole object. It keeps the resource's record up to date.
type Object struct {
	res  *resource.Resource
	conn applier.Connection
}

// New returns the object for a resource.
func New(res *resource.Resource, conn applier.Connection) Object { return Object{res, conn} }

func (o Object) api() applier.Applier { return o.conn.For(o.res) }

// Write makes the writes of a create or an update, and returns the live object. Repeating it is harmless.
func (o Object) Write(ctx context.Context, m provider.Mutation) (value.Value, error) {
	if m.Old == nil {
		return o.create(ctx, m.RequestID)
	}
	return o.update(ctx, m.Old.Inputs)
}

// Wrote reports whether live is the object that the resource's create made.
func (o Object) Wrote(live value.Value) bool {
	return o.res.Creation != "" && live.At(meta.AnnotationPath(meta.CreationAnnotation)).Text() == o.res.Creation
}

// apply sends a body that was made of the inputs.
func (o Object) apply(ctx context.Context, body value.Value, force bool) (value.Value, error) {
	reply, err := o.api().Apply(ctx, body, applier.Options{Force: force})
	if err == nil {
		o.res.NoteAnswer(reply.Object)
	}
	return reply.Object, err
}

func (o Object) create(ctx context.Context, requestID string) (value.Value, error) {
	if requestID == "" {
		return value.Value{}, errors.New("the create has no request id to mark the object with")
	}
	o.res.Creation = requestID
	body := applier.IfAbsent(o.res.Body(o.res.Inputs))
	for attempt := 1; ; attempt++ {
		created, err := o.apply(ctx, body, true)
		status := kubeapi.Status(err)
		// An API server may take a moment to serve a CRD that another one has established.
		if status.NotServed() && attempt <= 6 && kubeapi.Pause(ctx, time.Duration(attempt)*100*time.Millisecond) == nil {
			continue
		}
		if status.Code == 0 || !kubeapi.Unwritten(err) {
			return created, err
		}
		// If the name is taken, the server may refuse with any error, not only a conflict. A read tells.
		live, readErr := o.api().Get(ctx)
		switch {
		case o.Wrote(live):
			return live, nil
		case !live.IsNull(), status.Stale() && readErr != nil:
			return value.Value{}, &provider.ExistsError{ID: o.res.Addr.ID()}
		}
		return value.Value{}, err
	}
}

func (o Object) update(ctx context.Context, previous value.Object) (updated value.Value, err error) {
	drops := dropsOf(o.res, previous)
	removes := drops.Any() || account.Of(o.res.Quirks.PodSpec).Changes(drops.Previous, drops.Next)
	// Most updates take one request. The rest need to know who owns what.
	if !changesHands(o.res) && !removes && o.res.UID != "" {
		updated, err = o.apply(ctx, applier.WithUID(drops.Next, o.res.UID), false)
		if !needsRead(kubeapi.Status(err)) && !mayBeBlocked(err) {
			return updated, err
		}
	}
	handedOver, err := o.HandedOver(ctx, previous)
	if err != nil {
		return value.Value{}, err
	}
	err = o.api().WithLive(ctx, func(live value.Value) error {
		live, err := o.claimFields(ctx, live, drops, handedOver)
		if err != nil {
			return err
		}
		proposal, err := o.proposeForWrite(ctx, previous, live)
		if err != nil {
			return err
		}
		updated, err = o.apply(ctx, proposal.Body, true)
		return err
	})
	if err == nil {
		o.res.Adopted, o.res.Predecessors = false, nil
	}
	return updated, err
}

func needsRead(status *kubeapi.StatusError) bool {
	return status.Code == http.StatusConflict || status.Stale() || status.NotFound() || status.Unconvertible()
}

// claimFields makes ours the fields that the coming apply must be able to remove, and gives up those that it must leave.
func (o Object) claimFields(ctx context.Context, live value.Value, drops drift.Drops, handedOver quirks.Paths) (_ value.Value, err error) {
	if changesHands(o.res) {
		live, err = o.api().Reassign(ctx, live, func(ledger *managed.Ledger) { takeOver(o.res, ledger, drops.Previous) })
		if err != nil {
			return live, err
		}
	}
	notPatch := func(manager string) bool { return !o.res.Peers().IsPatch(manager) }
	return o.api().Reassign(ctx, live, func(ledger *managed.Ledger) {
		drops.Claim(ledger, o.res.Owner())
		account.Of(o.res.Quirks.PodSpec).Claim(ledger, o.res.Owner(), drops.Previous, drops.Next, notPatch)
		release(ledger, o.res.Manager, drops.Previous, handedOver)
	})
}

// Try makes the dry run of a create or an update.
func (o Object) Try(ctx context.Context, request provider.PlanRequest) (trial applier.Proposal, err error) {
	if request.Old == nil {
		return o.api().TryCreate(ctx, o.res.TrialBody(), request.Vacating)
	}
	err = o.api().WithLive(ctx, func(live value.Value) (err error) {
		if !o.res.Inputs.Value().HasUnknown() {
			trial, err = o.propose(ctx, request.Old.Inputs, live)
		}
		return err
	})
	return trial, err
}
