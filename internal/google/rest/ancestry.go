package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
)

// stoppedError is a refusal whose cause is that the object's parent does not run.
type stoppedError struct {
	parent  resname.Name
	refusal error
}

func (e *stoppedError) Error() string {
	return fmt.Sprintf("%s is stopped: %v", resname.Join(e.parent.Segments), e.refusal)
}

func (e *stoppedError) Unwrap() error { return e.refusal }

// stoppedParents is what a run has learnt that bears on the children of stopped parents.
type stoppedParents struct {
	unread sync.Map // by identity: the name of the parent
	doomed sync.Map // the identities of the objects that the plan deletes
}

func (c *Plain) stopped() *stoppedParents {
	return provider.Shared(c.run, func() *stoppedParents { return new(stoppedParents) })
}

// NoteDoomed is told of each object that the plan deletes.
func NoteDoomed(h Host, object provider.Object) {
	h.cloud.stopped().doomed.Store(object.Identity, true)
}

// askParent reads the parent of an object that a call was refused for. It returns nil if
// the parent is gone, and the object with it. Otherwise it returns the refusal, explained if it can be.
func askParent(ctx context.Context, c *Plain, k *model.Kind, at model.Address, refusal error) error {
	code, segments := transport.Code(refusal), model.ParentOf(k, at)
	if code != http.StatusBadRequest && code != http.StatusForbidden || segments == nil || transport.Barred(refusal) {
		return refusal
	}
	own, err := k.Requests.GetRequest(at)
	if err != nil {
		return refusal
	}
	req := transport.Request{Verb: http.MethodGet, URL: k.Names.Root + resname.Join(segments), Host: own.Host, APIVersion: own.APIVersion}
	ctx = httplog.Show(ctx, httplog.Nothing) // the parent may hold secrets
	for range 2 {                            // one 404 may be false
		parent, err := c.client.Retry(ctx, req, c.retrying(nil))
		if err == nil && model.ShowsState(k.Rules.ParentStopped, parent) {
			return &diag.Error{
				Cause: &stoppedError{resname.Name{Service: k.Names.Service, Segments: segments}, refusal},
				Next:  "start it, and run the command again",
			}
		}
		if transport.Code(err) != http.StatusNotFound {
			return refusal
		}
	}
	return nil
}

// keepsUnread reports whether a read failed for a stopped parent, and notes that for the plan's warning.
func (s *stoppedParents) keepsUnread(stored provider.Stored, err error) bool {
	stopped, ok := errors.AsType[*stoppedError](err)
	if ok {
		s.unread.Store(stored.Object.Identity, resname.Join(stopped.parent.Segments))
	}
	return ok
}

func (s *stoppedParents) warnings(object provider.Object) []string {
	parent, unread := s.unread.Load(object.Identity)
	if !unread {
		return nil
	}
	return []string{fmt.Sprintf("%s is stopped, so what is in it cannot be read, and is taken to be as state has it", parent)}
}

// goesWithParent reports whether a delete failed for a stopped parent that this run deletes too.
func (s *stoppedParents) goesWithParent(err error) bool {
	stopped, ok := errors.AsType[*stoppedError](err)
	if !ok {
		return false
	}
	_, doomed := s.doomed.Load(stopped.parent.Identity())
	return doomed
}

// judgeRefusal says what follows a failed delete, given the state of the object's parent.
func (d *deletion) judgeRefusal(ctx context.Context, failure error) Verdict {
	if verdict := Usual(failure); verdict.Retry || IsUnsettled(failure) {
		return verdict
	}
	err := askParent(ctx, d.write.cloud, d.kind, d.write.compare.At, failure)
	if d.write.cloud.stopped().goesWithParent(err) {
		d.write.Status("it is deleted with its parent, which is stopped")
		return Verdict{Known: true}
	}
	if _, stopped := errors.AsType[*stoppedError](err); stopped || err == nil {
		return Verdict{Known: true, Err: err}
	}
	return Verdict{}
}
