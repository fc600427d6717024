package tofuentry

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

func (m *member) doctor() *registry.Doctor {
	return &registry.Doctor{
		Check: m.name, Imports: []string{"/" + m.folder() + "\n"}, // the newline ends an import path
		Run: func(ctx context.Context, _ registry.Env, _ value.Object) (registry.Health, error) {
			return m.examine(ctx)
		},
		Advice: func(registry.Env) string {
			return "check " + install.LockFile + " and " + install.MirrorVariable
		},
	}
}

// folder is where the provider's code lies below gen.
func (m *member) folder() string { return path.Join(tofuschema.Package, m.address.String()) }

// examine downloads nothing, writes no pin and starts no plugin.
func (m *member) examine(ctx context.Context) (registry.Health, error) {
	if err := errors.Join(m.env.CheckHarmless(m.name), m.rulesErr); err != nil {
		return registry.Health{}, err
	}
	options := m.installOptions()
	options.NoDownload = true
	binary, err := install.Get(ctx, options, m.address, m.unpinnedVersion())
	if errors.Is(err, install.ErrNotDownloaded) {
		return registry.Health{Message: "it is not on this machine yet", Next: "run `purlin preview`, which downloads it"}, nil
	}
	if err != nil {
		return registry.Health{}, err
	}
	if m.added.pins[m.address] == "" {
		return registry.Health{
			Message: fmt.Sprintf("version %s is at hand, but %s does not pin it", binary.Version, install.LockFile),
			Next:    "run `purlin preview`, and commit that file",
		}, nil
	}
	if api, _, err := m.settingsSchema(); err == nil && api.Revision != binary.Version {
		return registry.Health{
			Message: fmt.Sprintf("version %s is pinned, but the code was generated from %s", binary.Version, api.Revision),
			Next:    fmt.Sprintf("run `purlin add %s@%s:TYPE` for one of its types", m.name, binary.Version),
		}, nil
	}
	return registry.Health{Message: fmt.Sprintf("version %s, which matches %s", binary.Version, install.LockFile)}, nil
}
