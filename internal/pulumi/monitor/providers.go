package monitor

import (
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// providerID is the id of every explicit provider: its URN alone tells it from others.
const providerID = "purlin"

// providerURN takes the URN from a reference of the form URN::ID.
func providerURN(reference string) urn.URN {
	return urn.URN(reference[:max(0, strings.LastIndex(reference, "::"))])
}

// provider returns the explicit provider that a reference names, or nil for the default.
func (r *run) provider(reference string) (*resource, error) {
	if reference == "" {
		return nil, nil
	}
	found := r.resources.find(string(providerURN(reference)))
	if found == nil || !strings.HasPrefix(found.urn.Type(), goal.ProviderType) {
		return nil, notDeclared("provider", reference)
	}
	return found, nil
}

// settings returns, in Pulumi's form, those of an explicit provider or of the default one.
func (r *run) settings(pkg string, explicit *resource) (value.Object, error) {
	if explicit != nil {
		if goal.PackageOf(explicit.urn.Type()) != pkg {
			return nil, &diag.Error{
				Field: "provider",
				Cause: fmt.Errorf("%s does not serve %s", explicit.urn.Label(), pkg),
				Next:  "pass a provider of the same package",
			}
		}
		return explicit.result.Outputs, nil
	}
	if err := r.checkDefaultProvider(pkg); err != nil {
		return nil, err
	}
	return dialect.WithoutPlugin(goal.Settings(r.Info.Config, r.Dialects.ConfigPrefixes(pkg))), nil
}
