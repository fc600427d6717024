package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// impossibleVersion is the resourceVersion of no object: it is the revision of an
// empty store. An apply that asks for it can create, but fails on anything that
// exists. Unlike a POST it leaves the fields owned as later applies need them.
const impossibleVersion = "1"

func (s *subject) create(ctx context.Context, requestID string) (value.Value, error) {
	if s.creation = requestID; requestID == "" {
		return value.Value{}, errors.New("the create has no request id to mark the object with")
	}
	body := s.body(s.inputs).With(metaPath("resourceVersion"), value.String(impossibleVersion))
	for attempt := 1; ; attempt++ {
		reply, err := s.apply(ctx, body, applyOptions{force: true})
		status := kubeapi.Status(err)
		// An API server may take a moment to serve a CRD that another one has established.
		if status.NotServed() && attempt <= 6 && kubeapi.Pause(ctx, time.Duration(attempt)*100*time.Millisecond) == nil {
			continue
		}
		if status.Code == 0 || !kubeapi.Unwritten(err) {
			return reply.Object, err
		}
		// Merging into what holds the name can fail in other ways than as a conflict.
		live, readErr := s.get(ctx)
		switch {
		case s.made(live):
			return live, nil
		case !live.IsNull() || status.Stale() && readErr != nil:
			return value.Value{}, &provider.ExistsError{ID: s.addr.id()}
		}
		return value.Value{}, err
	}
}

// made reports whether live is the object that the subject's create made.
func (s *subject) made(live value.Value) bool {
	return s.creation != "" && live.At(annotationPath(creationAnnotation)).Text() == s.creation
}

func (s *subject) update(ctx context.Context, previous value.Object) (result value.Value, err error) {
	d, account := dropsOf(s, previous), accountFieldsOf(s.quirks)
	handedOver, removes := s.adopted || s.formerManager != "", d.any() || account.changes(d.previous, d.next)
	if !handedOver && !removes && s.uid != "" {
		reply, err := s.apply(ctx, withUID(d.next, s.uid), applyOptions{})
		status := kubeapi.Status(err)
		needsRead := status.Code == http.StatusConflict || status.Stale() || status.NotFound() || status.Unconvertible()
		if !needsRead {
			return reply.Object, err
		}
	}
	err = s.withLive(ctx, func(live value.Value) error {
		if handedOver {
			if live, err = s.takeOver(ctx, live, d.previous); err != nil {
				return err
			}
		}
		if live, err = s.reassign(ctx, live, func(ledger *managed.Ledger) {
			ours := managed.Applier(s.manager, s.addr.apiVersion)
			d.claim(ledger, ours)
			account.claim(ledger, ours, d.previous, d.next, func(manager string) bool { return !s.isPatch(manager) })
		}); err != nil {
			return err
		}
		p, err := proposeInVersion(ctx, s, live, previous)
		if err != nil {
			return err
		}
		reply, err := s.apply(ctx, p.body, applyOptions{force: true})
		result = reply.Object
		return err
	})
	if err == nil {
		s.adopted, s.predecessors = false, nil
	}
	return result, err
}

// takeOver makes the fields of an imported object's inputs ours, so that one which
// the program drops is removed.
func (s *subject) takeOver(ctx context.Context, live, imported value.Value) (value.Value, error) {
	ours := managed.Applier(s.manager, s.addr.apiVersion)
	return s.reassign(ctx, live, func(ledger *managed.Ledger) {
		for _, claim := range ledger.Claims() {
			if claim.Owner != ours && s.takesOver(claim, imported) {
				ledger.Revoke(claim)
				ledger.Grant(ours, claim.Field)
			} else if s.lapsed(claim) {
				ledger.Revoke(claim)
			}
		}
	})
}

func (s *subject) delete(ctx context.Context, tracker provider.Tracker) error {
	if s.uid == "" {
		return errors.New("state does not hold the object's uid; run `purlin refresh` first")
	}
	left, err := s.requestDeletion(ctx)
	// A 404 may be a proxy's, or the version may be served no more, so only a read shows that the object is gone.
	for attempt := 1; kubeapi.Status(err).NotFound(); attempt++ {
		live, readErr := s.getOurs(ctx)
		if readErr != nil || live.IsNull() {
			return readErr
		}
		if attempt == 3 {
			return &diag.Error{
				Cause: fmt.Errorf("%s exists, but its deletion is answered with 404: %w", s.addr, err),
				Next:  "check any proxy on the way",
			}
		}
		s.addr.apiVersion = live.Get("apiVersion").Text()
		left, err = s.requestDeletion(ctx)
	}
	switch status := kubeapi.Status(err); {
	case status.Code == http.StatusConflict: // the name may have passed to another object
		if live, readErr := s.getOurs(ctx); readErr != nil || live.IsNull() {
			return readErr
		} else if left = live; !terminating(live) {
			return err
		}
	case err != nil:
		return err
	}
	if !terminating(left) {
		return nil
	}
	return s.awaitGone(ctx, left, tracker)
}

func terminating(live value.Value) bool { return !live.Get("metadata", "deletionTimestamp").IsNull() }

func (s *subject) requestDeletion(ctx context.Context) (value.Value, error) {
	policy := "Background"
	if chosen := directive(s.inputs, propagationDirective).Text(); chosen != "" {
		policy = strings.ToUpper(chosen[:1]) + strings.ToLower(chosen[1:])
	}
	options := value.Object{"propagationPolicy": value.String(policy), "preconditions": value.Object{"uid": value.String(s.uid)}.Value()}
	reply, err := s.write(ctx, kubeapi.Request{Method: http.MethodDelete, Path: s.addr.path(), ContentType: kubeapi.JSON, Body: options.Value()})
	return reply.Object, err
}
