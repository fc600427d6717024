package rig

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/survey"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Survey finds the objects of the wanted types in the rig's project.
func (r *Rig) Survey(ctx context.Context, wants func(token string) bool) (registry.Surveyed, error) {
	opened, err := google.New(r.options)(ctx, provider.Config{ReadOnly: true})
	if err != nil {
		return registry.Surveyed{}, err
	}
	surveyed, err := survey.Run(ctx, opened, registry.SurveyRequest{Scope: Project, Wants: wants})
	return surveyed, errors.Join(err, opened.Close())
}
