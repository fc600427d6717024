package applier

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
)

// ErrGone says that the object, or a patch's target, does not exist.
var ErrGone = errors.New("does not exist")

// unsettled is the error of a write that may have happened.
type unsettled struct{ error }

func (u unsettled) Unwrap() error { return u.error }

// Unsettled reports whether err is that of a write which may have happened.
func Unsettled(err error) bool {
	_, is := errors.AsType[unsettled](err)
	return is
}

// Outcome returns a mutation's error as the engine needs it: a Failure, unless a write may have happened.
func (a Applier) Outcome(err error) error {
	_, settled := errors.AsType[*provider.Failure](err)
	if err == nil || Unsettled(err) || settled {
		return err
	}
	return provider.Failed(a.Explain(err), nil)
}

func (a Applier) gone() error {
	cause := fmt.Errorf("%s %w", a.Addr, ErrGone)
	if a.patch {
		return &diag.Error{
			Field: "metadata.name", Cause: cause,
			Next: "correct the name and namespace, declare the object too, or let the patch make it with kube.CreateIfMissing()",
		}
	}
	return &diag.Error{Cause: cause, Next: "it was deleted after the plan; run again to make it anew"}
}

// NotServed words the error for a kind that the cluster lacks.
func (a Applier) NotServed(cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("the cluster does not serve %s in %s: %w", a.Addr.Kind, a.Addr.APIVersion, cause),
		Next:  "install or declare its CustomResourceDefinition, or use a version that the cluster has",
	}
}

// NamespaceMissing reports whether a refusal says that the object's namespace does not exist.
func (a Applier) NamespaceMissing(status *kubeapi.StatusError) bool {
	return a.Addr.Namespaced && status.NotFound() && status.Details.Kind == "namespaces"
}

// Explain words a bare refusal of the server's for users.
func (a Applier) Explain(err error) error {
	status := kubeapi.Status(err)
	_, worded := errors.AsType[*diag.Error](err)
	switch {
	case worded:
	case status.NotServed():
		return a.NotServed(err)
	case a.NamespaceMissing(status):
		cause := fmt.Errorf("%s %w", a.Addr.NamespaceAddress(), ErrGone)
		return &diag.Error{Field: "metadata.namespace", Cause: cause, Next: "declare the Namespace, or use one that exists"}
	case status.Code == http.StatusForbidden:
		return &diag.Error{Cause: err, Next: "check your rights in the cluster, and its admission policies and quotas"}
	case status.Invalid() && len(status.Details.Causes) > 0:
		var problems []error
		for _, cause := range status.Details.Causes {
			problems = append(problems, &diag.Error{
				Field: cause.Field, Cause: fmt.Errorf("the API server refuses it: %s", cause.Message), Next: "change the field to suit",
			})
		}
		return errors.Join(problems...)
	}
	return err
}
