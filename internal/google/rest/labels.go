package rest

import (
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/value"
)

// Labeler gives objects a provider's default labels.
type Labeler struct {
	cloud    *Plain
	defaults labels.Defaults
}

// NewLabeler fails if the setting is unfit.
func NewLabeler(host Host, config provider.Config) (Labeler, error) {
	defaults, err := labels.Parse(config.Settings[labels.Setting], model.CheckLabel)
	return Labeler{cloud: host.cloud, defaults: defaults.Adopting(config.Adopting)}, err
}

// kind returns nil for a type that has no REST object of its own. A missing schema is for others to report.
func (l Labeler) kind(token string) *model.Kind {
	_, resource, err := l.cloud.Schemas.Resource(token)
	if err != nil || resource.REST == nil || resource.Lifecycle.IsIAM() {
		return nil
	}
	k, _ := l.cloud.kind(token)
	return k
}

// Add is as model.Kind.WithLabels.
func (l Labeler) Add(req provider.CheckRequest) (inputs, private value.Object) {
	if l.defaults.IsZero() && len(model.Defaulted(req.Old)) == 0 {
		return req.Inputs, nil
	}
	k := l.kind(req.URN.Type())
	if k == nil {
		return req.Inputs, nil
	}
	return k.WithLabels(req, l.defaults)
}

// Strip returns inputs without the labels that Add would put back.
func (l Labeler) Strip(token string, inputs value.Object) value.Object {
	if l.defaults.IsZero() {
		return inputs
	}
	if k := l.kind(token); k != nil && k.LabelsPath() != nil {
		return l.defaults.Strip(inputs, k.LabelsPath())
	}
	return inputs
}
