package adopt

import (
	"context"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider"
)

// adopting tells each provider that it serves an adoption.
func adopting(packages func(string) (engine.Package, error)) func(string) (engine.Package, error) {
	return func(name string) (engine.Package, error) {
		pkg, err := packages(name)
		open := pkg.New
		pkg.New = func(ctx context.Context, config provider.Config) (provider.Provider, error) {
			config.Adopting = true
			return open(ctx, config)
		}
		return pkg, err
	}
}
