package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Packages ties the registry's entries to an open stack.
type Packages struct {
	Registry registry.Registry
	// Plugins is zero unless the registry has any.
	Plugins registry.Plugins

	// shared is the part of an Env that is the same for every package.
	shared        registry.Env
	schemas       func() (*gen.Schemas, error)
	force         func() bool
	sandbox       *sandbox                                         // nil unless the workspace runs the stand-ins
	givenStandIns map[string]func(context.Context) (string, error) // nil unless someone else does
	harmless      []string
	harmlessIn    string // the file that lists them

	mu        sync.Mutex
	factories map[string]func() (provider.Factory, error) // by package; each is made once
	closers   []func() error
}

func newPackages(
	ctx context.Context, options Options, found *project.Project, schemas func() (*gen.Schemas, error),
	libraries func() ([]registry.Library, error), network network,
	outputs func(ctx context.Context, project, stack string) (value.Object, error),
) *Packages {
	p := &Packages{schemas: schemas, harmless: found.Harmless, harmlessIn: project.FileName}
	if found.PulumiOnly {
		p.harmlessIn = filepath.Base(found.PulumiFile)
	}
	p.factories = map[string]func() (provider.Factory, error){}
	p.shared = registry.Env{
		Project: registry.Project{Dir: found.Dir, Libraries: libraries}, Schemas: lazySchemas(schemas), Getenv: options.Getenv,
		Log: network.log, Transport: network.pool, OnClose: p.onClose, Outputs: outputs, Notice: options.Notice,
		CheckHarmless: p.checkHarmless,
	}
	if embedded := options.Embedded; embedded != nil {
		p.shared.Project.FS, p.givenStandIns = embedded.Files, embedded.StandIns
	}
	if options.Sandbox {
		site := registry.Site{Dir: sandboxDir(found.Dir), Schemas: p.shared.Schemas, Getenv: options.Getenv, Notice: options.Notice}
		p.sandbox = newSandbox(ctx, site, options.Run.LockTimeout)
	}
	p.Registry = options.Packages.For(p.Env)
	if p.Registry.Plugins != nil {
		p.Plugins = p.Registry.Plugins(p.shared)
	}
	p.force = options.Run.Force // only now, since it must not be asked before a package is used
	return p
}

// lazySchemas opens a project's schemas only when one is asked for.
type lazySchemas func() (*gen.Schemas, error)

func (open lazySchemas) Resource(token string) (*schema.API, *schema.Resource, error) {
	schemas, err := open()
	if err != nil {
		return nil, nil, err
	}
	return schemas.Resource(token)
}

// Added lists the types that the project has added, which a stand-in must serve too.
func (open lazySchemas) Added() ([]string, error) {
	schemas, err := open()
	if err != nil {
		return nil, err
	}
	return schemas.Added()
}

// Env returns what the stack lends to a package.
func (p *Packages) Env(entry *registry.Entry) registry.Env {
	env := p.shared
	env.Force = p.force != nil && p.force()
	if p.inSandbox() {
		env.StandIn = func(ctx context.Context) (string, error) { return p.standIn(ctx, entry) }
	}
	return env
}

func (p *Packages) standIn(ctx context.Context, entry *registry.Entry) (string, error) {
	if !p.hasStandIn(entry) {
		return "", noStandIn(entry.Name)
	}
	if p.sandbox != nil {
		return p.sandbox.address(ctx, p.Registry.Naming(entry.Name).Folder, entry.Sandbox)
	}
	return p.givenStandIns[entry.Name](ctx)
}

func (p *Packages) hasStandIn(entry *registry.Entry) bool {
	if p.sandbox != nil {
		return entry.Sandbox.Start != nil
	}
	return p.givenStandIns[entry.Name] != nil
}

func noStandIn(pkg string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the sandbox has no stand-in for the package %q, and must reach nothing real", pkg),
		Next:  "leave its resources out in the sandbox, or run without one",
	}
}

// forEngine returns a package as the engine takes it.
func (p *Packages) forEngine(name string) (engine.Package, error) {
	entry := p.Registry.Find(name)
	if entry == nil && p.Plugins.Entry != nil {
		entry = p.Plugins.Entry(name)
	}
	if entry == nil || entry.New == nil {
		return engine.PackagesOf(nil)(name) // for its error
	}
	settings := entry.Settings
	pkg := engine.Package{
		ConfigPrefixes: settings.Prefixes, Credentials: settings.Credentials, Apart: entry.Transfer.Apart,
		New: func(ctx context.Context, config provider.Config) (provider.Provider, error) {
			factory, err := p.factory(entry)
			if err != nil {
				return nil, err
			}
			return factory(ctx, config)
		},
	}
	if len(settings.Defaults)+len(settings.Locators) > 0 {
		pkg.Placement = &engine.Placement{Keys: settings.Defaults, Selectors: settings.Selectors, Locators: settings.Locators}
		pkg.Ambient = func(given value.Object) provider.Defaults { return settings.Ambient(p.Env(entry), given) }
	}
	if settings.Endpoint != nil {
		pkg.Endpoint = func() *engine.Endpoint { return endpointForEngine(settings.Endpoint(p.Env(entry))) }
	}
	return pkg, nil
}

// factory returns the one factory that a package has in this workspace, so that its providers share their limits.
func (p *Packages) factory(entry *registry.Entry) (provider.Factory, error) {
	p.mu.Lock()
	once := p.factories[entry.Name]
	if once == nil {
		once = sync.OnceValues(func() (provider.Factory, error) { return p.newFactory(entry) })
		p.factories[entry.Name] = once
	}
	p.mu.Unlock()
	return once()
}

func (p *Packages) newFactory(entry *registry.Entry) (provider.Factory, error) {
	env := p.Env(entry)
	needsStandIn := !entry.Sandbox.Harmless && !entry.Sandbox.Declared
	if env.InSandbox() && needsStandIn && !p.hasStandIn(entry) {
		return nil, noStandIn(entry.Name)
	}
	if entry.Types.Load != nil { // so that a damaged gen folder is reported once, and not for each resource
		if _, err := p.schemas(); err != nil {
			return nil, err
		}
	}
	return entry.New(env)
}

func endpointForEngine(endpoint *registry.Endpoint) *engine.Endpoint {
	if endpoint == nil {
		return nil
	}
	return &engine.Endpoint{Name: endpoint.Name, Advice: endpoint.Advice, Check: func(recorded string) error {
		refusal := endpoint.Check(recorded)
		if refusal == nil {
			return nil
		}
		refusal.Cause = plan.Refuse(plan.Elsewhere, "%w", refusal.Cause)
		return refusal
	}}
}

func (p *Packages) isProviderSetting(key string) bool {
	entry, _ := p.Registry.Owner(key)
	return entry != nil
}

func (p *Packages) onClose(closer func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closers = append(p.closers, closer)
}

func (p *Packages) close() (err error) {
	if p.sandbox != nil {
		err = p.sandbox.stop()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, closer := range p.closers {
		err = errors.Join(err, closer())
	}
	return err
}
