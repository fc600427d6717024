package tofuentry

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutypes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// member is one provider, as one stack has it.
type member struct {
	name    string // tofu:hashicorp/tls
	address install.Address
	env     registry.Env
	added   roster

	rules    tofurules.Rules
	rulesErr error
	early    early

	mu     sync.Mutex
	binary install.Provider // zero until it is installed
}

func newMember(env registry.Env, address install.Address, added roster) *member {
	m := &member{name: packageOf(address), address: address, env: env, added: added}
	m.rules, m.rulesErr = loadRules(env.Project, address.String())
	return m
}

func loadRules(project registry.Project, source string) (tofurules.Rules, error) {
	libraries, findErr := project.LibraryFolders(".")
	rules, err := tofurules.Load(project.Files(), source, libraries...)
	return rules, cmp.Or(findErr, err)
}

func (m *member) entry() *registry.Entry {
	return &registry.Entry{
		Name: m.name, New: m.newFactory, Version: m.version, Prepare: m.prepare,
		Types:    registry.Types{Naming: schema.Naming{Folder: m.folder()}},
		Settings: settings{m}.describe(), Doctor: m.doctor(), Sandbox: registry.Sandbox{Declared: true},
		Transfer: registry.Transfer{CopyPins: func(from, to string, _ []provider.Stored) ([]string, error) {
			return install.CopyPin(from, to, m.address)
		}},
	}
}

func (m *member) newFactory(registry.Env) (provider.Factory, error) {
	if err := m.env.CheckHarmless(m.name); err != nil {
		return nil, err
	}
	if m.rulesErr != nil {
		return nil, m.rulesErr
	}
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		started, err := m.early.take()
		if started == nil && err == nil {
			started, err = m.start(ctx, config.ReadOnly)
		}
		if err != nil {
			return nil, err
		}
		return started.Open(config.Settings)
	}, nil
}

func (m *member) start(ctx context.Context, readOnly bool) (*tofu.Started, error) {
	binary, err := m.installed(ctx)
	if err != nil {
		return nil, err
	}
	return tofu.Start(ctx, m.options(binary), readOnly)
}

func (m *member) options(binary install.Provider) tofu.Options {
	return tofu.Options{
		Source: m.address.String(), Version: binary.Version, SchemaFile: tofutypes.SchemaFile(binary),
		Plugin:   plugin.Options{Path: binary.Path, Dir: m.env.Project.Dir, Notice: m.env.Notice},
		ImportID: m.rules.ImportID,
		HoldsData: func(typeName string) bool {
			holds, _ := m.rules.HoldsData(typeName)
			return holds
		},
	}
}

// prepare installs and starts a provider that has generated code, and stops it again if the run turns out not to need it.
func (m *member) prepare(ctx context.Context) {
	if !m.added.generated[m.address] || m.env.CheckHarmless(m.name) != nil {
		return
	}
	m.early.fill(func() (*tofu.Started, error) { return m.start(ctx, false) })
	<-ctx.Done()
	if unused, _ := m.early.take(); unused != nil {
		_ = unused.Close() // it was never given anything to do
	}
}

// installed returns the checked binary, and pins it if the project has a folder.
func (m *member) installed(ctx context.Context) (install.Provider, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.binary.Path != "" {
		return m.binary, nil
	}
	binary, err := install.Ensure(ctx, m.installOptions(), m.address, m.unpinnedVersion())
	if err == nil {
		m.binary = binary
	}
	return binary, err
}

func (m *member) installOptions() install.Options {
	return install.Options{Project: m.env.Project.Dir, Files: m.env.Project.FS, Getenv: m.env.Getenv, Progress: m.env.Notice}
}

// version returns the one that a run would use, or "" if nothing says.
func (m *member) version() string {
	if pinned := m.added.pins[m.address]; pinned != "" {
		return pinned
	}
	return m.unpinnedVersion()
}

// unpinnedVersion is empty if the lock file decides. Otherwise it is the version that the code was generated from.
func (m *member) unpinnedVersion() string {
	if m.added.pins[m.address] != "" {
		return ""
	}
	api, _, err := m.settingsSchema()
	if err != nil {
		return ""
	}
	return api.Revision
}

// isInLibrary reports whether a library of the project has code for the provider.
func (m *member) isInLibrary() bool {
	file := filepath.Join(registry.GenFolder, tofuschema.Package, m.address.String(), registry.SchemaFile)
	files, _ := m.env.Project.LibraryFolders(file) // rulesErr has the error
	return slices.ContainsFunc(files, func(file string) bool {
		_, err := os.Stat(file)
		return err == nil
	})
}

// settingsSchema returns what the gen folder has on the provider's settings.
func (m *member) settingsSchema() (*schema.API, *schema.Resource, error) {
	if !m.added.generated[m.address] && !m.isInLibrary() { // asking would install and start the provider
		return nil, nil, fmt.Errorf("the project has no code for %s", m.name)
	}
	return m.env.Schemas.Resource(m.name + ":" + schema.ProviderName)
}
