package kubernetes

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/wait"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Effects says what changing each input of a kind does, as far as is known without a
// cluster. A plan also asks the server, which may call further fields immutable.
func Effects(_ *schema.API, kube *schema.Kube) provider.Effects {
	kind, identifying := quirks.Of(kube.Group, kube.Kind), quirks.Paths{meta.Path("name"), meta.Path("namespace")}
	return func(path value.Path) provider.Effect {
		switch {
		case identifying.Cover(path):
			return provider.Replaces
		case kube.Patch && kind.Immutable.Cover(path):
			return provider.Refused
		case kind.Immutable.Cover(path):
			return provider.Replaces
		case !kube.Patch && kind.Sealed.Cover(path):
			return provider.ReplacesIfSealed
		}
		return provider.Updates
	}
}

var holdingWords = map[quirks.Holding]string{
	quirks.HoldsNothing:   "no",
	quirks.HoldsData:      "yes",
	quirks.HoldsContents:  "if other people's objects are in it",
	quirks.HoldsInstances: "if other people have objects of its kind",
	quirks.HoldsTemplated: "if its claims go with it",
	quirks.HoldsOwned:     "if it owns claims",
}

// HoldsData says whether deleting an object of a type destroys data: "yes", "no", or a short condition.
func HoldsData(_ *schema.API, r *schema.Resource) string {
	if r.Kube.Patch {
		return holdingWords[quirks.HoldsNothing]
	}
	return holdingWords[quirks.Of(r.Kube.Group, r.Kube.Kind).Holds]
}

// Readiness returns the rule for an object of a kind, unless it asks for another.
func Readiness(apiVersion, kind string) readiness.Rule {
	return wait.DefaultRule(quirks.Of(address.Address{APIVersion: apiVersion}.Group(), kind))
}

// Encoded returns an object with its plain text entries where the server keeps them.
func Encoded(live value.Value) value.Value {
	addr := record.Record{}.Address(live.Fields())
	return quirks.Of(addr.Group(), addr.Kind).Encode(live)
}
