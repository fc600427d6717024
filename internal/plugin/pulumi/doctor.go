package pulumi

import (
	"context"
	"errors"
	"strings"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// examine looks for the plugins of a package's stored objects. It downloads and starts none.
func (h *Host) examine(ctx context.Context, name string, objects []provider.Stored) (registry.Health, error) {
	_, err := tofurules.ForPulumi(h.env.Project.Files(), name)
	if err = errors.Join(err, h.env.CheckHarmless(name)); err != nil {
		return registry.Health{}, err
	}
	var paths []string
	seen := map[string]bool{}
	for _, stored := range objects {
		pkg := optionsOf(stored.URN, &stored.Object).Package
		if seen[pkg.String()] {
			continue
		}
		seen[pkg.String()] = true
		found, err := h.find(conda.WithInstalls(ctx, false), pkg)
		if err != nil {
			return registry.Health{Message: diag.Parts(err).Cause.Error(), Next: "run `purlin preview`, which downloads it if it can"}, nil
		}
		paths = append(paths, found.Path)
	}
	return registry.Health{Message: "runs will use " + strings.Join(paths, " and ")}, nil
}
