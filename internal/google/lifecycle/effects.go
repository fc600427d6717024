package lifecycle

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Effects says what a plan does about each input of any Google type.
func Effects(schemas schema.Source, rules *quirks.Library, token string) (provider.Effects, error) {
	_, resource, err := schemas.Resource(token)
	if err != nil {
		return nil, err
	}
	if resource.REST != nil && resource.REST.Create == "" {
		return func(path value.Path) provider.Effect { return ownEffect(resource.Lifecycle, path.Top()) }, nil
	}
	plain, err := rest.Effects(schemas, rules, token)
	if err != nil {
		return nil, err
	}
	return func(path value.Path) provider.Effect {
		if resource.Lifecycle == schema.Media && slices.Contains(contentArgs(), path.Top()) {
			return provider.Updates
		}
		return plain(path)
	}, nil
}

// ownEffect answers for the types that the plain provider has no part in.
func ownEffect(lifecycle schema.Lifecycle, argument string) provider.Effect {
	switch {
	case lifecycle == schema.ReadOnly:
		return provider.Refused
	case lifecycle.IsIAM() && (argument == "members" || argument == "bindings" || argument == "auditConfigs"):
		return provider.Updates
	case lifecycle == schema.Service && (argument == "disableOnDestroy" || argument == "disableDependentServices"):
		return provider.StoredOnly
	}
	return provider.Replaces
}
