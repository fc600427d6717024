package lifecycle

import (
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Members finds the objects of one IamMember type.
type Members struct{ iam iam }

// NewMembers takes a type whose target has IAM methods.
func NewMembers(host rest.Host, api *schema.API, resource *schema.Resource) Members {
	return Members{iam{kind: newAPIType(host, api, resource)}}
}

// Request returns the call that reads a target's policy.
func (m Members) Request(target resname.Name) transport.Request {
	return m.iam.kind.policyRequest(target)
}

// Member is one grant of a policy.
type Member struct {
	ID, Identity string
	// Wholes are the identities of the binding and the policy that have it.
	Wholes []string
	Inputs value.Object
}

// In returns the grants of a target's policy. A deleted member holds none.
func (m Members) In(target resname.Name, policy value.Value) []Member {
	var members []Member
	all := grantsIn(policy.Get("bindings").Items()...)
	for _, g := range all.sorted() {
		_, binding := m.iam.identify(target, g.binding())
		member := Member{Wholes: []string{binding, target.Identity() + policySuffix}, Inputs: g.binding()}
		member.Inputs["member"] = value.String(all[g])
		member.ID, member.Identity = m.iam.identify(target, member.Inputs)
		members = append(members, member)
	}
	return members
}
