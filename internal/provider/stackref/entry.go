package stackref

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/provider/stash"
)

// Entry returns the package's registry entry. In a sandbox it reads the sandbox's own state.
func Entry() *registry.Entry {
	return &registry.Entry{
		Name:    Package,
		New:     func(env registry.Env) (provider.Factory, error) { return New(env.Outputs), nil },
		Dialect: func(registry.Env) dialect.Dialect { return stash.Dialect{} },
		Sandbox: registry.Sandbox{Harmless: true},
	}
}
