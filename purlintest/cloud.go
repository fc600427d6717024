package purlintest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// cloud is what a test's stacks share.
type cloud struct {
	project  auto.Project
	sandbox  auto.Sandbox
	standIns map[string]registry.StandIn // by package
	listings listings
}

func startCloud(t testing.TB, options Options) (*cloud, error) {
	found, files, err := surroundings()
	if err != nil {
		return nil, err
	}
	if options.Files != nil {
		files = options.Files
	}
	if options.NoPolicies {
		files = withoutPolicies(files)
	}
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	c := &cloud{standIns: map[string]registry.StandIn{}, project: auto.Project{
		Name: found.Name, Files: files, State: filepath.Join(t.TempDir(), "state.db"), Key: key.String(),
		Getenv: providerSources, Policies: options.Policies,
	}}
	c.sandbox.Harmless = slices.Concat(found.Harmless, options.Harmless)
	c.sandbox.GoogleEndpoint, err = c.start(t, schema.Google, options)
	if err == nil && options.Kubernetes {
		c.sandbox.Kubeconfig, err = c.start(t, schema.Kubernetes, options)
	}
	return c, err
}

// providerSources is a test's environment, which says only where hosted providers are to be had.
func providerSources(name string) string {
	if strings.HasPrefix(name, "PURLIN_PROVIDER_") {
		return os.Getenv(name)
	}
	return ""
}

// surroundings returns the project that holds the test, and its files.
// A program that embeds Purlin may have a gen folder and no purlin.yaml.
func surroundings() (found *project.Project, files fs.FS, err error) {
	found, err = project.Find(".")
	if errors.Is(err, project.ErrNotFound) {
		found, err = &project.Project{Name: "test", Dir: "."}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	dir, err := filepath.Abs(found.Dir)
	if err != nil {
		return nil, nil, err
	}
	if files := os.DirFS(dir); workspace.HasProjectFiles(files) {
		return found, files, nil
	}
	return found, nil, nil
}

// start runs a package's stand-in until the test ends, and returns its address.
func (c *cloud) start(t testing.TB, pkg string, options Options) (string, error) {
	packages := builtin.Registry()
	schemas, err := gen.OpenFS(c.project.Files, packages)
	if err != nil {
		return "", err
	}
	site := registry.Site{Schemas: schemas, Realistic: options.Realistic, Notice: func(text string) { t.Log(text) }}
	standIn, err := packages.Find(pkg).Sandbox.Start(t.Context(), site)
	if err != nil {
		return "", err
	}
	t.Cleanup(func() {
		if err := standIn.Stop(); err != nil {
			t.Errorf("stopping the stand-in for %s: %v", pkg, err)
		}
	})
	c.standIns[pkg] = standIn
	return standIn.Address, nil
}
