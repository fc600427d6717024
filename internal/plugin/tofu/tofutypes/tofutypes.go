// Package tofutypes gets the types of an OpenTofu provider for `purlin add`, `types` and `explain`. It
// installs the provider and asks for its schema. It never configures one, so none reaches its service.
package tofutypes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Types returns those of the package tofu.
func Types() registry.Types {
	return registry.Types{
		Naming:    tofuschema.Naming(),
		Describes: func(r *schema.Resource) bool { return r.Hosted != nil },
		Fetch:     fetch,
	}
}

func fetch(ctx context.Context, req registry.FetchRequest) (registry.Fetched, error) {
	address, version, err := install.Parse(req.Source)
	if err != nil {
		return registry.Fetched{}, err
	}
	if req.Project.Dir == "" { // looking at a provider from outside any project is like doing so from an empty one
		req.Project.Dir, err = os.MkdirTemp("", "purlin-types-")
		if err != nil {
			return registry.Fetched{}, err
		}
		defer func() { _ = os.Remove(req.Project.Dir) }()
	}
	pinned, err := install.Pinned(req.Project.Dir)
	if err != nil {
		return registry.Fetched{}, err
	}
	options := install.Options{Project: req.Project.Dir, Progress: req.Notice, NoDownload: req.Offline}
	installed, err := install.Get(ctx, options, address, cmp.Or(version, pinned[address], req.Known))
	if err != nil {
		return registry.Fetched{}, err
	}
	catalog, err := catalogOf(ctx, installed)
	if err != nil {
		return registry.Fetched{}, err
	}
	api, err := tofuschema.API(address.Namespace, address.Name, installed.Version, catalog)
	if err != nil {
		return registry.Fetched{}, unusable(installed, err)
	}
	return registry.Fetched{API: api, Pin: func(ctx context.Context) error { return install.Pin(ctx, options, installed) }}, nil
}

// SchemaFile returns where the user's cache keeps a provider's schemas, or "" if there is no cache.
func SchemaFile(installed install.Provider) string {
	folder := cache.Default()
	if folder == "" {
		return ""
	}
	return filepath.Join(folder.Path("schemas"), fmt.Sprintf("%x", sha256.Sum256([]byte(installed.Hash))))
}

// catalogOf asks a provider once. A cache that cannot be read or written only costs time.
func catalogOf(ctx context.Context, installed install.Provider) (*protocol.Catalog, error) {
	file := SchemaFile(installed)
	if data, err := os.ReadFile(file); err == nil {
		if stored, err := protocol.ParseCatalog(data); err == nil {
			return stored, nil
		}
	}
	catalog, err := ask(ctx, installed)
	if err != nil {
		return nil, err
	}
	if file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = textfile.Write(file, catalog.Encode(), 0o600)
	}
	return catalog, nil
}

func ask(ctx context.Context, installed install.Provider) (catalog *protocol.Catalog, err error) {
	running, err := plugin.Start(ctx, plugin.Options{
		Name: installed.Address.String() + " " + installed.Version, Path: installed.Path,
		Handshake: plugin.OpenTofu(installed.Address.Name), ReadOnly: true,
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, running.Close()) }()
	client, err := protocol.New(running, running.Protocol())
	if err != nil {
		return nil, err
	}
	catalog, err = client.Catalog(ctx)
	if err != nil && running.Err() == nil { // or else the error names the plugin already
		err = unusable(installed, err)
	}
	return catalog, err
}

func unusable(installed install.Provider, cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("cannot read the schema of the provider %s %s: %w", installed.Address, installed.Version, cause),
		Next:  "try another version of the provider",
	}
}
