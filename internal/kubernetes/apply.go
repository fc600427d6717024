package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

type applyOptions struct{ force, dryRun bool }

func (s *subject) apply(ctx context.Context, body value.Value, opts applyOptions) (kubeapi.Reply, error) {
	// An apply refuses unknown fields whatever it is asked. Validation would only have the
	// server parse the body again for repeated keys, which a tree cannot hold.
	query := url.Values{"fieldManager": {s.manager}, "fieldValidation": {"Ignore"}}
	if opts.force {
		query.Set("force", "true")
	}
	if opts.dryRun {
		query.Set("dryRun", "All")
	}
	ctx = s.logging(ctx, body)
	request := kubeapi.Request{Method: http.MethodPatch, Path: s.addr.path(), Query: query, ContentType: kubeapi.Apply, Body: body}
	reply, err := s.write(ctx, request)
	if err == nil && !opts.dryRun {
		s.baseline = s.baseline.after(comparisonOf(s, s.contents(reply.Object).Value(), reply.Object), s.inputs, s.manager)
	}
	return reply, err
}

// unsettled is the error of a write that may have happened.
type unsettled struct{ error }

func (u unsettled) Unwrap() error { return u.error }

func (s *subject) write(ctx context.Context, request kubeapi.Request) (kubeapi.Reply, error) {
	if request.Body.Contains(func(v value.Value) bool { return v.IsUnknown() || v.Kind() == value.KindSealed }) {
		return kubeapi.Reply{}, errors.New("an input is still unknown or encrypted")
	}
	if err := ctx.Err(); err != nil {
		return kubeapi.Reply{}, err
	}
	request.Status = s.status
	reply, err := s.client.Do(ctx, request)
	if err != nil && !request.Query.Has("dryRun") && !kubeapi.Unwritten(err) {
		err = unsettled{fmt.Errorf("the outcome of writing %s is unknown: %w", s.addr, err)}
	}
	return reply, err
}

// outcome returns a mutation's error as the engine needs it: a Failure, unless a
// write may have happened.
func (s *subject) outcome(err error) error {
	_, open := errors.AsType[unsettled](err)
	_, settled := errors.AsType[*provider.Failure](err)
	if err == nil || open || settled {
		return err
	}
	return provider.Failed(s.explain(err), nil)
}

// withUID makes an apply fail, rather than create, if that very object is not there.
func withUID(body value.Value, uid string) value.Value {
	if uid == "" {
		return body
	}
	return body.With(metaPath("uid"), value.String(uid))
}

// unchangedSince makes an apply fail if the object is no longer exactly live.
func unchangedSince(body, live value.Value) value.Value {
	return withUID(body, uidOf(live)).With(metaPath("resourceVersion"), live.Get("metadata", "resourceVersion"))
}

// overwrite sets whole fields of an object that has not changed since live was read.
// A null removes the field.
func (s *subject) overwrite(ctx context.Context, live value.Value, byPointer value.Object, dryRun bool) (value.Value, error) {
	byPointer["/metadata/resourceVersion"] = live.Get("metadata", "resourceVersion")
	var operations []value.Value
	for _, at := range byPointer.Keys() {
		operation := value.Object{"op": value.String("add"), "path": value.String(at), "value": byPointer[at]}
		if byPointer[at].IsNull() {
			operation = value.Object{"op": value.String("remove"), "path": value.String(at)}
		}
		operations = append(operations, operation.Value())
	}
	query := url.Values{"fieldManager": {s.manager}}
	if dryRun {
		query.Set("dryRun", "All")
	}
	reply, err := s.write(ctx, kubeapi.Request{
		Method: http.MethodPatch, Path: s.addr.path(), Query: query,
		ContentType: kubeapi.JSONPatch, Body: value.List(operations...),
	})
	return reply.Object, err
}

// pointer returns the JSON pointer to a top-level field.
func pointer(field string) string {
	return "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(field)
}

// reassign lets edit change who owns what, and writes the result if it differs.
func (s *subject) reassign(ctx context.Context, live value.Value, edit func(*managed.Ledger)) (value.Value, error) {
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	if edit(ledger); !ledger.Edited() {
		return live, nil
	}
	entries, err := ledger.Value()
	if err != nil {
		return live, err
	}
	return s.overwrite(ctx, live, value.Object{"/metadata/managedFields": entries}, false)
}

// errGone says that the object, or a patch's target, does not exist.
var errGone = errors.New("does not exist")

// withLive runs step on a fresh read, and again whenever someone else's write
// fails its precondition.
func (s *subject) withLive(ctx context.Context, step func(live value.Value) error) error {
	const attempts = 20
	for attempt := 0; ; attempt++ {
		live, err := s.getOurs(ctx)
		if err != nil {
			return err
		}
		if live.IsNull() {
			return s.gone()
		}
		err = step(live)
		status := kubeapi.Status(err)
		raced := status.Stale() || status.NotFound() && !status.NotServed()
		if !raced || attempt == attempts || kubeapi.Pause(ctx, time.Duration(attempt)*10*time.Millisecond) != nil {
			return err
		}
	}
}

func (s *subject) gone() error {
	cause := fmt.Errorf("%s %w", s.addr, errGone)
	if s.patch {
		return &diag.Error{Field: "metadata.name", Cause: cause, Next: "correct the name and namespace, declare the object too, or let the patch make it with kube.CreateIfMissing()"}
	}
	return &diag.Error{Cause: cause, Next: "it was deleted after the plan; run again to make it anew"}
}

func (s *subject) notServed(cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("the cluster does not serve %s in %s: %w", s.addr.kind, s.addr.apiVersion, cause),
		Next:  "install or declare its CustomResourceDefinition, or use a version that the cluster has",
	}
}

func (s *subject) namespaceMissing(status *kubeapi.StatusError) bool {
	return s.namespaced && status.NotFound() && status.Details.Kind == "namespaces"
}

// explain words a bare refusal of the server's for users.
func (s *subject) explain(err error) error {
	status := kubeapi.Status(err)
	_, worded := errors.AsType[*diag.Error](err)
	switch {
	case worded:
	case status.NotServed():
		return s.notServed(err)
	case s.namespaceMissing(status):
		return &diag.Error{Field: "metadata.namespace", Cause: fmt.Errorf("%s %w", s.addr.namespaceAddress(), errGone), Next: "declare the Namespace, or use one that exists"}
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
