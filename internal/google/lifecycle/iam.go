package lifecycle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// The keys in Private of an IAM resource, beside its place.
const (
	privateOwns       = "owns"       // the bindings that it revokes when it goes
	privateFoundEmpty = "foundEmpty" // the policy had no grant before it
)

// policySuffix turns the identity of a target into that of its policy.
const policySuffix = "#iam"

// iam manages a member, a binding or a whole policy. Each is a set of grants that
// it wants, and differs in which other grants it revokes.
type iam struct {
	kind     *apiType
	ledger   *ledger
	policies *policies
}

func (p iam) form() schema.Lifecycle { return p.kind.resource.Lifecycle }

// listArg returns the argument that lists who is granted.
func (p iam) listArg() string {
	switch p.form() {
	case schema.IAMMember:
		return "member"
	case schema.IAMBinding:
		return "members"
	}
	return "bindings"
}

// keyArgs returns the arguments that, with the target, say which resource this is.
func (p iam) keyArgs() []string {
	switch p.form() {
	case schema.IAMMember:
		return []string{"condition", "member", "role"}
	case schema.IAMBinding:
		return []string{"condition", "role"}
	}
	return nil
}

// bindings returns inputs as the bindings that they ask for.
func (p iam) bindings(inputs value.Object) []value.Value {
	switch p.form() {
	case schema.IAMMember:
		return []value.Value{inputs.With(value.Keys("members"), value.List(inputs["member"])).Value()}
	case schema.IAMBinding:
		return []value.Value{inputs.Value()}
	}
	return inputs["bindings"].Items()
}

func (p iam) claimOf(target resname.Name, object *provider.Object) claim {
	return claim{
		target: target.Identity(), identity: object.Identity, form: p.form(), scope: scopeOf(object.Inputs.Value()),
		wants: grantsIn(p.bindings(object.Inputs)...), owns: grantsIn(object.Private[privateOwns].Items()...),
	}
}

// identify returns the id and identity of the resource with these inputs.
func (p iam) identify(target resname.Name, inputs value.Object) (id, identity string) {
	id, identity = resname.Join(target.Segments), target.Identity()+policySuffix
	if p.form() == schema.IAMPolicy {
		return id, identity
	}
	s := scopeOf(inputs.Value())
	id, identity = id+" "+s.role, identity+" "+s.role
	if member := fold(inputs["member"].Text()); member != "" {
		id, identity = id+" "+member, identity+" "+member
	}
	if s.conditional() {
		id, identity = id+" "+s.title, fmt.Sprintf("%s if %.8x", identity, sha256.Sum256(s.binding().Value().JSON()))
	}
	return id, identity
}

// observeStored enters the grants of an object in state in the ledger.
func (p iam) observeStored(stored provider.Stored) {
	if target, ok := p.kind.placeOf(&stored.Object); ok {
		p.ledger.store(p.claimOf(target, &stored.Object))
	}
}

func (p iam) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	target, checked, err := p.kind.place(ctx, p.kind.self, req)
	if err := errors.Join(err, p.validate(checked.Inputs)); err != nil {
		return provider.Checked{}, err
	}
	if req.Old != nil {
		p.observeStored(provider.Stored{URN: req.URN, Object: *req.Old})
	}
	inputs := checked.Inputs
	if target.Segments == nil || slices.ContainsFunc(p.keyArgs(), func(arg string) bool { return inputs[arg].HasUnknown() }) {
		return checked, nil
	}
	checked.ID, checked.Identity = p.identify(target, inputs)
	if req.Old != nil && req.Old.ID != "" && req.Old.Identity == checked.Identity {
		checked.ID = req.Old.ID
	}
	checked.Needs = p.needs(ctx, target, inputs)
	if inputs[p.listArg()].HasUnknown() {
		return checked, nil
	}
	return checked, p.ledger.declare(req.URN, p.claimOf(target, &checked.Object))
}

// needs lists the target, and the service accounts and custom roles that the grants name.
func (p iam) needs(ctx context.Context, target resname.Name, inputs value.Object) []provider.Need {
	bound := map[string]bool{}
	for g := range grantsIn(p.bindings(inputs)...) {
		if role, ok := resname.Parse(g.role); ok && resname.IsRoot(role.Segments[0]) {
			role.Service = "iam"
			bound[role.Identity()] = false
		}
		email, isAccount := strings.CutPrefix(g.member, "serviceAccount:")
		_, domain, _ := strings.Cut(email, "@")
		if project, ok := strings.CutSuffix(domain, ".iam.gserviceaccount.com"); ok && isAccount {
			// A new account of the same name does not inherit the grant.
			bound[resname.Name{Service: "iam",
				Segments: []string{"projects", project, "serviceAccounts", email}}.Identity()] = p.form() == schema.IAMMember
		}
	}
	for _, need := range p.kind.boundTo(ctx, target) {
		bound[need.Identity] = true
	}
	return model.Needs(bound)
}

func (p iam) Compare(_ context.Context, req provider.PlanRequest) (provider.Plan, error) {
	diff := provider.Plan{Changes: p.kind.placeChanges(p.kind.self, req)}
	old, next := req.Old.Inputs, req.New.Inputs
	for _, change := range changes(req, true, p.keyArgs()...) {
		same := change.Path.Top() == "member" && fold(change.Old.Text()) == fold(change.New.Text()) ||
			change.Path.Top() == "condition" && scopeOf(without(old, "role").Value()) == scopeOf(without(next, "role").Value())
		if !same || change.New.HasUnknown() {
			diff.Changes = append(diff.Changes, change)
		}
	}
	if p.form() == schema.IAMMember {
		return diff, nil
	}
	before, after := grantsIn(p.bindings(old)...), grantsIn(p.bindings(next)...)
	change, lost := changed(req, p.listArg(), false), before.minus(after)
	switch {
	case len(diff.Changes) > 0:
		diff.Changes = append(diff.Changes, changes(req, false, p.listArg())...)
	case change.New.HasUnknown():
		diff.Changes = append(diff.Changes, change)
		if len(lost) > 0 {
			diff.Warnings = append(diff.Warnings, "removes, unless they turn out to be listed: "+lost.String())
		}
	case len(lost) > 0:
		diff.Changes, diff.Warnings = append(diff.Changes, change), append(diff.Warnings, "removes "+lost.String())
	case len(after.minus(before)) > 0:
		diff.Changes = append(diff.Changes, change)
	}
	if next["auditConfigs"].HasUnknown() || !sameAudit(old["auditConfigs"], next["auditConfigs"]) {
		diff.Changes = append(diff.Changes, changed(req, "auditConfigs", false))
	}
	return diff, nil
}

func (p iam) Predict(ctx context.Context, req provider.PlanRequest, _ []provider.Change) (provider.Plan, error) {
	preview := provider.Plan{Outputs: req.New.Inputs}
	additive := p.form() == schema.IAMMember
	if req.Old != nil || additive && (req.Effort != provider.Thorough || req.Vacating) {
		return preview, nil
	}
	var read policyRead
	target, _ := p.kind.placeOf(req.New)
	if req.New.Identity != "" && !p.kind.host.Offline() {
		read = p.policies.of(p.kind, target).readOnce(ctx)
		if read.err != nil && !mayBeEarly(read.err) {
			return preview, read.err
		}
	}
	c, live := p.claimOf(target, req.New), read.grants
	switch revoked := c.unwanted(live); {
	case additive:
		return preview, p.checkFree(c, live, req.New.ID)
	case read.policy == nil || req.Vacating && len(revoked) == 0:
		preview.Warnings = []string{"it is authoritative: it removes whoever else holds such a grant when it is applied"}
	case len(revoked) == 0:
		p.ledger.show(c, revoked)
	case req.New.Inputs[p.listArg()].HasUnknown():
		p.ledger.show(c, revoked)
		preview.Warnings = []string{"removes, unless they turn out to be listed: " + revoked.String()}
	default:
		p.ledger.show(c, revoked)
		preview.Warnings = []string{"removes " + revoked.String()}
	}
	return preview, nil
}

// checkFree fails if a member's grant exists and is none of this stack's.
func (p iam) checkFree(c claim, live grants, id string) error {
	existing := c.wants.where(live.has).minus(c.owns)
	if len(existing) == 0 {
		return nil
	}
	wanted, owned, _ := p.ledger.others(c)
	if len(existing.minus(wanted).minus(owned)) > 0 {
		return &provider.ExistsError{ID: id}
	}
	return nil
}
