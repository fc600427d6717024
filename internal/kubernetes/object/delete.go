package object

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/wait"
	"github.com/purlin-iac/purlin/internal/value"
)

// Delete returns once the object is gone.
func (o Object) Delete(ctx context.Context) error {
	if o.res.UID == "" {
		return errors.New("state does not hold the object's uid; run `purlin refresh` first")
	}
	left, err := o.deleteInServedVersion(ctx)
	if kubeapi.Status(err).Code == http.StatusConflict { // the name may have passed to another object
		live, readErr := o.api().GetOurs(ctx)
		if readErr != nil || live.IsNull() {
			return readErr
		}
		if meta.Terminating(live) {
			left, err = live, nil
		}
	}
	if err != nil || !meta.Terminating(left) {
		return err
	}
	return wait.New(o.api(), o.conn.Status, o.res.Inputs, o.res.DeadlineWins).Gone(ctx, left)
}

// deleteInServedVersion returns what is left of the object. A 404 may be a proxy's, or the
// version may be served no more, so only a read shows that the object is gone.
func (o Object) deleteInServedVersion(ctx context.Context) (value.Value, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		left, err := o.requestDeletion(ctx)
		if !kubeapi.Status(err).NotFound() {
			return left, err
		}
		live, readErr := o.api().GetOurs(ctx)
		if readErr != nil || live.IsNull() {
			return value.Value{}, readErr
		}
		if attempt == attempts {
			return value.Value{}, &diag.Error{
				Cause: fmt.Errorf("%s exists, but its deletion is answered with 404: %w", o.res.Addr, err),
				Next:  "check any proxy on the way",
			}
		}
		o.res.Addr.APIVersion = live.Get("apiVersion").Text()
	}
}

func (o Object) requestDeletion(ctx context.Context) (value.Value, error) {
	policy := "Background"
	if chosen := meta.Annotation(o.res.Inputs, meta.PropagationDirective).Text(); chosen != "" {
		policy = strings.ToUpper(chosen[:1]) + strings.ToLower(chosen[1:])
	}
	preconditions := value.Object{"uid": value.String(o.res.UID)}
	options := value.Object{"propagationPolicy": value.String(policy), "preconditions": preconditions.Value()}
	request := kubeapi.Request{Method: http.MethodDelete, Path: o.res.Addr.Path(), ContentType: kubeapi.JSON, Body: options.Value()}
	reply, err := o.api().Write(ctx, request)
	return reply.Object, err
}
