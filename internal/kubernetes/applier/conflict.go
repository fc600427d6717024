package applier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/value"
)

// Proposal is an apply that the server has accepted in a dry run. Its body is good
// only while the object does not change, so it can be forced without surprise.
type Proposal struct {
	Body     value.Value
	Result   value.Value
	Warnings []string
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

// resolve decides a conflict. An object takes back a field whose drift the plan showed.
// A patch changes someone else's object, so it takes nothing unless forced.
func resolve(c conflict, patch, force bool) resolution {
	switch {
	case c.byPatch && !c.changed:
		return yield
	case force:
		return take
	case patch || c.byPatch:
		return refuse
	case c.declared && c.changed:
		return take
	}
	return refuse
}

// Proposer works out an apply that the server accepts, and settles its conflicts with other field managers.
type Proposer struct {
	api            Applier
	previous, next value.Value // bodies
	force          bool
	peers          peers.Group
	lapsed         func(managed.Claim) bool
	inherited      func(managed.Claim) bool // nil unless a takeover is still to come
}

// Inheriting returns a proposer for the preview of an update that first makes some claims ours, so that they are no conflict.
func (p Proposer) Inheriting(inherited func(managed.Claim) bool) Proposer {
	p.inherited = inherited
	return p
}

// Proposer returns the way from a resource's previous inputs, if any, to its present ones.
func (c Connection) Proposer(r *resource.Resource, previous value.Object) Proposer {
	return Proposer{
		api: c.For(r), previous: r.Body(previous), next: r.Body(r.Inputs), force: c.Forces(r.Inputs), peers: r.Peers(), lapsed: r.Lapsed,
	}
}

// Forces reports whether a resource with these inputs takes the fields that it conflicts over.
func (c Connection) Forces(inputs value.Object) bool {
	return c.Force || meta.Enabled(meta.Annotation(inputs, meta.ForceDirective))
}

// Propose makes dry runs only.
func (p Proposer) Propose(ctx context.Context, live value.Value) (Proposal, error) {
	proposal := Proposal{Body: UnchangedSince(p.next, live)}
	reply, err := p.api.Apply(ctx, proposal.Body, Options{DryRun: true})
	if conflicts := kubeapi.Status(err).FieldConflicts(); len(conflicts) > 0 {
		if err := p.settle(ctx, &proposal, conflicts, live); err != nil {
			return proposal, err
		}
		reply, err = p.api.Apply(ctx, proposal.Body, Options{DryRun: true, Force: true})
	}
	proposal.Result, proposal.Warnings = reply.Object, append(proposal.Warnings, reply.Warnings...)
	return proposal, err
}

// ProposeForWrite is Propose, and may write. The server converts an object to the version of each of its
// managers, and fails if that lacks a field, as it does when a CRD with no conversion gains a version with a
// default. The fields then have the same names in both, so the managers can be recorded in the new one.
func (p Proposer) ProposeForWrite(ctx context.Context, live value.Value) (Proposal, error) {
	proposal, err := p.Propose(ctx, live)
	if !kubeapi.Status(err).Unconvertible() {
		return proposal, err
	}
	live, err = p.api.Reassign(ctx, live, func(ledger *managed.Ledger) { ledger.Restate(p.api.Addr.APIVersion) })
	if err != nil {
		return proposal, err
	}
	return p.Propose(ctx, live)
}

func (p Proposer) settle(ctx context.Context, proposal *Proposal, causes []kubeapi.Cause, live value.Value) error {
	ledger, err := managed.Read(live)
	if err != nil {
		return err
	}
	claims, wanted := ledger.Claims(), proposal.Body
	fresh := sync.OnceValue(func() value.Value { return p.asNew(ctx) })
	var refusals []error
	for _, cause := range causes {
		// The server names the owner in a sentence only.
		claim, found := p.claimOn(claims, cause.Field)
		if found && p.lapsed(claim) { // the update will end that claim, but this is still its preview
			continue
		}
		path, next := managed.Locate(claim.Field, wanted)
		_, before := managed.Locate(claim.Field, p.previous)
		field, owner := path.String(), p.peers.Describe(claim.Manager)
		c := conflict{byPatch: p.peers.IsPatch(claim.Manager), changed: !value.Equal(before, next), declared: !before.IsNull()}
		if !found || next.IsNull() {
			field, owner, c = cause.Field, "another manager ("+cause.Message+")", conflict{changed: true}
		}
		decision := resolve(c, p.api.patch, p.force)
		if decision == refuse && found && p.inherited != nil && p.inherited(claim) {
			continue
		}
		if decision == refuse && found && !p.api.patch && holdsDefault(claim, live, fresh) {
			decision = take
		}
		switch decision {
		case yield:
			path, _ = managed.Locate(claim.Field, proposal.Body)
			proposal.Body = proposal.Body.With(path, value.Value{})
		case take:
			proposal.Warnings = append(proposal.Warnings, fmt.Sprintf("%s is taken from %s", field, owner))
		case refuse:
			refusals = append(refusals, &diag.Error{
				Field: field,
				Cause: fmt.Errorf("conflict: in %s the field has another value, owned by %s", p.api.Addr, owner),
				Next: "to take the field, use kube.Force() (the annotation " + meta.ForceDirective + ") or --force-conflicts; " +
					"to give it up, name it in IgnoreChanges or remove it from the program",
			})
		}
	}
	return errors.Join(refusals...)
}

// holdsDefault reports whether a claim is on a value that nobody chose. Whoever makes an object
// without an apply, as kubectl and Helm do, becomes the owner of all its defaults.
func holdsDefault(claim managed.Claim, live value.Value, fresh func() value.Value) bool {
	if claim.Operation == "Apply" || claim.Subresource != "" {
		return false
	}
	_, held := managed.Locate(claim.Field, live)
	_, byDefault := managed.Locate(claim.Field, fresh())
	return !held.IsNull() && value.Equal(held, byDefault)
}

// asNew returns what the server would make of the previous body as a new object, or null if it will not say.
func (p Proposer) asNew(ctx context.Context) value.Value {
	body := p.previous.With(meta.Path("name"), value.Value{}).With(meta.Path("generateName"), value.String("sample-"))
	reply, _ := p.api.DryCreate(ctx, body, false) // the conflict then stands
	return reply.Object
}

func (p Proposer) claimOn(claims []managed.Claim, field string) (managed.Claim, bool) {
	i := slices.IndexFunc(claims, func(c managed.Claim) bool {
		return (c.Manager != p.api.manager || c.Operation != "Apply") && c.Field.String() == field
	})
	if i < 0 {
		return managed.Claim{}, false
	}
	return claims[i], true
}
