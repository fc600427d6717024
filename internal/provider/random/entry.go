package random

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Entry returns the package's registry entry.
func Entry() *registry.Entry {
	return &registry.Entry{
		Name:    Package,
		New:     func(registry.Env) (provider.Factory, error) { return New, nil },
		Sandbox: registry.Sandbox{Harmless: true},
	}
}
