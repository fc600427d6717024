package kubernetes

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Effects says what changing each input of a kind does, as far as is known without a
// cluster. A plan also asks the server, which may call further fields immutable.
func Effects(api *schema.API, kube *schema.Kube) provider.Effects {
	rules := quirksOf(address{apiVersion: strings.TrimPrefix(kube.Group+"/"+api.Version, "/"), kind: kube.Kind})
	return func(path value.Path) provider.Effect {
		among := func(fields ...string) bool {
			return slices.ContainsFunc(fields, func(field string) bool { return value.Keys(strings.Split(field, ".")...).Covers(path) })
		}
		switch {
		case among("metadata.name", "metadata.namespace"):
			return provider.Replaces
		case kube.Patch && among(rules.immutable...):
			return provider.Refused
		case among(rules.immutable...):
			return provider.Replaces
		case !kube.Patch && among(rules.sealed...):
			return provider.ReplacesIfSealed
		}
		return provider.Updates
	}
}
