package monitor

import (
	"cmp"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
)

// checkDefaultProvider refuses a package's default provider if the stack has disabled it.
func (r *run) checkDefaultProvider(pkg string) error {
	disabled, err := policy.DisabledProviders(r.Info.Config)
	if err != nil || !disabled.Has(pkg) {
		return err
	}
	return &diag.Error{
		Field: "provider",
		Cause: fmt.Errorf("none is given, and %s forbids the default provider of %s", policy.DisableDefaultProviders, pkg),
		Next:  "pass an explicit one in the provider option, or in a parent's providers option",
	}
}

// providerOfCall returns the reference to a call's provider. One that names none has that of
// its owner: the parent of a function, or the resource whose method it is.
func (r *run) providerOfCall(c call, self string) string {
	owner := r.resources.find(cmp.Or(self, c.parent))
	if c.provider != "" || owner == nil {
		return c.provider
	}
	pkg := packageOfMethod(c.token)
	if self != "" && owner.urn.Type() == goal.ProviderType+pkg {
		return self + "::" + providerID
	}
	return owner.providers[pkg]
}

// isPending reports whether any of the resources has failed, or is yet to be created.
func (r *run) isPending(urns []string) bool {
	for _, u := range urns {
		if other := r.resources.find(u); other != nil && (other.result.Failed || other.result.ToBeCreated) {
			return true
		}
	}
	return false
}
