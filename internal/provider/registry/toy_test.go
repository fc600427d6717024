package registry_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// toyEntry is a whole package, of which no other file knows. Its cloud is a folder, and a note is a file there.
func toyEntry() *registry.Entry {
	return &registry.Entry{
		Name: "toy",
		New: func(env registry.Env) (provider.Factory, error) {
			return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
				if !env.InSandbox() {
					return notes{dir: config.Settings["dir"].Text()}, nil
				}
				dir, err := env.StandIn(ctx)
				return notes{dir: dir}, err
			}, nil
		},
		Types: registry.Types{
			Naming: schema.Naming{Folder: "toys", PackageName: func(string) string { return "desk" }},
			Load: func(module string) (*schema.API, error) {
				if module != "acme/desk" {
					return nil, nil
				}
				return toyAPI(), nil
			},
		},
		Settings: registry.Settings{
			Prefixes: []string{"toy:"}, Names: []string{"dir", "pin"},
			Credentials: func(settings value.Object) []string {
				if settings["pin"].IsNull() {
					return nil
				}
				return []string{"pin"}
			},
			NearMisses: registry.NearMisses{Packages: []string{"toy", "plaything"}},
		},
		Explain: registry.Explain{Facts: toyFacts},
		Doctor: &registry.Doctor{
			Check: "desk",
			Run: func(_ context.Context, _ registry.Env, settings value.Object) (registry.Health, error) {
				_, err := os.Stat(settings["dir"].Text())
				return registry.Health{Message: "the desk is there"}, err
			},
			Advice: func(registry.Env) string { return "buy a desk" },
		},
		Sandbox: registry.Sandbox{Start: func(_ context.Context, site registry.Site) (registry.StandIn, error) {
			return registry.StandIn{Address: site.Dir, Stop: func() error { return nil }}, os.MkdirAll(site.Dir, 0o700)
		}},
	}
}

func toyAPI() *schema.API {
	text := schema.Type{Kind: schema.String}
	fields := schema.Fields{
		{Name: "color", Type: text, Flags: schema.Computed | schema.Nullable},
		{Name: "tags", Type: schema.Type{Kind: schema.List, Elem: &text, Set: true}},
		{Name: "text", Type: text, Flags: schema.Required},
	}
	return &schema.API{
		Package: "toy", Name: "acme", Version: "desk",
		Resources: map[string]*schema.Resource{"Note": {Name: "Note", Object: "Note", Args: fields}},
		Objects:   map[string]*schema.Object{"Note": {Name: "Note", Fields: fields}},
	}
}

func toyFacts(schemas schema.Source, _ registry.Project, token schema.Token) (registry.Facts, error) {
	api, _, err := schemas.Resource(token.String())
	return registry.Facts{
		API: api, HoldsData: "no", Proof: registry.Proof{Level: "a toy", Meaning: "It writes files."},
		Effects: func(value.Path) provider.Effect { return provider.Updates },
	}, err
}

type notes struct {
	provider.InProcess
	dir string
}

func (n notes) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	path := filepath.Join(n.dir, req.URN.Name())
	return provider.Checked{Object: provider.Object{ID: path, Identity: path, Inputs: req.Inputs}}, nil
}

func (notes) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, err error) {
	if req.Old != nil && req.New != nil {
		for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
			plan.Changes = append(plan.Changes, provider.Change{Change: change})
		}
	}
	return plan, nil
}

func (notes) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	_, err := os.Stat(stored.Object.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &stored.Object, err
}

func (notes) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	object.Outputs = object.Inputs
	return object, os.WriteFile(object.ID, []byte(object.Inputs["text"].Text()), 0o600)
}

func (n notes) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return n.Create(ctx, m)
}

func (notes) Delete(_ context.Context, m provider.Mutation) error { return os.Remove(m.Old.ID) }

func (notes) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	return nil, errors.ErrUnsupported
}

func (notes) Recover(context.Context, provider.Mutation) (*provider.Object, error) {
	return nil, errors.ErrUnsupported
}
