package tofuentry

import (
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// A provider's schema does not say which changes replace an object.
const askedInPlan provider.Effect = "is the provider's to decide"

var otherEffects = map[schema.Lifecycle]provider.Effect{schema.DataSource: "reads anew", schema.ProviderSettings: "configures anew"}

func facts(schemas schema.Source, project registry.Project, token schema.Token) (registry.Facts, error) {
	api, resource, err := schemas.Resource(token.String())
	if err != nil {
		return registry.Facts{}, err
	}
	rules, err := loadRules(project, token.Module)
	if err != nil {
		return registry.Facts{}, err
	}
	told := registry.Facts{
		API: api, HoldsData: "no", Effects: func(value.Path) provider.Effect { return askedInPlan },
		Proof: registry.Proof{
			Level:   "hosted",
			Meaning: "The provider " + token.Module + " " + api.Revision + " makes the calls, and says in each plan what a change does.",
		},
	}
	if effect := otherEffects[resource.Lifecycle]; effect != "" {
		told.Effects = func(value.Path) provider.Effect { return effect }
	}
	if !resource.Lifecycle.MayHoldData() || resource.Hosted == nil {
		return told, nil
	}
	holds, source := rules.HoldsData(resource.Hosted.Name)
	evidence := registry.Evidence{Fact: "holds no data", Source: source}
	if holds {
		told.HoldsData, evidence.Fact = "yes", "holds data"
	}
	if source == "" {
		evidence.Source = "no rule; to say otherwise, list " + resource.Hosted.Name + " under holdings.none in " + tofurules.Path(token.Module)
	}
	told.Evidence = func(path value.Path, _ schema.Flags) []registry.Evidence {
		if len(path) > 0 {
			return nil
		}
		return []registry.Evidence{evidence}
	}
	return told, nil
}
