package custom

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Entry returns the package's registry entry.
func Entry() *registry.Entry {
	return &registry.Entry{
		Name:    wire.GoPackage,
		New:     func(env registry.Env) (provider.Factory, error) { return New(env.Handlers, env.CheckHarmless), nil },
		Sandbox: registry.Sandbox{Declared: true},
	}
}
