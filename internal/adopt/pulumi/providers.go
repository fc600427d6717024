package pulumi

import (
	"context"
	"errors"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/value"
)

// connection makes a read-only provider at first need.
type connection func() (provider.Provider, error)

// connect stores the explicit providers' settings, and returns the provider of each
// object that exists.
func (s *Source) connect(ctx context.Context, g *graph) (map[*node]connection, error) {
	explicit, defaults, connections := map[*node]connection{}, map[string]connection{}, map[*node]connection{}
	for _, n := range g.nodes {
		switch name := packageOf(n.URN); {
		case n.record == nil:
		case n.record.Kind == goal.Provider:
			settings, err := dialectOf(s.dialects, name).Settings(n.settings())
			if err != nil {
				return nil, diag.About(n.URN, "", err)
			}
			explicit[n] = s.connection(ctx, name, settings)
			n.record.Object.Inputs, n.record.Withheld = settings.Clone(), credentials(packageNamed(s.stack, name), settings)
			for _, key := range n.record.Withheld {
				delete(n.record.Object.Inputs, key)
			}
		case !n.record.Exists():
			n.record.Object.ID = n.ID
		case n.record.Provider != 0:
			connections[n] = explicit[n.provider]
		default:
			if defaults[name] == nil {
				settings, err := s.defaultSettings(name, n.provider)
				if err != nil {
					return nil, err
				}
				defaults[name] = s.connection(ctx, name, settings)
			}
			connections[n] = defaults[name]
		}
	}
	return connections, nil
}

func packageNamed(stack *engine.Stack, name string) engine.Package {
	pkg, _ := stack.Packages(name) // only the packages that have a dialect come here
	return pkg
}

func credentials(pkg engine.Package, settings value.Object) []string {
	if pkg.Credentials == nil {
		return nil
	}
	return pkg.Credentials(settings)
}

// settings returns a provider's inputs, less those that concern its plugin.
func (n *node) settings() value.Object {
	if n == nil {
		return nil
	}
	return dialect.WithoutPlugin(n.Inputs)
}

func (s *Source) connection(ctx context.Context, name string, settings value.Object) connection {
	return sync.OnceValues(func() (provider.Provider, error) {
		opened, err := packageNamed(s.stack, name).New(ctx, provider.Config{Settings: settings, ReadOnly: true})
		if err == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.opened = append(s.opened, opened)
		}
		return opened, err
	})
}

// disconnect closes the providers that were opened, once their calls have returned.
func (s *Source) disconnect() error {
	var problems []error
	for _, opened := range s.opened {
		problems = append(problems, opened.Close())
	}
	return errors.Join(problems...)
}

// configured returns what the stack's config says of a package's default provider.
func configured(stack *engine.Stack, name string) (value.Object, error) {
	config, err := stack.Config()
	return packageNamed(stack, name).DefaultSettings(config), err
}

// defaultSettings come from the stack's config, as in every later run. It warns where
// Pulumi's provider had others, which may mean another cluster or project.
func (s *Source) defaultSettings(name string, exported *node) (value.Object, error) {
	settings, err := configured(s.stack, name)
	if err == nil {
		settings, err = dialectOf(s.dialects, name).Settings(settings)
	}
	if err != nil {
		return nil, err
	}
	former, err := dialectOf(s.dialects, name).Settings(exported.settings())
	for _, key := range former.Keys() {
		if former[key].Text() != settings[key].Text() {
			warn(s.stack, "Pulumi's default provider had the setting %s:%s, which this stack's settings lack or differ on", name, key)
		}
	}
	return settings, err
}
