package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const unvalidated = "planned locally, and not validated by the cluster: "

// Preview implements provider.Provider, by a dry run where one can be made.
func (p *Provider) Preview(ctx context.Context, request provider.PreviewRequest) (provider.Preview, error) {
	s := p.describe(request.URN, request.New)
	s.learnShape(ctx)
	preview := provider.Preview{Outputs: s.withNames(s.predict(request.Old))}
	if p.offline() {
		preview.Warnings = []string{unvalidated + "the cluster is not known yet"}
		return preview, nil
	}
	// A patch changes what is not ours, and a replacement may delete first, so
	// neither is left to the apply. Nor is a forced update, whose plan must list what it takes.
	if s.addr.id() == "" || request.Quick && !s.patch && !request.Vacating && (request.Old == nil || !s.forced()) {
		return preview, nil
	}
	s, err := p.open(ctx, request.URN, request.New)
	if err != nil {
		return provider.Preview{}, err
	}
	var trial proposal
	switch {
	case s.patch && s.targetReplaced():
		trial.warnings = []string{unvalidated + "its target is made anew first"}
	case request.Old == nil && !s.patch:
		trial, err = s.tryCreate(ctx, request.Vacating)
	default:
		trial, err = s.tryApply(ctx, request)
	}
	if s.patch && request.Old == nil && !s.targetReplaced() && holdingOf(s.addr.group(), s.addr.kind) == holdsTemplated {
		live, err := s.get(ctx)
		if err != nil {
			return provider.Preview{}, err
		}
		preview.Destroys = scaledAway(live.Fields(), record{}, nil, s.inputs)
	}
	preview.Warnings = trial.warnings
	maps.Copy(preview.Outputs, s.predictPayload(trial.result))
	return preview, s.judge(&preview, err)
}

// predictPayload returns an object's data if a dry run stored just what was sent,
// so that neither admission nor another manager has a hand in it.
func (s *subject) predictPayload(result value.Value) value.Object {
	if result.IsNull() || s.patch || !directive(s.inputs, waitForDirective).IsNull() {
		return nil
	}
	payload, sent, stored := value.Object{}, s.body(s.inputs), s.contents(result)
	for _, field := range s.quirks.payload {
		if !value.Equal(sent.Get(field), stored[field]) {
			return nil
		}
		payload[field] = stored[field] // a null says that it is certain to be absent
	}
	return payload
}

// predict returns what is certain, which is little: defaults, admission and other
// managers may add to any field.
func (s *subject) predict(old *provider.Object) value.Object {
	fields := s.shape.child(value.Key("metadata")).object().Fields
	metadata := make(value.Object, len(fields))
	for _, field := range fields {
		metadata[field.Name] = value.Unknown()
	}
	delete(metadata, "managedFields")
	for _, key := range []string{"name", "namespace"} {
		if metadata[key] = s.inputs.Get("metadata", key); metadata[key].IsNull() {
			delete(metadata, key)
		}
	}
	if old != nil && !s.patch {
		metadata["uid"], metadata["creationTimestamp"] = old.Outputs.Get("metadata", "uid"), old.Outputs.Get("metadata", "creationTimestamp")
	}
	return value.Object{"apiVersion": s.inputs["apiVersion"], "kind": s.inputs["kind"], "metadata": metadata.Value()}
}

// tryCreate uses POST, which validates the object before it finds the name taken.
func (s *subject) tryCreate(ctx context.Context, vacating bool) (trial proposal, err error) {
	if !s.inputs.Value().HasUnknown() {
		var reply kubeapi.Reply
		reply, err = s.write(ctx, kubeapi.Request{
			Method: http.MethodPost, Path: s.addr.collection(), ContentType: kubeapi.JSON, Body: s.body(s.inputs),
			Query: url.Values{"dryRun": {"All"}, "fieldManager": {s.manager}, "fieldValidation": {"Strict"}},
		})
		status := kubeapi.Status(err)
		if err == nil || status.NotFound() {
			return proposal{result: reply.Object, warnings: reply.Warnings}, err
		}
		if vacating && (status.Code == http.StatusConflict || heldByPredecessor(status)) {
			return proposal{}, nil
		}
	}
	if !vacating {
		if live, _ := fetch(ctx, s.client, s.addr); !live.IsNull() { // if the read fails, the create still refuses
			return proposal{}, &provider.ExistsError{ID: s.addr.id()}
		}
	}
	return proposal{}, err
}

// heldByPredecessor reports whether all that is wrong is an address or port in use.
func heldByPredecessor(status *kubeapi.StatusError) bool {
	return len(status.Details.Causes) > 0 &&
		!slices.ContainsFunc(status.Details.Causes, func(c kubeapi.Cause) bool { return !strings.HasSuffix(c.Message, "already allocated") })
}

func (s *subject) tryApply(ctx context.Context, request provider.PreviewRequest) (trial proposal, err error) {
	var previous value.Object
	if s.uid = ""; request.Old != nil {
		previous = request.Old.Inputs
		s.continues(s.provider.describe(s.urn, *request.Old))
	}
	err = s.withLive(ctx, func(live value.Value) error {
		if s.inputs.Value().HasUnknown() {
			return nil
		}
		p, err := s.propose(ctx, live, previous)
		if err == nil {
			var removals []string
			removals, err = s.tryRemoval(ctx, live, p.result)
			p.warnings = append(p.warnings, removals...)
		}
		// The dry run removes a dropped field that the apply would give back first.
		if trial = p; kubeapi.Status(err).Invalid() && len(kubeapi.Status(err).Immutable()) == 0 && s.givesBack(live) {
			trial.warnings, err = []string{unvalidated + "a field goes back to its earlier owner first"}, nil
		}
		return err
	})
	if errors.Is(err, errGone) && s.createsTarget() {
		if s.targetDeclared() {
			return proposal{warnings: []string{unvalidated + "its target does not exist yet"}}, nil
		}
		trial, err = s.tryCreate(ctx, false)
		trial.warnings = append(trial.warnings, fmt.Sprintf("%s does not exist, so the patch makes it; deleting the patch will not delete it", s.addr))
	}
	return trial, err
}

// judge sorts the outcome of a dry run: a fault of the resource is returned, and what
// the rest of the plan may cure, or what only stops the dry run, goes in the preview.
func (s *subject) judge(preview *provider.Preview, err error) error {
	missing := func(a address) { preview.Missing = map[string]error{a.identity(): s.explain(err)} }
	switch status := kubeapi.Status(err); {
	case s.patch && errors.Is(err, errGone):
		missing(s.addr)
	case status.NotServed() && !s.changing(s.addr.definitionAddress()):
		missing(s.addr.definitionAddress())
	case s.namespaceMissing(status):
		missing(s.addr.namespaceAddress())
	case status.Code == 0, strings.Contains(status.Message, "denied"):
		return s.explain(err)
	case status.Invalid() && !s.changing(s.addr.definitionAddress()):
		return s.explain(err)
	default:
		preview.Warnings = append(preview.Warnings, unvalidated+status.Message)
		return nil
	}
	if !s.patch {
		preview.Warnings = append(preview.Warnings, unvalidated+"its namespace or its kind does not exist yet")
	}
	return nil
}
