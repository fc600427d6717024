package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// proposal is an apply that the server has accepted in a dry run. Its body is good
// only while the object does not change, so it can be forced without surprise.
type proposal struct {
	body     value.Value
	result   value.Value
	warnings []string
}

// conflict is a field that an apply would change and another manager owns.
type conflict struct {
	byPatch  bool // the owner is a Purlin patch
	changed  bool // the plan changes the field
	declared bool // the resource set it before
}

type resolution int

const (
	refuse resolution = iota
	take
	yield // leave the field out
)

// resolve decides a conflict. An object takes back a field whose drift the plan
// showed. A patch is a guest, and takes nothing unless forced.
func resolve(c conflict, patch, force bool) resolution {
	switch {
	case c.byPatch && !c.changed:
		return yield
	case force, !patch && c.declared && c.changed && !c.byPatch:
		return take
	}
	return refuse
}

func (s *subject) forced() bool {
	return s.provider.opts.Force || enabled(s.provider.config.Settings["enablePatchForce"]) || enabled(directive(s.inputs, forceDirective))
}

// propose works out how to go from the previous inputs, if any, to the subject's.
func (s *subject) propose(ctx context.Context, live value.Value, previous value.Object) (proposal, error) {
	p := proposal{body: unchangedSince(s.body(s.inputs), live)}
	reply, err := s.apply(ctx, p.body, applyOptions{dryRun: true})
	if conflicts := kubeapi.Status(err).FieldConflicts(); len(conflicts) > 0 {
		if err = s.settle(&p, conflicts, live, s.body(previous)); err == nil {
			reply, err = s.apply(ctx, p.body, applyOptions{dryRun: true, force: true})
		}
	}
	p.result, p.warnings = reply.Object, append(p.warnings, reply.Warnings...)
	return p, err
}

// proposeInVersion is propose for a write. The server converts an object to the version of each of its
// managers, and fails if that lacks a field, as it does when a CRD with no conversion gains a version with a
// default. The fields then have the same names in both, so the managers can be recorded in the new one.
func proposeInVersion(ctx context.Context, s *subject, live value.Value, previous value.Object) (proposal, error) {
	p, err := s.propose(ctx, live, previous)
	if !kubeapi.Status(err).Unconvertible() {
		return p, err
	}
	if live, err = s.reassign(ctx, live, func(ledger *managed.Ledger) { ledger.Restate(s.addr.apiVersion) }); err != nil {
		return p, err
	}
	return s.propose(ctx, live, previous)
}

func (s *subject) settle(p *proposal, causes []kubeapi.Cause, live, previous value.Value) error {
	ledger, err := managed.Read(live)
	if err != nil {
		return err
	}
	claims, wanted := ledger.Claims(), p.body
	var refusals []error
	for _, cause := range causes {
		// The server names the owner in a sentence only.
		claim, found := s.claimOn(claims, cause.Field)
		if found && s.lapsed(claim) { // a preview meets it before the update has ended it
			continue
		}
		path, next := managed.Locate(claim.Field, wanted)
		_, before := managed.Locate(claim.Field, previous)
		field, owner := path.String(), s.ownerName(claim.Manager)
		c := conflict{byPatch: s.isPatch(claim.Manager), changed: !value.Equal(before, next), declared: !before.IsNull()}
		if !found || next.IsNull() {
			field, owner, c = cause.Field, "another manager ("+cause.Message+")", conflict{changed: true}
		}
		switch resolve(c, s.patch, s.forced()) {
		case yield:
			path, _ = managed.Locate(claim.Field, p.body)
			p.body = p.body.With(path, value.Value{})
		case take:
			p.warnings = append(p.warnings, fmt.Sprintf("%s is taken from %s", field, owner))
		case refuse:
			refusals = append(refusals, &diag.Error{
				Field: field,
				Cause: fmt.Errorf("conflict: in %s the field has another value, owned by %s", s.addr, owner),
				Next: "to take the field, use kube.Force() (the annotation " + forceDirective + ") or --force-conflicts; " +
					"to give it up, name it in IgnoreChanges or remove it from the program",
			})
		}
	}
	return errors.Join(refusals...)
}

func (s *subject) claimOn(claims []managed.Claim, field string) (managed.Claim, bool) {
	i := slices.IndexFunc(claims, func(c managed.Claim) bool {
		return (c.Manager != s.manager || c.Operation != "Apply") && c.Field.String() == field
	})
	if i < 0 {
		return managed.Claim{}, false
	}
	return claims[i], true
}
