package purlintest

import (
	"errors"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// cloud is what a test's stacks share.
type cloud struct {
	project auto.Project
	sandbox auto.Sandbox
	google  *emulator.Server
	// connections are the test's own to the cluster.
	connections kubeapi.Connections
}

func startCloud(t testing.TB, options Options) (*cloud, error) {
	name, files, err := surroundings()
	if err != nil {
		return nil, err
	}
	if options.Files != nil {
		files = options.Files
	}
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	c := &cloud{project: auto.Project{
		Name: name, Files: files, State: filepath.Join(t.TempDir(), "state.db"), Key: key.String(),
		Getenv: func(string) string { return "" },
	}}
	if err = c.startGoogle(t); err == nil && options.Kubernetes {
		err = c.startCluster(t)
	}
	return c, err
}

// surroundings returns the name and the files of the project that holds the test.
// A program that embeds Purlin may have a gen folder and no purlin.yaml.
func surroundings() (name string, files fs.FS, err error) {
	found, err := project.Find(".")
	if errors.Is(err, project.ErrNotFound) {
		found, err = &project.Project{Name: "test", Dir: "."}, nil
	}
	if err != nil {
		return "", nil, err
	}
	dir, err := filepath.Abs(found.Dir)
	if err != nil {
		return "", nil, err
	}
	if files := os.DirFS(dir); workspace.HasProjectFiles(files) {
		return found.Name, files, nil
	}
	return found.Name, nil, nil
}

func (c *cloud) startGoogle(t testing.TB) error {
	schemas, err := gen.OpenFS(c.project.Files)
	if err != nil {
		return err
	}
	if c.google, err = emulator.New(emulator.Options{Schemas: schemas}); err != nil {
		return err
	}
	server := httptest.NewServer(c.google)
	t.Cleanup(func() {
		server.Close()
		if err := c.google.Close(); err != nil {
			t.Errorf("stopping the emulator: %v", err)
		}
	})
	c.sandbox.GoogleEndpoint = server.URL
	return nil
}

func (c *cloud) startCluster(t testing.TB) error {
	cluster, err := controlplane.Start(t.Context(), controlplane.Options{Progress: func(text string) { t.Log(text) }})
	if err != nil {
		return err
	}
	t.Cleanup(func() {
		c.connections.Close()
		if err := cluster.Stop(); err != nil {
			t.Errorf("stopping the control plane: %v", err)
		}
	})
	c.sandbox.Kubeconfig = string(cluster.Kubeconfig())
	return nil
}
