package pulumi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/pulumi/locate"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/value"
)

// Host starts the plugins of one open stack.
type Host struct {
	env registry.Env
	// project is nil if the folder has no Pulumi project, as after a rewrite on Purlin's SDK.
	project func() (*files.Project, error)
}

// NewHost does no I/O.
func NewHost(env registry.Env) *Host {
	return &Host{env: env, project: sync.OnceValues(func() (*files.Project, error) {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml"} {
			path := filepath.Join(env.Project.Dir, name)
			if _, err := os.Stat(path); err == nil && env.Project.Dir != "" {
				return files.LoadProject(path)
			}
		}
		return nil, nil
	})}
}

// find says how to start a plugin. It runs in the program's folder, where relative paths in inputs start.
func (h *Host) find(ctx context.Context, pkg Package) (plugin.Options, error) {
	project, err := h.project()
	if err != nil {
		return plugin.Options{}, err
	}
	found, err := locate.Finder{Project: project, Notice: h.env.Notice}.Find(ctx, locate.Request{
		Name: pkg.Name, Version: pkg.Version, DownloadURL: pkg.DownloadURL, Checksums: pkg.Checksums,
	})
	dir := h.env.Project.Dir
	if project != nil {
		dir = project.Main
		if info, err := os.Stat(dir); err != nil {
			dir = h.env.Project.Dir // a destroy needs no program
		} else if !info.IsDir() {
			dir = filepath.Dir(dir)
		}
	}
	pkg.Version = cmp.Or(found.Version, pkg.Version)
	return plugin.Options{
		Name: pkg.String(), Path: found.Path, Args: found.Args, Env: found.Env, Dir: dir, Handshake: plugin.Pulumi(), Notice: h.env.Notice,
	}, err
}

// launch says what a plugin is started for.
type launch struct {
	writes bool
	// engine is the address of the caller's own Engine service. Without one, the plugin's warnings go to log, if that is set.
	engine string
	log    func(line string)
}

// start returns a plugin that has no settings yet.
func (h *Host) start(ctx context.Context, pkg Package, how launch) (*Connection, error) {
	if err := h.env.CheckHarmless(pkg.Serves()); err != nil {
		return nil, err
	}
	options, err := h.find(ctx, pkg)
	if err != nil {
		return nil, err
	}
	c := &Connection{pkg: pkg, stopEngine: func() {}}
	if how.engine == "" {
		if how.engine, c.stopEngine, err = serveEngine(pkg.Serves(), how.log); err != nil {
			return nil, err
		}
	}
	options.Args, options.ReadOnly = append(slices.Clone(options.Args), how.engine), !how.writes
	if c.process, err = plugin.Start(ctx, options); err != nil {
		c.stopEngine()
		return nil, err
	}
	c.Client = pulumirpc.NewResourceProviderClient(c.process)
	if err := c.greet(ctx, how.engine); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (h *Host) connect(ctx context.Context, pkg Package, settings value.Object, how launch) (*Connection, error) {
	c, err := h.start(ctx, pkg, how)
	if err != nil {
		return nil, err
	}
	if err := c.configure(ctx, settings); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Connect starts and configures a plugin that will make no write itself. Engine, if set, is the address
// of the Engine service that it logs to. The caller closes it.
func (h *Host) Connect(ctx context.Context, pkg Package, settings value.Object, engine string) (*Connection, error) {
	return h.connect(ctx, pkg, asTexts(settings), launch{engine: engine})
}

// Schema returns a package's schema, in Pulumi's JSON.
func (h *Host) Schema(ctx context.Context, pkg Package) ([]byte, error) {
	c, err := h.start(ctx, pkg, launch{})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	request := new(pulumirpc.GetSchemaRequest)
	if parameter := c.pkg.Parameter; parameter != nil {
		request.SubpackageName, request.SubpackageVersion = parameter.Name, parameter.Version
	}
	reply, err := c.Client.GetSchema(ctx, request)
	return []byte(reply.GetSchema()), c.Explain(err)
}

// Resolve turns the arguments of a package's parameter into the name, version and value that they stand for.
func (h *Host) Resolve(ctx context.Context, pkg Package) (Package, error) {
	if pkg.Parameter == nil || len(pkg.Parameter.Value) > 0 {
		return pkg, nil
	}
	data, err := h.Schema(ctx, pkg)
	if err != nil {
		return pkg, err
	}
	var schema struct {
		Name, Version    string
		Parameterization struct{ Parameter []byte }
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		return pkg, fmt.Errorf("the schema of the provider %s: %w", pkg, err)
	}
	pkg.Parameter = &Parameter{Name: schema.Name, Version: schema.Version, Value: schema.Parameterization.Parameter}
	return pkg, nil
}
