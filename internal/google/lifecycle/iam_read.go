package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func (p iam) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	object := stored.Object
	target, err := p.kind.storedPlace(p.kind.self, &object)
	if err != nil {
		return nil, err
	}
	if p.kind.host.Offline() {
		p.ledger.store(p.claimOf(target, &object))
		return &object, nil
	}
	return p.refreshed(object, target, p.policies.of(p.kind, target).read(ctx))
}

// refreshed returns a stored object as a read of its policy shows it, or nil if it is gone.
func (p iam) refreshed(object provider.Object, target resname.Name, read policyRead) (*provider.Object, error) {
	c := p.claimOf(target, &object)
	if p.ledger.store(c); read.err != nil {
		return nil, read.err
	}
	if read.policy == nil || !p.observe(&object, c, read) {
		p.ledger.forget(c)
		return nil, nil
	}
	return &object, nil
}

// observe puts what the policy says in the object's inputs and outputs, where that
// means something else. It is false if nothing of a member or a binding is left.
func (p iam) observe(object *provider.Object, c claim, read policyRead) bool {
	policy := read.policy
	live := read.grants.where(func(g grant) bool { return c.governs(g) || c.wants.has(g) })
	if len(live) == 0 && p.form() != schema.IAMPolicy {
		return false
	}
	inputs := object.Inputs.Clone()
	if len(live.minus(c.wants))+len(c.wants.minus(live)) > 0 {
		for g, written := range c.wants.where(live.has) {
			live[g] = written
		}
		if inputs[p.listArg()] = live.bindings(); p.form() == schema.IAMBinding {
			inputs["members"] = live.bindings().Items()[0].Get("members")
		}
	}
	if audit := inputs["auditConfigs"]; !audit.IsNull() && !sameAudit(audit, policy["auditConfigs"]) {
		inputs["auditConfigs"] = value.List(policy["auditConfigs"].Items()...)
	}
	object.Inputs, object.Outputs = inputs, inputs
	return true
}

// Lookup takes the target, then a role, a member and a condition's title as the form has them.
func (p iam) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	words, needed := strings.Fields(req.ID), max(1, len(p.keyArgs()))
	if len(words) < needed || p.form() == schema.IAMPolicy && len(words) > 1 {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the id %q does not say which %s is meant", req.ID, p.kind.resource.Name),
			Next:  "write it as " + strings.Join([]string{p.kind.self.String(), "ROLE", "MEMBER"}[:needed], " ") + ", with spaces between",
		}
	}
	target, err := p.kind.named(p.kind.self, words[0])
	if err != nil {
		return nil, err
	}
	read := p.policies.of(p.kind, target).read(ctx)
	if read.policy == nil {
		return nil, read.err
	}
	inputs, err := p.inputsNamed(target, words[1:needed], strings.Join(words[needed:], " "), read.grants)
	if inputs == nil {
		return nil, err
	}
	object := provider.Object{Inputs: inputs, Private: placed(target)}
	object.ID, object.Identity = p.identify(target, inputs)
	if req.Like != nil && req.Like.Identity == object.Identity {
		object.Inputs = req.Like.Inputs
	}
	if !p.observe(&object, p.claimOf(target, &object), read) {
		return nil, nil
	}
	if req.Like == nil && p.form() == schema.IAMPolicy {
		object.Outputs = over(object.Outputs, read.policy)
	}
	object.Private[privateOwns] = grantsIn(p.bindings(object.Inputs)...).bindings()
	p.warnOfDelete(target, &object)
	object.Needs = p.needs(ctx, target, object.Inputs)
	return &object, nil
}

// inputsNamed returns the inputs that an id stands for, or nil if the policy has no such scope.
func (p iam) inputsNamed(target resname.Name, key []string, title string, live grants) (value.Object, error) {
	inputs := value.Object{p.kind.rest.IDArg: value.String(resname.Join(target.Segments))}
	if len(key) == 0 {
		return inputs, nil
	}
	var scopes []scope
	for g := range live {
		inScope := g.role == key[0] && strings.Join(strings.Fields(g.title), " ") == title
		isMember := len(key) == 1 || g.member == fold(key[1])
		if inScope && isMember && !slices.Contains(scopes, g.scope) {
			scopes = append(scopes, g.scope)
		}
	}
	switch {
	case len(scopes) == 0:
		return nil, nil
	case len(scopes) > 1:
		return nil, &diag.Error{
			Cause: fmt.Errorf("%d conditions on %s have the title %q", len(scopes), key[0], title),
			Next:  "give them different titles first",
		}
	case len(key) > 1:
		inputs["member"] = value.String(key[1])
	}
	return over(inputs, scopes[0].binding()), nil
}
